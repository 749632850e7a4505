"""The words that an English word may be a form of.

Terms are found before any tagging, so this takes every stem that the lemmatiser's endings allow, and rules
out those that English spelling would not inflect so.
"""

import re

from tsugiki.analysis.words.english_lemmas import regular_stems

# Each base with its irregular forms. Those that are commoner as other words (left, rose, bit) are left out.
_VERBS = """
arise arose arisen, awake awoke awoken, be am is are was were been being, bear bore borne, beat beaten,
become became, begin began begun, bend bent, bet, bid, bind bound, bite bitten, bleed bled, blow blew blown,
break broke broken, breed bred, bring brought, build built, burst, buy bought, cast, catch caught,
choose chose chosen, cling clung, come came, creep crept, cut, deal dealt, dig dug, do does did done,
draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
fight fought, find found, flee fled, fling flung, fly flew flown, forbid forbade forbidden,
forget forgot forgotten, forgive forgave forgiven, freeze froze frozen, get got gotten, give gave given,
go goes went gone, grow grew grown, have has had, hear heard, hide hid hidden, hit, hold held, hurt,
keep kept, know knew known, lay laid, lead led, leave left, lend lent, let, lose lost, make made, mean meant,
meet met, pay paid, put, read, ride rode ridden, rise rose risen, run ran, say said, see saw seen,
seek sought, sell sold, send sent, set, shake shook shaken, shed, shoot shot, shrink shrank shrunk, shut,
sing sang sung, sink sank sunk, sit sat, slay slew slain, sleep slept, slide slid, speak spoke spoken,
spend spent, spin spun, split, spread, spring sprang sprung, stand stood, steal stole stolen, stick stuck,
sting stung, stink stank stunk, strike struck stricken, swear swore sworn, sweep swept, swim swam swum,
swing swung, take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown,
wake woke woken, wear wore worn, weep wept, win won, withdraw withdrew withdrawn, withhold withheld,
withstand withstood, write wrote written
"""
# These have the regular forms too.
_OTHERS = """
burn burnt, dream dreamt, hang hung, kneel knelt, lean leant, leap leapt, learn learnt, lie lain, light lit,
prove proven, ring rang rung, sew sewn, shine shone, show shown, smell smelt, sow sown, speed sped,
spell spelt, spill spilt, spoil spoilt, strive strove striven, swell swollen, weave wove woven,
child children, person people, foot feet, tooth teeth, goose geese, mouse mice, louse lice, ox oxen,
datum data, medium media, bacterium bacteria, curriculum curricula, stratum strata, spectrum spectra,
maximum maxima, minimum minima, memorandum memoranda, addendum addenda, erratum errata, quantum quanta,
criterion criteria, phenomenon phenomena, automaton automata, schema schemata, corpus corpora, genus genera,
index indices, vertex vertices, matrix matrices, appendix appendices, axis axes, cactus cacti, focus foci,
fungus fungi, nucleus nuclei, radius radii, stimulus stimuli, syllabus syllabi, alumnus alumni, locus loci,
formula formulae, antenna antennae, larva larvae, alga algae, vertebra vertebrae, quiz quizzes
"""
# These only look inflected.
_OWN_WORDS = """
news goods means series species always perhaps its his hers ours yours theirs this thus plus yes as us
lens canvas alias bias atlas physics economics politics ethics evening morning during ceiling herring pudding
earring sibling need feed seed weed heed deed reed speed breed greed wicked naked sacred rugged
"""
_ROWS = [row.split() for row in f"{_VERBS},{_OTHERS}".split(",")]
_IRREGULAR = {form: base for base, *forms in _ROWS for form in forms}
_NO_REGULAR_PAST = frozenset(row.split()[0] for row in _VERBS.split(","))
_PAST_FORMS = {
    base: [form for form in forms if form not in ("am", "is", "are", "were", "being", "does", "goes", "has")]
    or [base]
    for base, *forms in _ROWS[: len(_NO_REGULAR_PAST)]
}
_STRESSED_LAST = re.compile("(?:[bmorsd]mit|[ae]mit|[es]fer|cur|pel|trol|egin|orget)$")
_UNINFLECTED = frozenset(_OWN_WORDS.split())
_PREFIXED = re.compile("(re|un|over|under|mis|out|up|fore|pre|grand)(.{3,})")
_VOWEL = re.compile("[aeiouy]")
# Hop gives hopped, so hoped is not its form.
_MUST_DOUBLE = re.compile("(?:[^aeiou]*|s?qu)[aeiou][^aeiouwxy]")
# How a singular must end in order to take each ending.
_SINGULARS = {
    ending: re.compile(f"(?:{singular})$")
    for ending, singular in {
        "s": ".[^s]",
        "es": "..[sxzo]|.[cs]h",
        "ies": "..y",
        "ves": "(?:.l|ea|oa|ie|ar|oo)f|ife",
        "ses": "...sis",
        "men": "man",
    }.items()
}


def singulars(word: str) -> list[str]:
    """Return the bases of a regular plural, or of a verb's form in -s."""
    if word in _UNINFLECTED or not word.endswith(("s", "men")):
        return []
    found = regular_stems(word, "NNS")
    return [
        stem
        for ending, singular in _SINGULARS.items()
        for stem in found.get(ending, ())
        if singular.search(stem)
    ]


def _verb_stems(word: str) -> list[str]:
    tag, ending = ("VBD", "ed") if word.endswith("ed") else ("VBG", "ing")
    cut = word.removesuffix(ending)
    if cut == word or len(cut) < 2 or word in _UNINFLECTED or not _VOWEL.search(cut):
        return []
    stems = [stem for stems in reversed(regular_stems(word, tag).values()) for stem in stems]
    if cut.endswith("ick"):  # panic gives panicked
        stems.append(cut[:-1])
    impossible = {word, cut} if _MUST_DOUBLE.fullmatch(cut) else {word}
    return [
        stem
        for stem in dict.fromkeys(stems)
        if stem not in impossible and (ending == "ing" or stem not in _NO_REGULAR_PAST)
    ]


def bases(word: str) -> list[str]:
    """Return the lower-case `word`, then whatever it may be a plural or a verb form of."""
    found = [word]
    if word in _IRREGULAR:
        found.append(_IRREGULAR[word])
    elif (prefixed := _PREFIXED.fullmatch(word)) and prefixed[2] in _IRREGULAR:
        found.append(prefixed[1] + _IRREGULAR[prefixed[2]])
    return found + singulars(word) + _verb_stems(word)


def is_past(word: str, or_unchanged: bool = False) -> bool:
    """Whether a word may be a past form or a participle. `or_unchanged` admits those such as "put"."""
    if word.endswith("ed") and _verb_stems(word):
        return True
    return any(word in _PAST_FORMS.get(base, ()) for base in bases(word)[0 if or_unchanged else 1 :])


def with_ending(base: str, ending: str) -> str:
    """Inflect a word. The ending is "", "s", "ing", "ed", or "en" for the past participle."""
    if not ending:
        return base
    if ending == "s":
        stem = re.sub("(?<=[^aeiou])y$", "ie", base)
        return {"be": "is", "have": "has"}.get(base) or re.sub("([sxz]|[cs]h|^[dg]o)$", r"\1e", stem) + "s"
    prefixed = _PREFIXED.fullmatch(base)
    prefix, root = prefixed.groups() if prefixed and prefixed[2] in _PAST_FORMS else ("", base)
    if ending != "ing" and root in _PAST_FORMS:
        is_as_base = ending == "en" and root in ("come", "become", "run")
        return prefix + (root if is_as_base else _PAST_FORMS[root][-1 if ending == "en" else 0])
    stem = base + base[-1] if _MUST_DOUBLE.fullmatch(root) or _STRESSED_LAST.search(base) else base
    if ending == "ing":
        return re.sub("(?<=.[^eoy])e$", "", re.sub("ie$", "y", stem)) + "ing"
    return re.sub("(?<=[^aeiou])y$", "i", stem).removesuffix("e") + "ed"

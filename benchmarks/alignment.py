"""Our word alignments against KFTT's manual ones, written into docs/training.md."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from experiments import argument_parser, publish, sample, write_pairs
from tsugiki.corpus.reading import read_corpus
from tsugiki.training.alignment.aligned_pairs import aligned_pairs
from tsugiki.training.pipeline import train_alignment
from tsugiki.training.run import TrainingRun
from tsugiki.training.settings import read_settings

SAMPLE = 50_000
VARIANTS: dict[str, dict[str, Any]] = {
    "words, in their own order": {"align_on": "surface", "realign": False},
    "lemmas, in their own order": {"align_on": "lemma", "realign": False},
    "both, preordered (the default)": {},
}


def counterparts(theirs: Sequence[str], ours: Sequence[str]) -> list[int]:
    """Return, for each of their tokens, the one of ours that holds its first character."""
    owners = [number for number, word in enumerate(ours) for _ in word]
    matcher = SequenceMatcher(None, "".join(theirs), "".join(ours).lower(), autojunk=False)
    places = [
        min(start + at, end - 1)
        for _, first, last, start, end in matcher.get_opcodes()
        for at in range(last - first)
    ]
    return [owners[places[len("".join(theirs[:number]))]] for number in range(len(theirs))]


def agreement(run: TrainingRun, manual: Sequence[list[str]]) -> list[str]:
    """The manual pairs come first in the corpus. Those that were cut or left out are not scored."""
    corpus, links = train_alignment(run)
    origins = corpus.bitext(0).origins.tolist()
    pieces, right, made, wanted = Counter(origins), 0, 0, 0
    for origin, pair in zip(origins, aligned_pairs(corpus, links), strict=False):
        if origin >= len(manual) or pieces[origin] > 1:
            continue
        english, japanese, marked = manual[origin]
        words = ["" if word.startswith("*") else word for word in pair.source]  # empty categories
        sources, targets = (
            counterparts(japanese.split(" "), words),
            counterparts(english.split(" "), pair.target),
        )
        gold = {(sources[int(j)], targets[int(e)]) for e, j in (link.split("-") for link in marked.split())}
        ours = {(source, target) for source, target in pair.links if words[source]}
        right, made, wanted = right + len(gold & ours), made + len(ours), wanted + len(gold)
    return [f"{100 * share:.1f}" for share in (right / made, right / wanted, 2 * right / (made + wanted))]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--edict", type=Path, default=Path("/usr/share/edict/edict"))
    arguments = parser.parse_args()
    folder, scratch = arguments.data / "en-ja", arguments.scratch
    lines = (folder / "kftt-alignments.tsv").read_text(encoding="utf-8").splitlines()
    manual = [line.split("\t") for line in lines]
    pairs = [(japanese.replace(" ", ""), english) for english, japanese, _ in manual]
    corpus = read_corpus([sample(folder / "kftt.train.tsv.xz", SAMPLE, scratch)], "ja", "en").pairs
    pairs += [(japanese, english.lower()) for japanese, english in corpus]  # as the manual pairs are
    path = write_pairs(scratch / "alignment.tsv", pairs)
    runs = [(name, settings, []) for name, settings in VARIANTS.items()]
    runs.append(("the default, with EDICT", {}, [arguments.edict]))
    rows, common = [], TrainingRun([path], "ja", "en", scratch, stages=scratch / "stages", quiet=True)
    for name, settings, dictionaries in runs:
        run = common._replace(settings=read_settings(settings | {"held_out": 0}), dictionaries=dictionaries)
        rows.append([name, *agreement(run, manual)])
    publish("training.md", "alignment", ["Aligned on", "Precision", "Recall", "F"], rows)


if __name__ == "__main__":
    main()

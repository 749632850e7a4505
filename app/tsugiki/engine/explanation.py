"""Why a sentence came out as it did, as plain data. docs/api.md describes the keys."""

from typing import Any

from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.source import Analysed
from tsugiki.analysis.trees.building import HEAD_OUTWARD, build_tree
from tsugiki.analysis.trees.display import Constituent, bracket, nest
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import encode_tokens
from tsugiki.backends.search.kbest import Derivations
from tsugiki.backends.search.reading import Word
from tsugiki.backends.search.tables import COPY_RULE, DROP_RULE, INVERTED_RULE, STRAIGHT_RULE
from tsugiki.backends.t2s.winner import winning_tree
from tsugiki.core.arrays import NONE, Record
from tsugiki.core.vocabulary import COPY, FIRST_WORD, UNKNOWN, VARIABLE, symbol_name
from tsugiki.model.loading import Model
from tsugiki.model.manifest import System

_BUILT_IN_KINDS = {COPY_RULE: "unknown", DROP_RULE: "drop", STRAIGHT_RULE: "glue", INVERTED_RULE: "glue"}


def explain(
    model: Model, name: str, analysed: Analysed, source: Any, best: Derivations, words: list[Word]
) -> dict[str, Any]:
    """Describe the best derivation of the system `name`. `source` is what its backend prepared."""
    system, decoder = model.manifest.systems[name], model.decoder(name)
    sentence = analysed.sentence
    tree = _tree(model, system, sentence, source, best)
    # A phrase derivation lists its last phrase first.
    steps = list(range(best.step_counts[0]))[:: -1 if system.backend == "pbmt" else 1]
    columns = ("word", "lemma", "upos", "xpos", "head", "relation", "start", "end")
    values = (
        sentence.words,
        sentence.lemmas,
        sentence.upos,
        sentence.xpos,
        sentence.heads,
        sentence.relations,
    )
    return {
        "backend": system.backend,
        "preorder": system.preorder,
        "tokens": [
            dict(zip(columns, token, strict=True))
            for token in zip(*values, sentence.starts, sentence.ends, strict=True)
        ],
        "tree": bracket(tree, sentence.words),
        "constituents": tree,
        "empty_categories": [
            found._asdict() | {"confidence": round(found.confidence, 3)}
            for found in analysed.empty_categories
        ],
        "preordered": [_piece_text(model, sentence, piece) for piece in source]
        if system.backend == "pbmt"
        else None,
        "preordered_links": _links(sentence, source, best, steps) if system.backend == "pbmt" else None,
        "target_tokens": [word.text for word in words],
        "alignment": [[token, at] for at, word in enumerate(words) for token in word.tokens],
        "rules": [_rule(model, name, sentence, best, step, words) for step in steps],
        "score": round(float(best.scores[0]), 4),
        "features": {
            feature: round(value, 4)
            for feature, value in zip(decoder.features, best.features[0].tolist(), strict=True)
            if feature in system.weights
        },
        "weights": system.weights,
    }


def _tree(model: Model, system: System, sentence: Sentence, source: Any, best: Derivations) -> Constituent:
    """Return the tree that won, or the one that was preordered."""
    grammar, symbols = grammar_of(model.manifest.source), model.source_vocabulary
    if system.backend == "pbmt":
        tokens = encode_tokens([sentence], grammar, symbols.find).values
        return nest(build_tree(tokens, grammar.attachments, HEAD_OUTWARD), grammar, "head")

    def label_name(symbol: int, is_leaf: bool) -> str | None:
        return grammar.shown_label(symbol_name(symbols.words[symbol]), system.shape, is_leaf)

    return winning_tree(source.forest, best, label_name)


def _links(sentence: Sentence, source: Any, best: Derivations, steps: list[int]) -> list[dict[str, Any]]:
    """Return each preordered word's token, and the place among `steps` of the rule that took it."""
    tokens = [int(piece["token"]) for piece in source]
    links = [{"token": token if 0 <= token < len(sentence) else None} for token in tokens]
    for rule, step in enumerate(steps):
        match = best.matches[best.steps[0, step]["match"]]
        for link in links[match["start"] : match["end"]]:
            link["rule"] = rule
    return links


def _piece_text(model: Model, sentence: Sentence, piece: Record) -> str:
    entry = model.source_vocabulary.words[piece["symbols"][0]]
    if 0 <= piece["token"] < len(sentence):
        word = sentence.words[piece["token"]]
        return (
            word if piece["symbols"][0] == UNKNOWN or entry in (word, word.lower()) else entry
        )  # or half of it
    return symbol_name(entry)


def _rule(
    model: Model, name: str, sentence: Sentence, best: Derivations, number: int, words: list[Word]
) -> dict[str, Any]:
    tables, step = model.decoder(name).backend.tables, best.steps[0, number]
    rule = tables.rules[step["rule"]]
    made = [at for at, word in enumerate(words) if word.step == number]
    source, tokens, variables = ["x0", "x1"], [], 0
    if step["match"] != NONE:
        match, source = best.matches[step["match"]], []
        for piece in best.pieces[match["pieces"][: match["size"]]]:
            source.append(
                ("" if piece["node"] == NONE else f"x{variables}:") + _piece_text(model, sentence, piece)
            )
            variables += piece["node"] != NONE
            if 0 <= piece["token"] < len(sentence):
                tokens.append(int(piece["token"]))
    target = []
    for symbol in tables.targets[rule["start"] : rule["start"] + rule["length"]].tolist():
        if symbol == COPY:
            target += [words[at].text for at in made]
        else:
            target.append(model.target_words[symbol] if symbol >= FIRST_WORD else f"x{symbol - VARIABLE}")
    return {
        "kind": _BUILT_IN_KINDS.get(step["rule"]) or model.manifest.systems[name].tables[rule["table"]].name,
        "source": " ".join(source),
        "target": " ".join(target),
        "source_tokens": tokens,
        "target_tokens": made,
    }

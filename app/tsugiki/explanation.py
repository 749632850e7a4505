"""Why a sentence came out as it did, as plain data. docs/api.md describes the keys."""

from typing import Any

from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.trees.building import SHAPES, build_tree
from tsugiki.analysis.trees.display import bracket, nest
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import encode_tokens
from tsugiki.arrays import NONE, Record
from tsugiki.model.loading import Model
from tsugiki.search.kbest import Derivations
from tsugiki.search.reading import Word
from tsugiki.search.tables import COPY_RULE, DROP_RULE, INVERTED_RULE, STRAIGHT_RULE
from tsugiki.vocabulary import COPY, FIRST_WORD, VARIABLE, symbol_name

_BUILT_IN_KINDS = {COPY_RULE: "unknown", DROP_RULE: "drop", STRAIGHT_RULE: "glue", INVERTED_RULE: "glue"}


def explain(
    model: Model, name: str, sentence: Sentence, source: Any, best: Derivations, words: list[Word]
) -> dict[str, Any]:
    """Describe the best derivation of the system `name`. `source` is what its backend prepared."""
    system, decoder = model.manifest.systems[name], model.decoder(name)
    grammar = grammar_of(model.manifest.source)
    tokens = encode_tokens([sentence], grammar, model.source_vocabulary.find).values
    tree = nest(build_tree(tokens, grammar.attachments, SHAPES.index(system.shape)), grammar.labels)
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
        "tokens": [
            dict(zip(columns, token, strict=True))
            for token in zip(*values, sentence.starts, sentence.ends, strict=True)
        ],
        "tree": bracket(tree, sentence.words),
        "constituents": tree,
        "empty_categories": [],
        "preordered": [_piece_text(model, sentence, piece) for piece in source]
        if system.backend == "pbmt"
        else None,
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


def _piece_text(model: Model, sentence: Sentence, piece: Record) -> str:
    if 0 <= piece["token"] < len(sentence):
        return sentence.words[piece["token"]]
    return symbol_name(model.source_vocabulary.words[piece["symbols"][0]])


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

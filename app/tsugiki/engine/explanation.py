"""Why a sentence came out as it did, as plain data. docs/api.md describes the keys."""

from typing import Any

from tsugiki.analysis.source import Analysed
from tsugiki.analysis.trees.building import HEAD_OUTWARD, build_tree
from tsugiki.analysis.trees.display import bracket, nest
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import encode_tokens
from tsugiki.core.vocabulary import Vocabulary
from tsugiki.engine.choosing import Choice
from tsugiki.engine.hints.guide import Guide
from tsugiki.engine.hints.ranking import repaired_match

_TOKEN_KEYS = ("word", "lemma", "upos", "xpos", "head", "relation", "start", "end")


def _analysis(analysed: Analysed, language: str) -> dict[str, Any]:
    sentence, grammar = analysed.sentence, grammar_of(language)
    columns = (
        sentence.words,
        sentence.lemmas,
        sentence.upos,
        sentence.xpos,
        sentence.heads,
        sentence.relations,
    )
    tokens = encode_tokens([sentence], grammar, Vocabulary().find).values
    return {
        "tokens": [
            dict(zip(_TOKEN_KEYS, token, strict=True))
            for token in zip(*columns, sentence.starts, sentence.ends, strict=True)
        ],
        "constituents": nest(build_tree(tokens, grammar.attachments, HEAD_OUTWARD), grammar, "head"),
        "empty_categories": [
            found._asdict() | {"confidence": round(found.confidence, 3)}
            for found in analysed.empty_categories
        ],
    }


def explain(choice: Choice, language: str, guide: Guide | None = None) -> dict[str, Any]:
    """The sentence must have been parsed. A backend that chose among several trees gives its own."""
    analysed, (listing, number, rescoring, _) = choice.analysed, choice.place
    explanation = {
        "backend": listing.backend,
        **dict.fromkeys(("preorder", "preordered", "preordered_links")),
        **_analysis(analysed, language),
        "target_tokens": choice.candidate.rendering.words,
        **listing.explain(number),
        "rescoring": rescoring and rescoring(),
        "refused": [fault.reason for fault in choice.refused],
        "faults": [fault.reason for fault in choice.faults],
    }
    if guide:
        match = repaired_match(choice.place)
        hints = [example.hint._asdict() for example in guide.examples]
        explanation["memory"] = {"hints": hints, "match": match and match._asdict()}
    return explanation | {"tree": bracket(explanation["constituents"], analysed.sentence.words)}

"""`tsugiki analyze`: what the backends are given for a text."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import get_args

from tsugiki.analysis.conllu import to_conllu
from tsugiki.analysis.empty.detector import EmptyCategory
from tsugiki.analysis.preorder.head_final import HEAD_FINAL_RULES, rules_for
from tsugiki.analysis.preorder.preorderer import Preorderer, arrange, new_preorderer
from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.source import SourceAnalyzer
from tsugiki.analysis.trees.building import SHAPES, build_tree
from tsugiki.analysis.trees.display import bracket, nest
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import encode_tokens
from tsugiki.backends.pbmt.backend import open_preorderer
from tsugiki.core.vocabulary import Vocabulary, symbol_name
from tsugiki.errors import InputError, check_choice
from tsugiki.model.loading import Model
from tsugiki.model.manifest import read_manifest
from tsugiki.model.systems import Preorder
from tsugiki.paths import SHIPPED_MODELS
from tsugiki.text.document import check_unicode, split_sentences
from tsugiki.text.markers import MARKERS
from tsugiki.text.spans import protect

FORMATS = ("conllu", "tree", "tokens")
PREORDERS = get_args(Preorder)


@cache
def _analyzer(language: str, route: str, parsers: Path | None, model: Path | None) -> SourceAnalyzer:
    """A model's backends are given sentences that were analysed as its corpus was."""
    if model is None:
        return SourceAnalyzer(language, route, parsers)
    manifest = read_manifest(model)
    if manifest.source != language:
        raise InputError(f"The model {model} reads {manifest.source}, not {language}.")
    return SourceAnalyzer(language, route, parsers, manifest.empty_categories, manifest.endings_apart)


@cache
def _preorderer(language: str, kind: str, folder: Path | None) -> tuple[Preorderer, Vocabulary]:
    if kind.startswith("learned"):
        model = Model(folder or SHIPPED_MODELS / f"{language}-{'en' if language == 'ja' else 'ja'}")
        system = model.manifest.systems[model.manifest.choose("pbmt", kind)]
        return open_preorderer(model, system), model.source_vocabulary
    if kind.startswith("head-final") and language not in HEAD_FINAL_RULES:
        raise InputError(f"There are no head-final rules for '{language}'. Choose learned or none.")
    symbols = Vocabulary()
    return new_preorderer(language, rules_for(language, kind), symbols.add), symbols


def _write(
    sentence: Sentence,
    shown: list[str],
    language: str,
    format: str,
    shape: str,
    order: tuple[Preorderer, Vocabulary],
) -> str:
    grammar, (preorderer, symbols) = grammar_of(language), order
    tokens = encode_tokens([sentence], grammar, symbols.find)
    if format == "tree":
        tree = build_tree(tokens.values, grammar.attachments, SHAPES.index(shape))
        return bracket(nest(tree, grammar, shape), shown)
    particles = [
        symbol_name(symbols.words[particle]) for particle in preorderer.particles[tokens.values["role"]]
    ]
    return " ".join((shown + particles)[slot] for slot in arrange(preorderer, tokens).values)


def describe(
    texts: Sequence[str],
    language: str,
    format: str = "conllu",
    preorder: str | None = None,
    shape: str = "head",
    model: Path | None = None,
    analyzer: str = "onnx",
    parsers: Path | None = None,
) -> list[str]:
    """Return a string for each raw line: with `tokens` one line, and with `tree` one for each sentence."""
    check_choice("format", format, FORMATS)
    check_choice("preorder", preorder or "none", PREORDERS)
    check_choice("binarization", shape, SHAPES)
    if format != "tokens" and preorder not in (None, "none"):
        raise InputError("A preordering is a list of tokens: use it with the format 'tokens'.")
    parser = _analyzer(language, analyzer, parsers, model)
    order = _preorderer(language, preorder or "none", model)
    for text in texts:
        check_unicode(text)
    lines = [
        [protect(part, language, language) for part in split_sentences(text, language)] for text in texts
    ]
    sentences = iter(parser.analyze([part.text for line in lines for part in line]))
    described = []
    for line in lines:
        written = []
        for part, (sentence, empty_categories, _) in zip(line, sentences, strict=False):
            spans = (span.output for span in part.spans)
            shown = [next(spans, word) if word in MARKERS else word for word in sentence.words]
            if format == "conllu":
                written.append(
                    "".join(map(_comment, empty_categories)) + to_conllu(_with_words(sentence, shown))
                )
            elif sentence:
                written.append(_write(sentence, shown, language, format, shape, order))
        described.append({"conllu": "", "tree": "\n", "tokens": " "}[format].join(written))
    return described


def _comment(found: EmptyCategory) -> str:
    return (
        f"# empty_category = token {found.token + 1}, type {found.type}, "
        f"{found.role} of token {found.predicate + 1}, "
        f"person {found.person or 'unknown'}, confidence {found.confidence:.2f}\n"
    )


def _with_words(sentence: Sentence, shown: list[str]) -> Sentence:
    """Put what each marker stands for in its place."""
    spans = iter(new for old, new in zip(sentence.words, shown, strict=True) if old in MARKERS)
    sentence.text = "".join(next(spans) if character in MARKERS else character for character in sentence.text)
    sentence.lemmas = [
        new if old in MARKERS else lemma
        for old, new, lemma in zip(sentence.words, shown, sentence.lemmas, strict=True)
    ]
    sentence.words = shown
    return sentence

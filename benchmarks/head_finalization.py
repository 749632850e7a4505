"""The two tables of Han et al. (2012) on our Chinese-Japanese data, into docs/experiments/chinese.md."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from experiments import Task, against, argument_parser, publish, train_variant, write_pairs
from tsugiki.analysis.preorder.head_final import BEFORE, IN_PLACE, rules_for
from tsugiki.analysis.preorder.preorderer import new_preorderer
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.core.vocabulary import Vocabulary
from tsugiki.corpus.reading import read_corpus
from tsugiki.engine.engine import Engine
from tsugiki.evaluation.report import Report, evaluate
from tsugiki.training.finishing import translate_lines
from word_order import Aligned, align, system_tau, tau

PAGE = "experiments/chinese.md"
ORDERS = ("none", "head-final-plain", "head-final", "learned-alone", "learned")
METRICS = ("bleu", "ribes", "ter", "wer")
CORPORA = ("tatoeba.train.tsv.xz", "jec.train.tsv", "docs.train.tsv.xz")
DOMAINS = ("tatoeba", "docs")
TER_STEPS = {"tatoeba": 1, "docs": 5}  # TER is too slow on long sentences to score every line

# Each rule's roles, where they would go without it, and how often the paper's rule fired.
RULES: dict[str, tuple[tuple[str, ...], int, str]] = {
    "Aspect particles follow the verb": (("aspect",), BEFORE, "3.78"),
    "不 and 没 follow the verb": (("neg", "neg:verb"), BEFORE, ""),
    "Sentence-final particles stay last": (("final",), BEFORE, "0.79"),
    "等 follows its list": (("etc",), BEFORE, "1.34"),
    "Interjections stay": (("interjection",), BEFORE, "0.00"),
    "These five together": (("aspect", "neg", "neg:verb", "final", "etc", "interjection"), BEFORE, ""),
    "Punctuation stays": (("punct",), BEFORE, "21.02"),
    "Coordination stays": (("conj", "conj:verb", "cc"), BEFORE, "38.26"),
    "Clauses in a row stay": (("parataxis",), BEFORE, ""),
    "Names and appositions stay": (("flat", "appos"), BEFORE, ""),
    "A verb's complement verb precedes it": (("xcomp",), IN_PLACE, ""),
    "Serial verbs: the purpose precedes 去 and 来": (("serial",), IN_PLACE, ""),
    "A complement clause precedes its verb": (("ccomp",), IN_PLACE, ""),
    "Complements after a comma stay": (("xcomp:apart", "ccomp:apart"), BEFORE, ""),
    "Results (完, 掉, 不懂) follow the verb": (("result",), BEFORE, ""),
    "在, 给 and 到 after a verb follow their noun": (("coverb",), IN_PLACE, ""),
    "Prepositions follow their noun": (("case",), IN_PLACE, ""),
    "把 follows its noun": (("disposal",), IN_PLACE, ""),
    "被 follows the verb": (("passive",), IN_PLACE, ""),
    "Modal verbs follow the verb": (("modal",), IN_PLACE, ""),
    "Adverbs that are endings in Japanese (在, 将, 只) follow the verb": (("ending",), BEFORE, ""),
    "Subordinators (如果, 虽然) follow their clause": (("mark",), IN_PLACE, ""),
    "是 follows its predicate": (("cop",), IN_PLACE, ""),
}


def _pairs(*paths: Path) -> Sequence[tuple[str, str]]:
    return read_corpus(paths, "zh", "ja").pairs


def _reports(outputs: Sequence[str], references: Sequence[str], ter_step: int) -> dict[str, Report]:
    whole = evaluate(outputs, references, "ja", [metric for metric in METRICS if metric != "ter"])
    sampled = evaluate(outputs[::ter_step], references[::ter_step], "ja", ["ter"])
    return {metric: sampled if metric == "ter" else whole for metric in METRICS}


def order_rows(engine: Engine, test: Path, aligned: Aligned, ter_step: int) -> Iterator[list[str]]:
    sources, references = zip(*_pairs(test), strict=True)
    model = engine.model
    reports: dict[str, dict[str, Report]] = {}

    def cells(base: str, order: str) -> list[str]:
        return [against(reports[base][metric], reports[order][metric], metric) for metric in METRICS]

    for order in ORDERS:
        name = model.manifest.choose("pbmt", order)
        reports[order] = _reports(translate_lines(engine, name, sources), references, ter_step)
        yield [f"`{order}`", *cells("none", order), f"{system_tau(model, name, aligned):.3f}"]
    for order, base in (("head-final", "head-final-plain"), ("learned", "head-final")):
        differences = [cell.partition(" ")[2].strip("()") for cell in cells(base, order)]
        yield [f"`{order}` less `{base}`", *differences, ""]


def rule_rows(sets: Sequence[Aligned]) -> Iterator[list[str]]:
    role_ids = grammar_of("zh").role_ids
    refined = new_preorderer("zh", rules_for("zh", "head-final"), Vocabulary().add)
    with_all = [tau(refined, aligned) for aligned in sets]
    for name, (roles, otherwise, in_paper) in RULES.items():
        ids, placements = [role_ids[role] for role in roles], refined.placements.copy()
        placements[ids] = otherwise
        without = refined._replace(placements=placements)
        shares = [f"{100 * np.isin(aligned.tokens.values['role'], ids).mean():.2f}" for aligned in sets]
        gains = [f"{100 * (full - tau(without, s)):+.2f}" for full, s in zip(with_all, sets, strict=True)]
        yield [name, in_paper, *shares, *gains]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--rules-only", action="store_true", help="train no model")
    arguments = parser.parse_args()
    folder, scratch = arguments.data / "zh-ja", arguments.scratch
    corpora = [folder / name for name in CORPORA]
    devs, tests = ([folder / f"{domain}.{split}.tsv" for domain in DOMAINS] for split in ("dev", "test"))
    aligned = align(corpora, [*devs, *tests], "zh", "ja")
    header = [
        "Rule",
        "Paper",
        *(f"{what}, `{domain}`" for what in ("Words, %", "τ gain") for domain in DOMAINS),
    ]
    publish(PAGE, "rules", header, rule_rows([aligned[dev] for dev in devs]))
    if arguments.rules_only:
        return
    dev = write_pairs(scratch / "zh-ja.dev.tsv", _pairs(*devs))
    settings = {"preorder": ",".join(ORDERS), "backends": "pbmt"}
    engine = train_variant(Task(corpora, dev, tests[0], "zh", "ja"), settings, scratch)
    for domain, test in zip(DOMAINS, tests, strict=True):
        rows = order_rows(engine, test, aligned[test], TER_STEPS[domain])
        publish(PAGE, domain, ["Order", *map(str.upper, METRICS), "τ"], rows)


if __name__ == "__main__":
    main()

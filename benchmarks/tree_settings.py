"""The settings of Neubig's talk, varied one at a time, into docs/experiments/tree-to-string.md."""

from pathlib import Path
from typing import Any

from experiments import Outcome, Task, against, argument_parser, english_task, measure, publish, train_variant
from plots import differences
from tsugiki.paths import SHIPPED_MODELS

PAGE = "experiments/tree-to-string.md"
PAIRS = ("en-ja", "ja-en")
# One tree and one LM, so that each row shows one thing.
BASE = {"backends": "t2s", "forest_size": 0, "target_factors": "surface", "tuning_rounds": 3}
VARIANTS: dict[str, dict[str, Any]] = {
    "one tree": {},
    "forest": {"forest_size": 0.5},
    "dependencies": {"binarization": "dependency"},
    **{f"composed rules {size}": {"composed_rules": size, "whole_phrases": 0} for size in (1, 2, 3, 4)},
    **{f"non-terminals {count}": {"nonterminals": count} for count in (1, 3)},
    **{f"binarization {shape}": {"binarization": shape} for shape in ("left", "right", "none")},
    "exhaustive attachment": {"attachment": "exhaustive"},
    **{f"MERT on {metric}": {"tuner": "mert", "tune_on": metric} for metric in ("bleu", "ribes", "both")},
    "stems and endings apart": {"endings_apart": True},
    "preordered pbmt": {"backends": "pbmt", "preorder": "learned"},
}


def run(task: Task, settings: dict[str, Any], scratch: Path, **job: Any) -> Outcome:
    engine = train_variant(task, BASE | settings, scratch, **job)
    return measure(engine, engine.manifest.choose(), task.test)


def smaller_parser(language: str, data: Path, scratch: Path) -> Path:
    """Train the shipped recipe with one narrow layer, briefly, on its teacher's labels."""
    from tsugiki.training.parsers.pipeline import train_parsers
    from tsugiki.training.parsers.recipe import Recipe, Schedule

    out = scratch / f"smaller-parser-{language}"
    if not out.exists():
        recipe = Recipe.read(SHIPPED_MODELS / "parsers" / language / "recipe.toml")
        for name, network in recipe.networks.items():
            network |= {"num_layers": 1, "hidden_dim": 32, "deep_biaff_hidden_dim": 24}
            recipe.schedules[name] = Schedule(steps=600, batch_words=1500, learning_rate=0.01)
        train_parsers(recipe, data, scratch / "parser-work", out, "cpu")
    return out


def cells(baseline: Outcome, outcome: Outcome) -> list[str]:
    system = next(iter(outcome.manifest.systems.values()))
    rules = outcome.manifest.statistics["tables"][system.tables[0].part]["rules"]
    scores = [against(baseline.report, outcome.report, metric) for metric in ("bleu", "ribes")]
    return [
        f"{system.dev_scores['bleu']:.1f}",
        *scores,
        f"{outcome.sentences_per_second:,.0f}",
        f"{rules / 1000:,.0f}",
    ]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--only", choices=["settings", "forests"], help="make just one of the two tables")
    arguments = parser.parse_args()
    data, scratch = arguments.data, arguments.scratch
    header = ["Dev BLEU", "BLEU", "RIBES", "Sentences/s", "Thousand rules"]
    if arguments.only != "settings":
        rows = []
        for pair in PAIRS:
            task, settings = english_task(data, "kftt", pair, scratch, 100_000), {"max_words": 50}
            tree, forest = (run(task, settings | VARIANTS[name], scratch) for name in ("one tree", "forest"))
            rows += [[pair, "one tree", *cells(tree, tree)], [pair, "forest", *cells(tree, forest)]]
        publish(PAGE, "forests", ["Pair", "Input", *header], rows)
    if arguments.only != "forests":
        bars = {}
        for pair in PAIRS:
            task = english_task(data, "tanaka50k", pair, scratch)
            outcomes = {name: run(task, settings, scratch) for name, settings in VARIANTS.items()}
            outcomes["smaller parser"] = run(
                task, {}, scratch, parsers=smaller_parser(task.source, data, scratch)
            )
            first = outcomes["one tree"]
            publish(
                PAGE, pair, ["Variant", *header], [[name, *cells(first, o)] for name, o in outcomes.items()]
            )
            bars[pair] = {name: outcome.bleu - first.bleu for name, outcome in outcomes.items()}
        differences(bars, "tree-settings.png")


if __name__ == "__main__":
    main()

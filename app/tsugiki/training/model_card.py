"""README.md of a model folder."""

from typing import Any

import numpy as np

from tsugiki.core.vocabulary import FIRST_WORD
from tsugiki.model.manifest import Manifest
from tsugiki.model.parts import MEMORY, Arrays

_LANGUAGES = {"en": "English", "ja": "Japanese", "zh": "Chinese"}


def describe_part(part: str, arrays: Arrays, statistics: dict[str, Any]) -> None:
    """Note the size of a table or language model."""
    if "rule_counts" in arrays:
        sources = int(np.count_nonzero(arrays["rule_counts"]))
        statistics["tables"][part] = {"rules": len(arrays["lengths"]), "sources": sources}
    elif "backoff_costs" in arrays:
        types = int(arrays["fanout"][0]) - FIRST_WORD
        statistics["language_models"][part] = {"types": types, "ngrams": len(arrays["labels"]) - 1}


def _table(header: list[str], rows: list[list[str]]) -> list[str]:
    return ["", *(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows))]


def _scores(manifest: Manifest) -> list[str]:
    if not manifest.statistics["dev_pairs"]:
        return ["", "It had too few pairs to tune or score on."]
    rows = [
        [name, f"{system.dev_scores['bleu']:.1f}", f"{system.dev_scores['ribes']:.1f}"]
        for name, system in manifest.all_systems.items()
    ]
    # Retraining tells an edited card by writing it anew, so a released model's card must come out the same.
    scored = f"on its {manifest.statistics['dev_pairs']:,} tuning pairs."
    is_first_format = manifest.format == 1
    caption = (
        f"Scores {scored} The first system is the default."
        if is_first_format
        else f"Scores of each system alone, {scored}"
    )
    return ["", caption, *_table(["System", "BLEU", "RIBES"], rows)]


def _sizes(manifest: Manifest) -> list[str]:
    tables = [
        [part, f"{size['rules']:,}", f"{size['sources']:,}", f"{size['rules'] / max(size['sources'], 1):.2f}"]
        for part, size in manifest.statistics["tables"].items()
    ]
    first, models = next(iter(manifest.language_models)), []
    for name, part in manifest.language_models.items():
        size = manifest.statistics["language_models"][part]
        shares = [
            s.weights[f"lm_{name}"] / (s.weights[f"lm_{first}"] or 1) for s in manifest.systems.values()
        ]
        models.append(
            [name, f"{size['types']:,}", f"{size['ngrams']:,}", *(f"{share:.2f}" for share in shares)]
        )
    return [
        *_table(["Table", "Rules", "Source sides", "Options for each"], tables),
        *_table(
            [
                "Language model",
                "Types",
                "N-grams",
                *(f"Relative weight, {name}" for name in manifest.systems),
            ],
            models,
        ),
    ]


def model_card(manifest: Manifest) -> str:
    made = "adapted to" if manifest.statistics["adapted"] else "trained on"
    lines = [
        f"# {_LANGUAGES[manifest.source]} to {_LANGUAGES[manifest.target]}",
        "",
        f"A Tsugiki model, {made} {manifest.statistics['pairs']:,} sentence pairs.",
        "`manifest.json` has its settings and weights.",
    ]
    if MEMORY in manifest.checksums:
        lines += [
            "",
            "**This model holds the text of its translation memory**, for exact matches. Share it as such.",
        ]
    lines += _scores(manifest) + _sizes(manifest)
    for title, notes in (("Notes", manifest.settings.get("notes")), ("Data and licence", manifest.credits)):
        if notes:
            lines += ["", f"## {title}", "", *(f"- {note}" for note in notes)]
    return "\n".join(lines) + "\n"

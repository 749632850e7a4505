"""README.md of a model folder."""

from tsugiki.model.manifest import Manifest

_LANGUAGES = {"en": "English", "ja": "Japanese", "zh": "Chinese"}


def _table(header: list[str], rows: list[list[str]]) -> list[str]:
    return ["", *(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows))]


def model_card(manifest: Manifest) -> str:
    counts = manifest.statistics
    lines = [
        f"# {_LANGUAGES[manifest.source]} to {_LANGUAGES[manifest.target]}",
        "",
        f"A Tsugiki model, trained on {counts['pairs']:,} sentence pairs. `manifest.json` has its settings and weights.",
    ]
    if counts["dev_pairs"]:
        lines += [
            "",
            f"Scores on the {counts['dev_pairs']:,} pairs that it was tuned on. The first system is the default.",
        ]
        lines += _table(
            ["System", "BLEU", "RIBES"],
            [
                [name, *(f"{s.dev_scores[m]:.1f}" for m in ("bleu", "ribes"))]
                for name, s in manifest.systems.items()
            ],
        )
    else:
        lines += ["", "It had too few pairs to tune or score on."]
    lines += _table(
        ["Table", "Rules", "Source sides", "Options for each"],
        [
            [
                part,
                f"{table['rules']:,}",
                f"{table['sources']:,}",
                f"{table['rules'] / max(table['sources'], 1):.2f}",
            ]
            for part, table in counts["tables"].items()
        ],
    )
    lines += _table(
        ["Language model", "Types", "N-grams"],
        [[part, f"{lm['types']:,}", f"{lm['ngrams']:,}"] for part, lm in counts["language_models"].items()],
    )
    for title, paragraphs in (
        ("Weaknesses", manifest.settings.get("notes")),
        ("Data and licence", manifest.credits),
    ):
        if paragraphs:
            lines += ["", f"## {title}", "", *(f"- {paragraph}" for paragraph in paragraphs)]
    return "\n".join(lines) + "\n"

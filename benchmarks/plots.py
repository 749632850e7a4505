"""The docs' plots. They need matplotlib, from the extra `benchmarks`."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from experiments import DOCS


def _save(figure: Figure, name: str) -> None:
    (DOCS / "images").mkdir(exist_ok=True)
    figure.savefig(DOCS / "images" / name, dpi=90)


def quality_and_speed(panels: Mapping[str, Mapping[str, tuple[float, float]]], name: str) -> None:
    """One panel for each pair, with a labelled point of speed and BLEU for each system."""
    figure = Figure((11, 4.2), layout="constrained")
    for axes, (title, points) in zip(figure.subplots(1, len(panels)), panels.items(), strict=True):
        for label, (speed, bleu) in points.items():
            axes.scatter(speed, bleu, color="grey" if "alone" in label else "tab:green")
            axes.annotate(
                label, (speed, bleu), xytext=(0, 6), textcoords="offset points", ha="center", fontsize=8
            )
        axes.set(title=title, xscale="log", xlabel="sentences per CPU-second", ylabel="BLEU")
        axes.xaxis.set(major_formatter=StrMethodFormatter("{x:,.0f}"), minor_formatter=NullFormatter())
        axes.margins(0.2)
    _save(figure, name)


def differences(panels: Mapping[str, Mapping[str, float]], name: str) -> None:
    """One panel for each pair, with a bar for each variant's BLEU less the default's."""
    figure = Figure((10, 6), layout="constrained")
    for axes, (title, bars) in zip(figure.subplots(1, len(panels), sharey=True), panels.items(), strict=True):
        axes.barh(
            list(bars), list(bars.values()), color=["tab:green" if v > 0 else "grey" for v in bars.values()]
        )
        axes.set(title=title, xlabel="BLEU, less that of the first row")
    axes.invert_yaxis()
    _save(figure, name)


def curves(sizes: Sequence[int], lines: Mapping[str, Sequence[float]], name: str) -> None:
    figure = Figure((7, 4), layout="constrained")
    axes = figure.subplots()
    for label, scores in lines.items():
        axes.plot(sizes, scores, marker="o", label=label)
    axes.set(xscale="log", xlabel="pairs in the memory", ylabel="BLEU")
    axes.legend()
    _save(figure, name)

"""The docs' plots. They need matplotlib, from the extra `benchmarks`."""

import statistics
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from experiments import DOCS


def _save(figure: Figure, name: str) -> None:
    (DOCS / "images").mkdir(exist_ok=True)
    figure.savefig(DOCS / "images" / name, dpi=90)


class Curve(NamedTuple):
    """One system at several search widths."""

    label: str
    is_peer: bool
    uses_trees: bool
    is_matched: bool
    points: Sequence[tuple[int, Sequence[float], float, bool]]  # width, speeds, BLEU, and if it is the usual


def _draw(axes: Axes, curve: Curve) -> None:
    colour = "tab:orange" if curve.uses_trees else "tab:green" if curve.is_matched else "tab:blue"
    widths, passes, scores, usual = zip(*curve.points, strict=True)
    speeds = [statistics.median(each) for each in passes]
    style = {"linestyle": "--", "marker": "s"} if curve.is_peer else {"marker": "o"}
    axes.plot(speeds, scores, color=colour, label=curve.label, markersize=4, **style)
    axes.hlines(scores, [*map(min, passes)], [*map(max, passes)], colour, linewidth=1)
    for width, point, is_usual in zip(widths, zip(speeds, scores, strict=True), usual, strict=True):
        offset = (0, 7) if curve.is_peer or not curve.uses_trees else (0, -14)
        axes.annotate(width, point, offset, textcoords="offset points", ha="center", fontsize=8, color=colour)
        if is_usual:
            axes.scatter(*point, s=110, facecolors="none", edgecolors=colour)


def quality_and_speed(panels: Mapping[str, Sequence[Curve]], name: str) -> None:
    """One panel for each pair, with a line of BLEU against speed for each system."""
    figure = Figure((11, 5), layout="constrained")
    all_axes = figure.subplots(1, len(panels), sharex=True)
    for axes, (title, lines) in zip(all_axes, panels.items(), strict=True):
        for curve in lines:
            _draw(axes, curve)
        axes.set(title=title, xscale="log", xlabel="sentences per CPU-second, decoding alone", ylabel="BLEU")
        axes.xaxis.set(major_formatter=StrMethodFormatter("{x:,.0f}"), minor_formatter=NullFormatter())
        axes.margins(0.08)
        axes.grid(alpha=0.3)
    figure.suptitle(
        "Numbers are search widths. Rings mark the usual ones, and bars the spread of passes.", size=9
    )
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False)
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

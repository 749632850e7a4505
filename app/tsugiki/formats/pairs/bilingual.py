"""Turn the entries of a PO or XLIFF file to face the direction that is being trained."""

from collections.abc import Iterable, Iterator
from itertools import chain

from tsugiki.formats.common.languages import code_language
from tsugiki.formats.pairs.columns import SAMPLE_ROWS, choose_columns
from tsugiki.formats.pairs.units import Pair, Skip, Unit


def oriented(
    units: Iterable[Unit], codes: tuple[str, str], source: str, target: str, place: str
) -> Iterator[Unit]:
    """`codes` are the languages that the file declares for its two sides; either may be empty."""
    declared = [code_language(code) for code in codes]
    if declared[0] == declared[1]:  # a template's default, never corrected
        declared = ["", ""]
    if not set(declared) <= {source, target, ""}:
        yield from (Skip.OTHER_LANGUAGES for _ in units)
        return
    translated = (
        unit if isinstance(unit, Skip) or all(map(str.strip, unit)) else Skip.UNTRANSLATED for unit in units
    )
    sample: list[Pair] = []
    for unit in translated:
        if isinstance(unit, Skip) or (unit[0] == unit[1] and not sample):
            yield unit
        else:
            sample.append(unit)
            if len(sample) == SAMPLE_ROWS:
                break
    if sample:
        first, second = choose_columns(
            sample, declared, source, target, place, "declare them in the file's header"
        )
        for unit in chain(sample, translated):
            yield unit if isinstance(unit, Skip) else (unit[first], unit[second])

"""The units, months and currencies that a translation writes, and their counterparts in its source."""

from collections.abc import Sequence

from tsugiki.text.quantities.grounds import Strength, read_facts, states_anything

_BITS = 16


def unit_bits(
    source: Sequence[str], target: Sequence[str], source_language: str, target_language: str
) -> tuple[list[int], list[int]]:
    """Give each unit that the target states a bit. Return the bits of each source and each target token.

    A source token has those of the units that it is grounds for. Plain values are left to the anchors.
    """
    allowed, stated, bits = [0] * len(source), [0] * len(target), dict[str, int]()
    for fact in read_facts(target, target_language) if states_anything(target, target_language) else ():
        if fact.strength >= Strength.STATED and not fact.meaning.isdigit():
            stated[fact.at] |= bits.setdefault(fact.meaning, 1 << len(bits) % _BITS)
    for fact in read_facts(source, source_language) if bits else ():
        allowed[fact.at] |= bits.get(fact.meaning, 0)
    return allowed, stated

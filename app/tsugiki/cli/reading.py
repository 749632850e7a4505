"""A command's input, in batches of whole lines."""

import sys
from collections.abc import Iterator
from pathlib import Path

from tsugiki.errors import InputError

_BATCH = 2**18  # characters or bytes; enough to keep many workers busy


def _from_standard_input() -> Iterator[str]:
    """Yield whatever whole lines have arrived, so that a person or program gets each answer at once."""
    held, line = bytearray(), 1
    while True:
        arrived = sys.stdin.buffer.read1(_BATCH)  # type: ignore[union-attr]
        held += arrived
        end = held.rfind(b"\n", len(held) - len(arrived)) + 1 if arrived else len(held)
        if end:
            try:
                text = held[:end].decode("utf-8-sig" if line == 1 else "utf-8")
            except UnicodeDecodeError as error:
                line += error.object.count(b"\n", 0, error.start)
                raise InputError(
                    f"Line {line} of the input is not UTF-8. Convert it, or name it as a file."
                ) from None
            yield text
            line += text.count("\n")
            del held[:end]
        if not arrived:
            return


def read_batches(file: Path | None) -> Iterator[str]:
    """Yield the text in pieces. All but perhaps the last end in a line feed."""
    if file is None or str(file) == "-":
        yield from _from_standard_input()
        return
    from tsugiki.formats.files.opening import read_text
    from tsugiki.text.reading.plain_text import stretches

    yield from stretches(read_text(file), _BATCH)


def split_lines(batch: str) -> list[str]:
    return [line.removesuffix("\r") for line in batch.removesuffix("\n").split("\n")]

"""Writing a reviewed file. Nothing is translated again, so what was not corrected stays as it was shown."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from tsugiki.errors import InputError
from tsugiki.formats.common.parts import Approved, Corrected, RecalledAsStored, Text
from tsugiki.formats.format import File, naming
from tsugiki.formats.reading import read_file
from tsugiki.formats.review.record import read_record
from tsugiki.formats.review.sentences import Sentence
from tsugiki.request.translation import Request, language_of, source_of


class Verdicts(NamedTuple):
    """What a reviewer has done, by the sentences' numbers, which count from 1."""

    corrections: Mapping[int, str]
    confirmed: Collection[int]


def _translations(record: bytes, verdicts: Verdicts) -> dict[Text, str]:
    corrections, confirmed = verdicts.corrections, set(verdicts.confirmed)
    translations: dict[Text, str] = {}
    number = 0
    for kept in read_record(record):
        written, is_touched, is_approved = [], False, True
        for piece in kept.pieces:
            if isinstance(piece, str):
                written.append(piece)
                continue
            number += 1
            if is_corrected := number in corrections:
                written.append(Sentence(piece, kept.text.format).corrected(corrections[number], number))
            else:
                written.append(piece["translation"])
            is_touched |= is_corrected or number in confirmed
            is_approved &= number in confirmed or (piece["origin"] == "memory" and not is_corrected)
        kind = Approved if is_approved else Corrected
        if isinstance(kept.translation, RecalledAsStored):  # it has its mnemonic already
            translations[kept.text] = RecalledAsStored("".join(written))
        else:
            translations[kept.text] = kind("".join(written)) if is_touched else kept.translation
    if strays := [each for each in (*corrections, *confirmed) if not 1 <= each <= number]:
        raise InputError(f"There is no sentence {strays[0]}. This file's are numbered from 1 to {number}.")
    return translations


def corrected_file(
    file: File, request: Request, previous: File | None, record: bytes, verdicts: Verdicts
) -> bytes:
    """Take the arguments that gave the record. Entries whose sentences are all confirmed lose their marks."""
    translations = _translations(record, verdicts)
    contents = read_file(*file, source_of(request.source), language_of(request.target, "target"), previous)
    if not translations.keys() >= set(contents.texts):
        raise InputError(f"{file.name} was read by another release of Tsugiki. Translate it again.")
    with naming(file.name):
        return contents.write([translations[text] for text in contents.texts])

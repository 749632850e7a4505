"""What requests and replies about stored memories and glossaries hold."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AliasChoices, BaseModel, Field

from tsugiki.memory.store import records
from tsugiki.service.protocols.fields import OneFile
from tsugiki.service.protocols.libretranslate.schemas import LANGUAGES, Absent, Keyed

_SOURCES, _TARGETS = "Choose from: en, ja, zh.", "Choose from: en, ja."


class UnitRequest(Keyed):
    q: str = Field(
        validation_alias=AliasChoices("q", "text"),
        description="Send the source text as a string.",
        examples=["Save the file."],
    )
    s: str = Field(
        validation_alias=AliasChoices("s", "translation"),
        description="Send its translation as a string.",
        examples=["ファイルを保存します。"],
    )
    source: str = Field(description="Choose from: en, ja, zh, auto.", examples=["en"])
    target: str = Field(description=_TARGETS, examples=["ja"])


class Suggestion(UnitRequest):
    memory: Annotated[str, Field(description="Name the memory to store it in.")] = records.DEFAULT


class Languages(Keyed):
    source: Annotated[str | Absent, Field(description=_SOURCES)] = None
    target: Annotated[str | Absent, Field(description=_TARGETS)] = None


class Search(Languages):
    q: Annotated[
        str, Field(max_length=records.LONGEST_UNIT, description="Send the words that either side must hold.")
    ] = ""
    before: Annotated[int | Absent, Field(description="For the next page, send the last unit's id.")] = None
    limit: Annotated[int, Field(ge=1, le=1000, description="How many units to give: 1 to 1,000.")] = 50


class ImportRequest(Languages):
    file: OneFile


class ExportRequest(Languages):
    format: Annotated[
        Literal["tmx", "tbx", "csv"] | Absent,
        Field(description="Choose from: csv, and tmx for a memory or tbx for a glossary."),
    ] = None


class Account(BaseModel):
    owner: str = Field(description="Whose memories and glossaries this key reaches.")
    readOnly: bool


class Size(BaseModel):
    source: str
    target: str
    units: int


class Collection(BaseModel):
    name: str
    created: datetime
    updated: datetime
    units: int
    languages: list[Size]

    @classmethod
    def of(cls, stored: records.Collection) -> "Collection":
        return cls(
            name=stored.name,
            created=stored.created.replace(tzinfo=UTC),
            updated=stored.updated.replace(tzinfo=UTC),
            units=sum(size for _, size in stored.sizes),
            languages=[
                Size(source=LANGUAGES[source].code, target=LANGUAGES[target].code, units=size)
                for (source, target), size in stored.sizes
            ],
        )


class Unit(BaseModel):
    id: int
    source: str
    target: str
    text: str
    translation: str
    created: datetime

    @classmethod
    def of(cls, stored: records.Unit) -> "Unit":
        codes = {"source": LANGUAGES[stored.source].code, "target": LANGUAGES[stored.target].code}
        return cls.model_validate(stored._asdict() | codes | {"created": stored.created.replace(tzinfo=UTC)})


class Success(BaseModel):
    success: bool = True


class Imported(BaseModel):
    added: int
    unchanged: int = Field(description="Units that were there already.")
    skipped: dict[str, int] = Field(description="How many were left out, by reason.")

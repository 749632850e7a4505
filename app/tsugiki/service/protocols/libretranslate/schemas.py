"""What requests and replies hold. Requests are checked against these; replies are only described."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, get_args

import orjson
from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, InstanceOf, WithJsonSchema
from pydantic.json_schema import SkipJsonSchema

from tsugiki.formats.translating import Report
from tsugiki.memory.store.records import NAME
from tsugiki.model.systems import BackendName, Preorder
from tsugiki.service.protocols.fields import OneFile, Upload

Absent = SkipJsonSchema[None]  # a form has no null

_TEXT = AliasChoices("q", "text")
_BACKENDS = ", ".join(get_args(BackendName))
_BODIES = "application/json", "application/x-www-form-urlencoded", "multipart/form-data"


class Keyed(BaseModel):
    api_key: Annotated[str | Absent, Field(description="A string, if the server has API keys.")] = None


def _from_json(value: Any) -> Any:
    """A form can hold an object only as JSON. A name is left as it is."""
    return orjson.loads(value) if isinstance(value, str) and not NAME.fullmatch(value) else value


class Choices(Keyed):
    """How to translate, be it a text or a file."""

    source: str = Field(description="Choose from: en, ja, zh, auto.", examples=["en"])
    target: str = Field(description="Choose from: en, ja.", examples=["ja"])
    backend: Annotated[
        Literal["auto", BackendName], Field(description=f"Choose from: auto, {_BACKENDS}.")
    ] = "auto"
    preorder: Annotated[
        Preorder | Absent, Field(description="For pbmt, choose from: head-final, learned, none.")
    ] = None
    model: Annotated[str | Absent, Field(description="Choose a name from GET /models.")] = None
    quality: Annotated[
        Literal["fast", "default", "best"], Field(description="Choose from: fast, default, best.")
    ] = "default"
    formality: Annotated[
        Literal["default", "more", "less"],
        Field(description="For Japanese, choose from: default, more, less."),
    ] = "default"
    glossary: Annotated[
        dict[str, Any] | str | Absent,  # Glossary checks the terms, once they are known to be few enough
        BeforeValidator(_from_json),
        WithJsonSchema(
            {"anyOf": [{"type": "object", "additionalProperties": {"type": "string"}}, {"type": "string"}]}
        ),
        Field(
            description='Send a JSON object, {"source term": "target term"}, or a name from GET /glossaries.'
        ),
    ] = None
    memory: Annotated[str | Absent, Field(description="Choose a name from GET /memories, or none.")] = None
    exact_matches: Annotated[
        bool, Field(description="Whether to take sentences from memories: true or false.")
    ] = True


class _Texts(BaseModel):
    q: str | Annotated[list[str], Field(fail_fast=True)] = Field(
        validation_alias=_TEXT,
        description="Send the text as a string, or a list of strings.",
        examples=["I like dogs."],
    )


class DetectRequest(Keyed, _Texts):
    pass


class TranslateRequest(Choices, _Texts):  # the last base's fields are shown first
    format: Annotated[Literal["text", "html"], Field(description="Choose from: text, html.")] = "text"
    alternatives: Annotated[
        int, Field(ge=0, description="How many other translations to add: 0 or more.")
    ] = 0
    explain: Annotated[
        bool, Field(description="Whether to add each sentence's derivation: true or false.")
    ] = False
    review: Annotated[
        bool, Field(description="Whether to add each sentence's origin and confidence: true or false.")
    ] = False
    pieces: Annotated[
        bool, Field(description="Whether to add the translation cut into its sentences: true or false.")
    ] = False


class FileRequest(Choices):
    file: OneFile
    update: Annotated[
        InstanceOf[Upload] | None,
        WithJsonSchema({"type": "string", "format": "binary"}),
        Field(
            description="Send an earlier translation of an app's strings, as a file, to have it completed."
        ),
    ] = None


class FileCounts(BaseModel):
    memory: int = Field(description="Segments that came from a translation memory.")
    translated: int = Field(description="Segments that a model translated.")
    left: int = Field(description="Entries that had a translation already, or are marked as needing none.")


class FileReply(BaseModel):
    translatedFileUrl: str
    source: str = Field(description="The file's language, as it was given or detected.")
    target: str
    model: str | None = Field(description="Several are joined by +; null if no model was needed.")
    counts: FileCounts


def report_fields(report: Report) -> dict[str, Any]:
    """Say what was done to a file."""
    return {
        "source": LANGUAGES[report.source].code,
        "target": LANGUAGES[report.target].code,
        "model": "+".join(report.models) or None,
        "counts": FileCounts(memory=report.from_memory, translated=report.translated, left=report.left),
    }


class Detection(BaseModel):
    confidence: int = Field(ge=0, le=100)
    language: str


class TranslateReply(BaseModel):
    """Where `q` is a list, those before `backend` hold an item for each of its strings."""

    translatedText: str | list[str]
    detectedLanguage: Detection | list[Detection] | None = Field(None, description="For source=auto.")
    alternatives: list[str] | list[list[str]] | None = None
    sentences: list[dict[str, Any]] | list[list[dict[str, Any]]] | None = Field(
        None, description="For explain."
    )
    segments: list[dict[str, Any]] | list[list[dict[str, Any]]] | None = Field(
        None, description="For review."
    )
    pieces: list[str | dict[str, Any]] | list[list[str | dict[str, Any]]] | None = Field(
        None, description="For pieces."
    )
    backend: str | None = Field(description="Several are joined by +; null if no model was needed.")
    model: str | None = Field(description="Several are joined by +; null if no model was needed.")
    pivot: str | None = Field(None, description="The language that the text went through, if any.")
    fallbacks: int | None = Field(None, description="How many sentences a statistical backend took over.")
    cached: bool = Field(description="Whether every sentence came from the cache.")


class Named(BaseModel):
    code: str
    name: str


LANGUAGES = {
    "en": Named(code="en", name="English"),
    "ja": Named(code="ja", name="Japanese"),
    "zh": Named(code="zh-Hans", name="Chinese"),
}


class Language(Named):
    targets: list[str]


class ModelSystem(BaseModel):
    backend: BackendName
    preorder: Preorder | None
    scores: dict[str, float] = Field(description="On the model's own dev set.")


class ModelSummary(BaseModel):
    name: str
    source: str
    target: str
    default: bool = Field(description="Whether requests that name no model get this one.")
    shipped: bool
    version: str
    systems: list[ModelSystem] = Field(description="The one that backend=auto picks comes first.")


class DefaultLanguages(BaseModel):
    source: Named
    target: Named


class FrontendSettings(BaseModel):
    charLimit: int
    alternativesLimit: int
    glossaryLimit: int
    fileSizeLimit: int = Field(description="In bytes.")
    frontendTimeout: int
    apiKeys: bool
    keyRequired: bool
    suggestions: bool
    filesTranslation: bool
    supportedFilesFormat: list[str]
    language: DefaultLanguages


class Error(BaseModel):
    error: str = Field(description="What is wrong, and what to do.")


_REFUSALS = {
    400: "Bad input, or no API key.",
    403: "A wrong API key, or a change that the caller may not make.",
    404: "No such memory, glossary, unit or file. Files and documents expire.",
    408: "The body came too slowly.",
    413: "Past a limit on size.",
    429: "Past the key's rate limit.",
    500: "The text made two workers fail.",
    503: "Too much work, no worker, or no database. See Retry-After.",
}


def refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Error, "description": _REFUSALS[status]} for status in statuses}


def body_of(schema: type[BaseModel], kinds: Sequence[str] = _BODIES) -> dict[str, Any]:
    """Describe for OpenAPI a body that we read ourselves."""
    described = schema.model_json_schema()
    example = {name: got["examples"][0] for name, got in described["properties"].items() if "examples" in got}
    for field in described["properties"].values():
        if field.get("default", "") is None:
            del field["default"]
            field["example"] = ""  # or a form at /docs would send "string". An empty field is not given.
    content = {kind: {"schema": described, "example": example} for kind in kinds}
    return {"requestBody": {"required": True, "content": content}}


def query_of(schema: type[BaseModel]) -> dict[str, Any]:
    """Describe for OpenAPI a query string that we read ourselves."""
    (body,) = body_of(schema, [""])["requestBody"]["content"].values()
    fields = body["schema"]["properties"]
    return {"parameters": [{"name": name, "in": "query", "schema": field} for name, field in fields.items()]}

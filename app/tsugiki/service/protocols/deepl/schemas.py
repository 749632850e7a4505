"""What DeepL's requests hold. An error quotes a field's description."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

from tsugiki.service.protocols.fields import OneFile


def _as_list(value: Any) -> Any:
    """A form cannot tell one item from a list of one."""
    return [value] if isinstance(value, str) else value


def _as_names(value: Any) -> Any:
    """A form joins names with commas."""
    value = _as_list(value)
    if not (isinstance(value, list) and all(isinstance(item, str) for item in value)):
        return value
    return ",".join(value).replace(",", " ").split()


def _as_word(value: Any) -> str:
    """The clients send a choice in either case, and 0 or 1 as a number or a boolean too."""
    return str(int(value) if isinstance(value, bool) else value).lower()


Word = BeforeValidator(_as_word)
Names = Annotated[tuple[str, ...], BeforeValidator(_as_names), Field(description="Send a list of names.")]
Name = Annotated[str | None, Field(description="Send a string.")]


class NoFields(BaseModel):
    pass


class Choices(BaseModel):
    """How to translate, be it a text or a document."""

    target_lang: str = Field(description="Choose from: EN-US, EN-GB, JA.")
    source_lang: str | None = Field(None, description="Choose from: EN, JA, ZH, or leave it out.")
    formality: Annotated[Literal["default", "more", "less", "prefer_more", "prefer_less"], Word] = Field(
        "default", description="Choose from: default, more, less, prefer_more, prefer_less."
    )
    model_type: Annotated[
        Literal["quality_optimized", "prefer_quality_optimized", "latency_optimized"] | None, Word
    ] = Field(
        None, description="Choose from: quality_optimized, prefer_quality_optimized, latency_optimized."
    )
    glossary_id: Name = None
    glossary_ids: Names = Field((), max_length=5, description="Send a list of up to five ids.")
    translation_memory_id: Name = None
    # These are our own. The clients pass such fields on as "extra" parameters.
    model: Name = None
    backend: Name = None
    quality: Name = None
    # To ignore one of these would give another translation than was asked for, so they are refused.
    style_id: Any = None
    custom_instructions: Any = None
    translation_memory_threshold: Any = None


class TranslateRequest(Choices):
    text: Annotated[list[str], BeforeValidator(_as_list)] = Field(
        min_length=1, fail_fast=True, description="Send a list of strings."
    )
    split_sentences: Annotated[Literal["0", "1", "nonewlines"] | None, Word] = Field(
        None, description="Choose from: 0, 1, nonewlines."
    )
    tag_handling: Annotated[Literal["xml", "html"] | None, Word] = Field(
        None, description="Choose from: xml, html."
    )
    tag_handling_version: Literal["v1", "v2"] | None = Field(None, description="Choose from: v1, v2.")
    outline_detection: bool = Field(True, description="Send true or false.")
    ignore_tags: Names = ()
    splitting_tags: Names = ()
    non_splitting_tags: Names = ()


class DocumentRequest(Choices):
    file: OneFile
    filename: Name = None
    output_format: Name = None


class DocumentKey(BaseModel):
    document_key: str = Field(description="Send the key that came with the document's id.")


class LanguagesRequest(BaseModel):
    type: Literal["source", "target"] = Field("source", description="Choose from: source, target.")
    resource: str = Field("translate_text", description="Choose from: translate_text, glossary.")


class Pair(BaseModel):
    source_lang: str = Field(description="Choose from: en, ja, zh.")
    target_lang: str = Field(description="Choose from: en, ja.")


class Dictionary(Pair):
    entries: str = Field(description="Send a string with a term and its translation on each line.")
    entries_format: Annotated[Literal["tsv", "csv"], Word] = Field(
        "tsv", description="Choose from: tsv, csv."
    )


_TITLE = "Send a string of up to 1,024 characters."


class Title(BaseModel):
    name: str = Field(max_length=1024, description=_TITLE)


class OneDictionary(Title, Dictionary):
    pass


class GlossaryChanges(BaseModel):
    name: str | None = Field(None, max_length=1024, description=_TITLE)
    dictionaries: list[Dictionary] = Field(
        [], description="Send a list, each with source_lang, target_lang, entries and entries_format."
    )

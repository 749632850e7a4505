"""A manifest's systems: its ways to translate. Each backend's entry has a type of its own."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, model_validator

MOST_KINDS = 8

BackendName = Literal["t2s", "pbmt", "neural"]
# The last two are for comparisons: the rules without their refinements, and the classifier without the rules.
Preorder = Literal["head-final", "learned", "none", "head-final-plain", "learned-alone"]
Shape = Literal["head", "left", "right", "none", "dependency"]
SourceFactor = Literal["surface", "lemma", "pos"]
Kind = Annotated[str, Field(pattern=r"^[a-z][a-z0-9]{0,19}$")]  # of text, such as `manual`
Part = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]*$")]  # a file of arrays, without its extension


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid")


class TableEntry(_Section):
    name: str
    part: Part
    factor: SourceFactor = "surface"
    backoff: bool = False
    kinds_part: Part | None = None  # how each kind of text likes each rule


class SearchLimits(_Section):
    beam: int = Field(ge=1, le=10_000)
    pops: int = Field(default=0, ge=0, le=100_000)
    margin: float = Field(gt=0)
    context_gain: float = Field(default=0, ge=0)
    # With a phrase's length, it must fit a 64-bit coverage mask.
    distortion: int = Field(default=0, ge=0, le=50)


class StatisticalSystem(_Section):
    """Tables of rules, how hard to search them, and the weights of their features."""

    # Stored models may give each system the other statistical backend's fields too, which mean nothing to it.
    _FOREIGN_FIELDS: ClassVar[tuple[str, ...]] = ()

    tables: list[TableEntry] = Field(min_length=1)
    limits: SearchLimits
    weights: dict[str, FiniteFloat]
    dev_scores: dict[str, float] = {}

    @model_validator(mode="before")
    @classmethod
    def _own_fields(cls, fields: Any) -> Any:
        return {name: value for name, value in fields.items() if name not in cls._FOREIGN_FIELDS}


class TreeSystem(StatisticalSystem):
    _FOREIGN_FIELDS = ("preorder", "preorder_part")
    preorder: ClassVar[None] = None  # its rules do the reordering
    preorder_part: ClassVar[None] = None

    backend: Literal["t2s"] = "t2s"
    shape: Shape = "head"
    forest_size: float = Field(
        default=0, ge=0, le=10
    )  # rival parses for each word; 0 for the best tree alone


class PhraseSystem(StatisticalSystem):
    _FOREIGN_FIELDS = ("shape", "forest_size")

    backend: Literal["pbmt"] = "pbmt"
    preorder: Preorder | None = None
    preorder_part: Part | None = None


System = Annotated[TreeSystem | PhraseSystem, Field(discriminator="backend")]


class NeuralSystem(_Section):
    """A network, and the weights by which its opinion counts beside the statistical systems'."""

    preorder: ClassVar[None] = None

    backend: Literal["neural"] = "neural"
    files: list[str]  # in its part: CTranslate2's, and a SentencePiece model for each language
    beam: int = Field(default=4, ge=1, le=32)
    published: bool = False  # whether it was imported, and so reads raw text
    before: list[str] = []  # the pieces that a published network expects around a source
    after: list[str] = []
    weights: dict[str, FiniteFloat]
    dev_scores: dict[str, float] = {}

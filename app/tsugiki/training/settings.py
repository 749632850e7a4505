"""Every training setting, with its default and its meaning."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from tsugiki.errors import InputError
from tsugiki.model.systems import BackendName, Preorder, Shape

Item = TypeVar("Item")
Listed = Annotated[
    tuple[Item, ...],
    AfterValidator(
        lambda items: items if items and isinstance(items[0], int) else tuple(dict.fromkeys(items))
    ),
    BeforeValidator(
        lambda value: [part.strip() for part in value.split(",")] if isinstance(value, str) else value
    ),
]
TargetFactor = Literal["surface", "lemma", "pos", "class", "pair"]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    seed: int = Field(default=1, ge=0, lt=2**31, description="Seeds every random choice.")
    backends: Listed[BackendName] = Field(
        default=("t2s", "pbmt"), min_length=1, description="The backends to train."
    )
    preorder: Listed[Preorder] = Field(
        default=(), description="Orders to train pbmt on; by default, the language's best."
    )
    max_words: int = Field(default=80, ge=2, le=160, description="Pairs with a longer side are left out.")
    held_out: int = Field(
        default=1000, ge=0, description="Without --dev, the most pairs to hold out (up to a tenth)."
    )

    empty_categories: bool = Field(
        default=True, description="Whether to restore dropped Japanese subjects and objects."
    )
    endings_apart: bool = Field(
        default=False, description="Whether Japanese stems and endings are separate words."
    )

    alignment_iterations: int = Field(
        default=4, ge=1, description="EM rounds of each of the two alignment models."
    )
    alignment_threshold: float = Field(
        default=0.3, gt=0, lt=1, description="How likely a link between two words must be to be kept."
    )
    align_on: Listed[Literal["surface", "lemma"]] = Field(
        default=("lemma", "surface"),
        min_length=1,
        max_length=2,
        description="Whether the aligner compares words, their lemmas or both.",
    )
    realign: bool = Field(
        default=True, description="Whether to align again, with the source in a learned order."
    )

    combine: Listed[Literal["backoff", "either", "both"]] = Field(
        default=(),
        description="How further source factors are used; by default lemma backoff, pos either, class both.",
    )
    source_factors: Listed[Literal["surface", "lemma", "pos", "class"]] = Field(
        default=("surface", "lemma"), min_length=1, description="What rules are looked up by."
    )
    target_factors: Listed[TargetFactor] = Field(
        default=("surface", "class", "pair"), min_length=1, description="What language models see."
    )
    lm_order: int = Field(default=5, ge=2, le=9, description="The order of word and lemma LMs.")
    tag_lm_order: int = Field(default=7, ge=2, le=9, description="The order of tag and class LMs.")
    lm_min_counts: Listed[int] = Field(
        default=(1,),
        min_length=1,
        description="The times that a bigram, a trigram and so on must be seen to be kept.",
    )
    tag_lm_min_counts: Listed[int] = Field(
        default=(1, 1, 2), min_length=1, description="The same for tag and class LMs."
    )
    text_lm_min_counts: Listed[int] = Field(
        default=(1, 2), min_length=1, description="The same for the LM of --lm-text."
    )
    lm_ngrams: int = Field(
        default=10_000_000, ge=1, description="N-grams kept in a word LM: those that it would miss most."
    )
    tag_lm_ngrams: int = Field(default=5_000_000, ge=1, description="The same for tag and class LMs.")
    kind_lm_ngrams: int = Field(
        default=2_000_000, ge=1, description="The same for the LM of each kind of text."
    )
    classes: int = Field(default=128, ge=2, le=1000, description="How many word classes to induce.")

    binarization: Shape = Field(default="head", description="The shape of t2s trees.")
    forest_size: float = Field(
        default=0.5, ge=0, le=10, description="Rival parses for each word; 0 for one tree."
    )
    composed_rules: int = Field(
        default=6, ge=1, le=8, description="Minimal rules that may form one t2s rule."
    )
    nonterminals: int = Field(default=2, ge=1, le=3, description="Variables in a t2s rule.")
    attachment: Literal["top", "exhaustive"] = Field(
        default="top", description="Where unaligned target words go."
    )
    whole_phrases: int = Field(
        default=7, ge=0, le=12, description="Constituents of up to this many words are rules too."
    )
    phrase_words: int = Field(default=7, ge=1, le=12, description="The longest source side of a phrase pair.")
    table_limit: int = Field(default=20, ge=1, le=200, description="Translations kept for each source side.")
    rare_rule_size: int = Field(
        default=6, ge=1, description="A rule seen once is kept only up to this source length."
    )
    max_rules: int = Field(
        default=5_000_000,
        ge=1,
        description="Rules kept in a table: those that shorter rules would replace worst.",
    )
    cost_step: float = Field(
        default=0.1,
        ge=0.1,
        le=2,
        description="The step, in nats, that rules' scores are rounded to. Larger steps pack smaller.",
    )
    favoured_pairs: int = Field(
        default=0, ge=0, description="How many of the first pairs are of the kind that matters most."
    )
    favour: int = Field(
        default=4,
        ge=1,
        le=100,
        description="The weight of those pairs, and of a dictionary's entries.",
    )

    network: bool | None = Field(
        default=None,
        description="Whether quality=best gets a network; by default from 5,000 pairs, or the base's.",
    )
    network_width: int = Field(default=128, ge=8, le=1024, description="The size of its embeddings.")
    network_vocabulary: int = Field(
        default=30_000, ge=1, description="The most words that it knows of a language."
    )
    network_passes: float = Field(default=3, gt=0, le=1000, description="Times that it reads the corpus.")
    network_words: int = Field(
        default=12_000_000, ge=1, description="The most target words that it reads in all."
    )

    neural_width: int = Field(
        default=256, ge=16, le=1024, multiple_of=16, description="The size of the neural backend's layers."
    )
    neural_layers: Listed[Annotated[int, Field(ge=1, le=24)]] = Field(
        default=(6, 2),
        min_length=2,
        max_length=2,
        description="How many layers its encoder and its decoder have.",
    )
    neural_vocabulary: int = Field(
        default=8192, ge=1000, le=65_000, description="The most pieces of words that it knows of a language."
    )
    neural_passes: float = Field(default=8, gt=0, le=10_000, description="Times that it reads the corpus.")
    neural_batch: int = Field(
        default=4000, ge=50, description="Target pieces that it learns from in each step."
    )
    neural_rate: float | None = Field(
        default=None,
        gt=0,
        le=0.1,
        description="Its learning rate; by default 0.003, or 0.0005 from a trained one.",
    )
    neural_dropout: float = Field(
        default=0,
        ge=0,
        le=0.5,
        description="The share of its units left out in each step. It helps on a small corpus.",
    )
    neural_start: str | None = Field(
        default=None, description="A model whose network is trained further; by default the base's, if any."
    )
    neural_beam: int = Field(default=4, ge=1, le=32, description="Translations that it keeps at each step.")

    tuner: Literal["risk", "mert", "none"] = Field(default="risk", description="How the weights are fitted.")
    tune_on: Literal["bleu", "ribes", "both"] = Field(default="bleu", description="What tuning maximises.")
    tuning_rounds: int = Field(default=4, ge=1, description="Times that the dev set is decoded.")
    tuning_list: int = Field(
        default=50, ge=2, le=1000, description="Translations listed for each dev sentence."
    )

    beam: int | None = Field(
        default=None,
        ge=1,
        le=10_000,
        description="Hypotheses that pbmt keeps at each step; by default 12, or 24 from Japanese.",
    )
    t2s_beam: int = Field(default=20, ge=1, le=10_000, description="Hypotheses that t2s keeps at each node.")
    pop_limit: int = Field(
        default=150, ge=0, le=100_000, description="Rule applications tried at each t2s node."
    )
    margin: float = Field(
        default=9.0, gt=0, description="Hypotheses this many nats behind the best are dropped."
    )
    context_gain: float = Field(
        default=1.0,
        ge=0,
        description="How far below the beam, in nats, a phrase may start and still be tried by pbmt.",
    )
    distortion_limit: int | None = Field(
        default=None,
        ge=0,
        le=50,
        description="The most words that pbmt may jump over; by default 6, 10 from Japanese, 12 unordered.",
    )

    exact_matches: bool | None = Field(
        default=None,
        description="Whether to store the pairs and answer from them; by default only with --base.",
    )
    compression: Literal["deflate", "lzma"] = Field(
        default="deflate", description="lzma is smaller, and slower to write."
    )
    credits: tuple[str, ...] = Field(default=(), description="Lines about the data, for the model card.")
    notes: tuple[str, ...] = Field(
        default=(), description="Lines about known weaknesses, for the model card."
    )


def read_settings(values: Mapping[str, Any]) -> Settings:
    """Return the defaults, changed by `values`."""
    try:
        return Settings(**values)
    except ValidationError as error:
        problem = error.errors()[0]
        name = problem["loc"][0]
        if problem["type"] == "extra_forbidden":
            raise InputError(
                f"There is no setting '{name}'. Choose from {', '.join(Settings.model_fields)}."
            ) from None
        raise InputError(f"The setting {name} cannot be {problem['input']!r}. {problem['msg']}.") from None

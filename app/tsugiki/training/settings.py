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

    seed: int = Field(
        default=1,
        ge=0,
        lt=2**31,
        description="The seed of every random choice. The same input and seed give the same model.",
    )
    backends: Listed[BackendName] = Field(
        default=("t2s", "pbmt"), min_length=1, description="The backends to train."
    )
    preorder: Listed[Preorder] = Field(
        default=(),
        description="The word orders to train pbmt on, each of which makes one system. By default these are "
        "head-final and learned, or only learned from Japanese.",
    )
    max_words: int = Field(
        default=80, ge=2, le=160, description="A pair is left out if either side has more words than this."
    )
    held_out: int = Field(
        default=1000,
        ge=0,
        description="Without --dev, the most pairs to set aside for tuning. No more than a tenth are taken.",
    )

    empty_categories: bool = Field(
        default=True, description="Whether to restore dropped Japanese subjects and objects."
    )
    endings_apart: bool = Field(
        default=False, description="Whether Japanese stems and endings are separate words."
    )

    alignment_iterations: int = Field(
        default=4, ge=1, description="How many rounds each of the two word-alignment models is trained for."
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
        default=True,
        description="Whether to align a second time, with the source rearranged into the target's order.",
    )

    combine: Listed[Literal["backoff", "either", "both"]] = Field(
        default=(),
        description="How the source factors after the first are used. By default lemma is used as backoff, "
        "pos as either, and class as both.",
    )
    source_factors: Listed[Literal["surface", "lemma", "pos", "class"]] = Field(
        default=("surface", "lemma"),
        min_length=1,
        description="The views of a source word by which rules are looked up.",
    )
    target_factors: Listed[TargetFactor] = Field(
        default=("surface", "class"),
        min_length=1,
        description="The views of a target word that get a language model (LM) each. More are slower.",
    )
    lm_order: int = Field(
        default=5, ge=2, le=9, description="How many words in a row the LMs of words and lemmas look at."
    )
    tag_lm_order: int = Field(
        default=7, ge=2, le=9, description="How many words in a row the LMs of tags and classes look at."
    )
    lm_min_counts: Listed[int] = Field(
        default=(1,),
        min_length=1,
        description="How often a run of two words, of three, and so on must be seen for an LM to keep it. "
        "The last number serves for all longer runs.",
    )
    tag_lm_min_counts: Listed[int] = Field(
        default=(1, 1, 2),
        min_length=1,
        description="The same as lm_min_counts, for the LMs of tags and classes.",
    )
    text_lm_min_counts: Listed[int] = Field(
        default=(1, 2),
        min_length=1,
        description="The same as lm_min_counts, for the LM that is made from --lm-text.",
    )
    lm_ngrams: int = Field(
        default=10_000_000,
        ge=1,
        description="The most runs of words that an LM keeps. The least useful are dropped first.",
    )
    tag_lm_ngrams: int = Field(
        default=5_000_000, ge=1, description="The same as lm_ngrams, for the LMs of tags and classes."
    )
    kind_lm_ngrams: int = Field(
        default=2_000_000, ge=1, description="The same for the LM of each kind of text."
    )
    classes: int = Field(
        default=128,
        ge=2,
        le=1000,
        description="How many groups of similar words to form for the factor class.",
    )

    binarization: Shape = Field(
        default="head", description="How t2s splits a phrase with many children into smaller nodes."
    )
    forest_size: float = Field(
        default=0.5,
        ge=0,
        le=10,
        description="How many rival parses t2s considers for each word of a sentence. With 0, it trusts the "
        "best parse.",
    )
    composed_rules: int = Field(
        default=6,
        ge=1,
        le=8,
        description="How many of the smallest t2s rules may be joined into one. Larger rules remember more "
        "context, and make a larger table.",
    )
    nonterminals: int = Field(
        default=2, ge=1, le=3, description="The most gaps that a t2s rule may have for other rules to fill."
    )
    attachment: Literal["top", "exhaustive"] = Field(
        default="top",
        description="Which t2s rule gets a target word that translates no source word: the highest that can "
        "take it, or each of them in turn.",
    )
    whole_phrases: int = Field(
        default=7,
        ge=0,
        le=12,
        description="A phrase of the tree with up to this many words is also kept whole, as a t2s rule with "
        "no gaps.",
    )
    phrase_words: int = Field(
        default=7, ge=1, le=12, description="The most source words that one pbmt phrase may have."
    )
    table_limit: int = Field(
        default=20,
        ge=1,
        le=200,
        description="The most translations that are kept for one source phrase or pattern.",
    )
    rare_rule_size: int = Field(
        default=6,
        ge=1,
        description="A rule that was seen only once is dropped if its source side is longer than this.",
    )
    max_rules: int = Field(
        default=5_000_000,
        ge=1,
        description="The most rules that a table keeps. Those that shorter rules can stand in for are "
        "dropped first.",
    )
    cost_step: float = Field(
        default=0.1,
        ge=0.1,
        le=2,
        description="Rules' log probabilities are rounded to multiples of this. A larger step makes the "
        "model's files smaller.",
    )
    favoured_pairs: int = Field(
        default=0,
        ge=0,
        description="How many pairs at the start of the corpus get the weight that favour gives.",
    )
    favour: int = Field(
        default=4,
        ge=1,
        le=100,
        description="How many times each favoured pair, and each entry of a dictionary, is counted.",
    )

    network: bool | None = Field(
        default=None,
        description="Whether to train the small network that rescores translations. By default it is "
        "trained from 5,000 pairs on; with --base, the base's is kept.",
    )
    network_width: int = Field(
        default=128,
        ge=8,
        le=1024,
        description="How many numbers the rescoring network uses to represent a word.",
    )
    network_vocabulary: int = Field(
        default=30_000,
        ge=1,
        description="The most words of each language that the rescoring network tells apart.",
    )
    network_passes: float = Field(
        default=3, gt=0, le=1000, description="How many times the rescoring network reads the corpus."
    )
    network_words: int = Field(
        default=12_000_000,
        ge=1,
        description="The most target words that the rescoring network reads in all, which bounds its "
        "training time.",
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
        default=8192, ge=1000, le=32_000, description="The most pieces of words that it knows of a language."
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

    dropped_word_cost: float = Field(
        default=1,
        ge=0,
        le=10,
        description="What a rule pays for each content word that it leaves out. Tuning does not change it, "
        "since BLEU hardly notices such a loss.",
    )
    tuner: Literal["risk", "mert", "none"] = Field(
        default="risk",
        description="How the features' weights are fitted to the dev set: by minimum risk, by minimum error "
        "rate training, or not at all.",
    )
    tune_on: Literal["bleu", "ribes", "both"] = Field(
        default="bleu", description="The score that tuning tries to raise."
    )
    tuning_rounds: int = Field(
        default=4,
        ge=1,
        description="How many times tuning translates the dev set and fits the weights again.",
    )
    tuning_list: int = Field(
        default=50,
        ge=2,
        le=1000,
        description="How many translations of each dev sentence tuning compares in a round.",
    )

    beam: int | None = Field(
        default=None,
        ge=1,
        le=10_000,
        description="How many partial translations pbmt keeps at each step. More is slower, and misses "
        "less. The default is 12, or 24 from Japanese.",
    )
    t2s_beam: int = Field(
        default=20,
        ge=1,
        le=10_000,
        description="How many partial translations t2s keeps at each node of the tree.",
    )
    pop_limit: int = Field(
        default=150,
        ge=0,
        le=100_000,
        description="How many combinations of a rule and its parts t2s tries at each node.",
    )
    margin: float = Field(
        default=9.0,
        gt=0,
        description="A partial translation is dropped if it is this far behind the best, in natural log "
        "probability. A larger margin is slower, and misses less.",
    )
    context_gain: float = Field(
        default=1.0,
        ge=0,
        description="pbmt skips a phrase that looks too weak to be kept, before it has scored it after the "
        "preceding words. This is how much those words are assumed to help at most, in natural "
        "log probability. A larger value skips fewer phrases.",
    )
    distortion_limit: int | None = Field(
        default=None,
        ge=0,
        le=50,
        description="The most source words that pbmt may jump over between phrases. The default is 6, or 10 "
        "from Japanese, or 12 with no preordering.",
    )

    exact_matches: bool | None = Field(
        default=None,
        description="Whether to store the corpus in the model, so that a sentence in it comes back as it "
        "was translated there. By default this is done only with --base.",
    )
    compression: Literal["deflate", "lzma"] = Field(
        default="deflate",
        description="How the model's files are packed. lzma makes them smaller, and is slower to write.",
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

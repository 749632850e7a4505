"""Which systems a model gets, and what each is before tuning."""

from collections.abc import Sequence
from typing import cast

from tsugiki.analysis.preorder.head_final import HEAD_FINAL_RULES
from tsugiki.backends.search.features import (
    KIND_FEATURES,
    KIND_LM,
    PHRASE_FEATURES,
    SHARED_FEATURES,
    TABLE_FEATURES,
    TREE_FEATURES,
)
from tsugiki.backends.search.kinds import in_kind
from tsugiki.errors import InputError
from tsugiki.model.manifest import Manifest, Source, Target
from tsugiki.model.systems import (
    MOST_KINDS,
    PhraseSystem,
    Preorder,
    SearchLimits,
    SourceFactor,
    System,
    TableEntry,
    TreeSystem,
)
from tsugiki.training.rules.pruning import Pruning
from tsugiki.training.rules.tables import PhraseShape, TablePlan, TreeShape
from tsugiki.training.settings import Settings

TEXT_LM = "text"

# How each further source factor can be combined with the first. Its default comes first.
_USES = {
    "surface": ("either",),
    "lemma": ("backoff", "either", "both"),
    "pos": ("either", "both"),
    "class": ("both",),
}

_STARTING_WEIGHTS = {
    "words": 2.2,
    "unknown": -4.0,
    "glue_straight": -2.0,
    "glue_inverted": -2.0,
    "parse": 0.7,
    "distortion": 0.2,
    "direct": 1.4,
    "inverse": 1.4,
    "lexical_direct": 0.2,
    "lexical_inverse": 0.9,
    "rarity": 0.0,
    "polarity": 4.0,
    "factor_direct": 0.0,
    "factor_inverse": 0.0,
    "rules": -0.3,
    "kind_sense": 1.0,
    "kind_foreign": 0.5,
}
# These also get a weight within each kind of text, as every LM does.
_VARYING_BY_KIND = ("words", "distortion", "direct", "inverse", "invented", "rules", *KIND_FEATURES)
# A beam and a distortion limit. Preordering leaves more to do into English than into Japanese.
_USUAL_PHRASE_SEARCH, _PHRASE_SEARCH = (12, 6), {"ja": (24, 10)}
_UNORDERED_DISTORTION = 12
_OTHER_STARTING_WEIGHT = 0.5
_LM_WEIGHT = 2.5  # shared among the LMs
_WORD_BONUS_FOR_EACH_LM = 0.3
# BLEU hardly notices a lost word or negation, and tuning would trade them away. Readers notice.
_UNTUNED = ("unknown", "_dropped", "_polarity")


def is_tuned(feature: str) -> bool:
    return not feature.endswith(_UNTUNED)


def _preorders(settings: Settings, language: str) -> tuple[Preorder, ...]:
    has_rules = language in HEAD_FINAL_RULES
    if {"head-final", "head-final-plain"} & set(settings.preorder) and not has_rules:
        raise InputError(f"There are no head-final rules for '{language}'. Set preorder to learned or none.")
    return settings.preorder or (("head-final", "learned") if has_rules else ("learned",))


def _factors_used(settings: Settings, use: str) -> tuple[str, ...]:
    """Return the further source factors that are to be combined with the first in this way."""
    first, *others = settings.source_factors
    if first == "class":
        raise InputError("A table cannot be keyed by class alone. Put surface first in source_factors.")
    for factor in others:
        if settings.combine and not set(settings.combine) & set(_USES[factor]):
            raise InputError(
                f"For the source factor {factor}, combine must have {' or '.join(_USES[factor])}."
            )
    return tuple(
        factor for factor in others if use in _USES[factor] and use in (settings.combine or _USES[factor][:1])
    )


def _table_entries(system: str, settings: Settings, kinds: Sequence[str]) -> list[TableEntry]:
    keys = [settings.source_factors[0], *_factors_used(settings, "either")]
    entries = [TableEntry(name=key, part=f"{system}-{key}", factor=cast(SourceFactor, key)) for key in keys]
    if kinds:
        entries[0].kinds_part = f"{entries[0].part}-kinds"
    if _factors_used(settings, "backoff"):
        entries.append(TableEntry(name="backoff", part="backoff", factor="lemma", backoff=True))
    return entries


def _starting_weights(
    own: tuple[str, ...],
    tables: list[TableEntry],
    models: list[str],
    kinds: Sequence[str],
    settings: Settings,
) -> dict[str, float]:
    sorts = {name: name for name in (*SHARED_FEATURES, *own, *(KIND_FEATURES if kinds else ()))}
    for table in tables:
        scored_twice = table is tables[0] and _factors_used(settings, "both")
        used = [feature for feature in TABLE_FEATURES if scored_twice or not feature.startswith("factor_")]
        sorts |= {f"{table.name}_{feature}": feature for feature in used}
    starting = _STARTING_WEIGHTS | {"dropped": settings.dropped_word_cost}
    weights = {name: starting.get(sort, _OTHER_STARTING_WEIGHT) for name, sort in sorts.items()}
    weights["words"] += _WORD_BONUS_FOR_EACH_LM * (len(models) - 1)
    shares = dict.fromkeys(models, 1) | {models[0]: 3} | ({models[0]: 2, KIND_LM: 2} if kinds else {})
    weights |= {
        f"lm_{name}": round(_LM_WEIGHT * share / sum(shares.values()), 3) for name, share in shares.items()
    }
    varying = [
        name
        for name in weights
        if name.startswith("lm_") or name.removeprefix(f"{tables[0].name}_") in _VARYING_BY_KIND
    ]
    return weights | {in_kind(kind, name): 0.0 for kind in kinds for name in varying}


def plan_model(
    settings: Settings, source: str, target: str, has_lm_text: bool, kinds: Sequence[str]
) -> Manifest:
    if len(kinds) > MOST_KINDS:
        raise InputError(
            f"The corpora have {len(kinds)} kinds, and a model can tell {MOST_KINDS} apart. Join some."
        )
    if settings.backends == ("neural",):
        raise InputError(
            "The neural backend needs t2s or pbmt beside it, to take over where it fails a check."
        )
    models = [*settings.target_factors, *([TEXT_LM] if has_lm_text else [])]
    systems: dict[str, System] = {}
    if "t2s" in settings.backends:
        tables = _table_entries("t2s", settings, kinds)
        systems["t2s"] = TreeSystem(
            shape=settings.binarization,
            forest_size=settings.forest_size,
            tables=tables,
            limits=SearchLimits(beam=settings.t2s_beam, pops=settings.pop_limit, margin=settings.margin),
            weights=_starting_weights(TREE_FEATURES, tables, models, kinds, settings),
        )
    for preorder in _preorders(settings, source) if "pbmt" in settings.backends else ():
        tables = _table_entries(f"pbmt-{preorder}", settings, kinds)
        beam, distortion = _PHRASE_SEARCH.get(source, _USUAL_PHRASE_SEARCH)
        distortion = _UNORDERED_DISTORTION if preorder == "none" else distortion
        systems[f"pbmt-{preorder}"] = PhraseSystem(
            preorder=preorder,
            preorder_part=f"preorder-{preorder}" if preorder.startswith("learned") else None,
            tables=tables,
            limits=SearchLimits(
                beam=settings.beam or beam,
                margin=settings.margin,
                context_gain=settings.context_gain,
                distortion=distortion if settings.distortion_limit is None else settings.distortion_limit,
            ),
            weights=_starting_weights(PHRASE_FEATURES, tables, models, kinds, settings),
        )
    return Manifest(
        source=cast(Source, source),
        target=cast(Target, target),
        empty_categories=settings.empty_categories and source == "ja",
        endings_apart=settings.endings_apart,
        language_models={name: f"lm-{name}" for name in models},
        kinds={kind: f"lm-kind-{kind}" for kind in kinds},
        systems=systems,
    )


def plan_table(system: System, table: TableEntry, settings: Settings, kinds: list[str]) -> TablePlan:
    pruning = Pruning(settings.table_limit, settings.rare_rule_size, settings.max_rules, settings.cost_step)
    if table.backoff:
        return TablePlan(
            None,
            table.factor,
            (),
            pruning._replace(table_limit=3, max_rules=settings.max_rules // 8 + 1),
            [],
        )
    rules: PhraseShape | TreeShape = PhraseShape(settings.phrase_words)
    if isinstance(system, TreeSystem):
        exhaustive = settings.attachment == "exhaustive"
        rules = TreeShape(
            system.shape, settings.composed_rules, settings.nonterminals, exhaustive, settings.whole_phrases
        )
    also = _factors_used(settings, "both") if f"{table.name}_factor_direct" in system.weights else ()
    return TablePlan(rules, table.factor, also, pruning, kinds if table.kinds_part else [])

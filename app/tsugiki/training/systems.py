"""Which systems a model gets, and what each is before tuning."""

from tsugiki.errors import InputError
from tsugiki.model.manifest import Preorder, SearchLimits, System, TableEntry
from tsugiki.preorder.head_final import HEAD_FINAL_RULES
from tsugiki.search.features import PHRASE_FEATURES, RULE_FEATURES, SHARED_FEATURES, TREE_FEATURES
from tsugiki.training.scoring import Pruning
from tsugiki.training.settings import Settings
from tsugiki.training.tables import PhraseShape, TablePlan, TreeShape

_STARTING_WEIGHTS = {
    "words": 0.5,
    "rules": 0.0,
    "unknown": -1.0,
    "glue_straight": -0.6,
    "glue_inverted": -1.0,
    "parse": 0.3,
    "distortion": 0.05,
    "lm_surface": 0.4,
    "direct": 0.2,
    "inverse": 0.12,
    "lexical_direct": 0.08,
    "lexical_inverse": 0.08,
    "rarity": 0.0,
    "dropped": 0.3,
    "invented": 0.2,
    "polarity": 0.5,
}
_OTHER_STARTING_WEIGHT = 0.12


def preorders(settings: Settings, language: str) -> tuple[Preorder, ...]:
    has_rules = language in HEAD_FINAL_RULES
    if {"head-final", "head-final-plain"} & set(settings.preorder) and not has_rules:
        raise InputError(f"There are no head-final rules for '{language}'. Set preorder to learned or none.")
    return settings.preorder or (("head-final", "learned") if has_rules else ("learned",))


def _table_entries(name: str, settings: Settings) -> list[TableEntry]:
    entries = [TableEntry(name="surface", part=f"{name}-surface")]
    if "lemma" in settings.source_factors:
        entries.append(TableEntry(name="lemma", part="words-lemma", factor="lemma", backoff=True))
    return entries


def _starting_weights(own: tuple[str, ...], tables: list[TableEntry], settings: Settings) -> dict[str, float]:
    names = {
        name: name
        for name in (*SHARED_FEATURES, *own, *(f"lm_{factor}" for factor in settings.target_factors))
    }
    names |= {f"{table.name}_{feature}": feature for table in tables for feature in RULE_FEATURES}
    return {name: _STARTING_WEIGHTS.get(kind, _OTHER_STARTING_WEIGHT) for name, kind in names.items()}


def plan_systems(settings: Settings, language: str) -> dict[str, System]:
    systems = {}
    if "t2s" in settings.backends:
        tables = _table_entries("t2s", settings)
        systems["t2s"] = System(
            backend="t2s",
            shape=settings.binarization,
            tables=tables,
            limits=SearchLimits(beam=settings.beam, pops=settings.pop_limit, margin=settings.margin),
            weights=_starting_weights(TREE_FEATURES, tables, settings),
        )
    for preorder in preorders(settings, language) if "pbmt" in settings.backends else ():
        tables = _table_entries(f"pbmt-{preorder}", settings)
        distortion = settings.distortion_limit
        systems[f"pbmt-{preorder}"] = System(
            backend="pbmt",
            preorder=preorder,
            preorder_part=f"preorder-{preorder}" if preorder.startswith("learned") else None,
            tables=tables,
            limits=SearchLimits(
                beam=settings.beam,
                margin=settings.margin,
                context_gain=settings.context_gain,
                distortion=distortion if distortion is not None else 12 if preorder == "none" else 6,
            ),
            weights=_starting_weights(PHRASE_FEATURES, tables, settings),
        )
    return systems


def plan_table(system: System, table: TableEntry, settings: Settings, language: str) -> TablePlan:
    pruning = Pruning(settings.table_limit, settings.rare_rule_size, settings.min_rule_count)
    if table.backoff:
        return TablePlan(None, table.factor, pruning)
    if system.backend == "pbmt":
        return TablePlan(PhraseShape(settings.phrase_words), table.factor, pruning)
    shape = TreeShape(
        language,
        system.shape,
        settings.composed_rules,
        settings.nonterminals,
        settings.attachment == "exhaustive",
        settings.whole_phrases,
    )
    return TablePlan(shape, table.factor, pruning)

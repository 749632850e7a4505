"""Which systems a model gets, and what each is before tuning."""

from tsugiki.errors import InputError
from tsugiki.model.manifest import Manifest, Preorder, SearchLimits, System, TableEntry
from tsugiki.preorder.head_final import HEAD_FINAL_RULES
from tsugiki.search.features import PHRASE_FEATURES, SHARED_FEATURES, TABLE_FEATURES, TREE_FEATURES
from tsugiki.training.scoring import Pruning
from tsugiki.training.settings import Settings
from tsugiki.training.tables import PhraseShape, TablePlan, TreeShape

TEXT_LM = "text"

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
    "dropped": 1.0,
    "polarity": 4.0,
    "lemma_direct": 0.0,
    "lemma_inverse": 0.0,
    "rules": -0.3,
}
_OTHER_STARTING_WEIGHT = 0.5
_LM_WEIGHT = 2.5  # shared among the LMs, the first of which counts three times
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


def _table_entries(system: str, settings: Settings) -> list[TableEntry]:
    first, *others = settings.source_factors
    factors = [first, *(others if "either" in settings.combine else ())]
    entries = [TableEntry(name=factor, part=f"{system}-{factor}", factor=factor) for factor in factors]
    if "lemma" in settings.source_factors and "backoff" in settings.combine:
        entries.append(TableEntry(name="backoff", part="backoff", factor="lemma", backoff=True))
    return entries


def _scored_by_lemmas(table: TableEntry, settings: Settings) -> bool:
    return table.factor == "surface" and "lemma" in settings.source_factors and "both" in settings.combine


def _starting_weights(
    own: tuple[str, ...], tables: list[TableEntry], models: list[str], settings: Settings
) -> dict[str, float]:
    kinds = {name: name for name in (*SHARED_FEATURES, *own)}
    for table in tables:
        used = [f for f in TABLE_FEATURES if not f.startswith("lemma_") or _scored_by_lemmas(table, settings)]
        kinds |= {f"{table.name}_{feature}": feature for feature in used}
    weights = {name: _STARTING_WEIGHTS.get(kind, _OTHER_STARTING_WEIGHT) for name, kind in kinds.items()}
    weights["words"] += _WORD_BONUS_FOR_EACH_LM * (len(models) - 1)
    share = _LM_WEIGHT / (len(models) + 2)
    return weights | {f"lm_{name}": round(share * (3 if name == models[0] else 1), 3) for name in models}


def plan_model(settings: Settings, source: str, target: str, has_lm_text: bool) -> Manifest:
    models = [*settings.target_factors, *([TEXT_LM] if has_lm_text else [])]
    systems = {}
    if "t2s" in settings.backends:
        tables = _table_entries("t2s", settings)
        systems["t2s"] = System(
            backend="t2s",
            shape=settings.binarization,
            forest_size=settings.forest_size,
            tables=tables,
            limits=SearchLimits(beam=settings.t2s_beam, pops=settings.pop_limit, margin=settings.margin),
            weights=_starting_weights(TREE_FEATURES, tables, models, settings),
        )
    for preorder in _preorders(settings, source) if "pbmt" in settings.backends else ():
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
            weights=_starting_weights(PHRASE_FEATURES, tables, models, settings),
        )
    return Manifest(
        source=source,
        target=target,
        empty_categories=settings.empty_categories and source == "ja",
        endings_apart=settings.endings_apart,
        language_models={name: f"lm-{name}" for name in models},
        systems=systems,
    )


def plan_table(system: System, table: TableEntry, settings: Settings, language: str) -> TablePlan:
    pruning = Pruning(settings.table_limit, settings.rare_rule_size, settings.max_rules)
    favour = settings.favoured_pairs, settings.favour
    if table.backoff:
        return TablePlan(
            language,
            None,
            table.factor,
            False,
            pruning._replace(table_limit=3, max_rules=settings.max_rules // 8),
            favour,
        )
    rules: PhraseShape | TreeShape = PhraseShape(settings.phrase_words)
    if system.backend == "t2s":
        exhaustive = settings.attachment == "exhaustive"
        rules = TreeShape(
            system.shape, settings.composed_rules, settings.nonterminals, exhaustive, settings.whole_phrases
        )
    by_lemmas = f"{table.name}_lemma_direct" in system.weights
    return TablePlan(language, rules, table.factor, by_lemmas, pruning, favour)

"""A decoder's derivations as the engine takes them: as words with links, and as explanations."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from tsugiki.backends.backend import Candidate, Numbered
from tsugiki.backends.search.advised import MEMORY
from tsugiki.backends.search.kbest import Derivations
from tsugiki.backends.search.lexicon import open_respeller
from tsugiki.backends.search.reading import Word, read_list, read_words
from tsugiki.backends.search.source import Prepared
from tsugiki.backends.search.tables import (
    COPY_RULE,
    DROP_RULE,
    INVERTED_RULE,
    STRAIGHT_RULE,
    table_of,
    target_side,
)
from tsugiki.core.arrays import NONE, Doubles, Record
from tsugiki.core.vocabulary import COPY, FIRST_WORD, UNKNOWN, VARIABLE, symbol_name
from tsugiki.model.loading import Model
from tsugiki.text.markers import MARKERS
from tsugiki.text.rendering import Link, Rendering

if TYPE_CHECKING:
    from tsugiki.backends.search.statistical import StatisticalBackend

_BUILT_IN_KINDS = {COPY_RULE: "unknown", DROP_RULE: "drop", STRAIGHT_RULE: "glue", INVERTED_RULE: "glue"}


def piece_text(model: Model, prepared: Prepared, piece: Record) -> str:
    """Spell a word, half of a compound, a pseudo-particle or a constituent's label."""
    sentence, entries = prepared.analysed.sentence, model.source_vocabulary.words
    symbol = piece["symbols"][0] if piece["symbols"][0] < len(entries) else UNKNOWN  # or a memory's own
    entry = entries[symbol]
    if not 0 <= piece["token"] < len(sentence):
        return symbol_name(entry)
    word = sentence.words[piece["token"]]
    is_whole = symbol == UNKNOWN or entry in (word, word.lower()) or word in MARKERS
    return word if is_whole else entry


class DerivationList:
    can_invent = False

    def __init__(
        self,
        decoder: "StatisticalBackend",
        prepared: Prepared,
        derivations: Derivations,
        fixed: Mapping[int, Sequence[str] | None],
    ) -> None:
        self._decoder, self._prepared, self._derivations, self._fixed = decoder, prepared, derivations, fixed
        self._sentence, self.backend = prepared.analysed.sentence, decoder.system.backend
        self._target_words = (prepared.advised or decoder.model).target_words

    def __len__(self) -> int:
        return len(self._derivations.scores)

    def scores(self) -> tuple[Sequence[str], Doubles]:
        return self._decoder.features, self._derivations.features

    def behind(self) -> Doubles:
        return (self._derivations.scores - self._derivations.scores[0]) / self._decoder.nat

    def numbered(self) -> Numbered:
        words, links = read_list(self._derivations)
        if self._prepared.advised:
            words.values[words.values >= len(self._decoder.model.target_words)] = UNKNOWN
        return Numbered(self._prepared.tokens, words, links)

    def fluency(self, translations: Sequence[Sequence[str]]) -> Doubles:
        return self._decoder.fluency(self._prepared, translations)

    def knows(self, word: str) -> bool:
        known = self._decoder.model.target_ids
        return word in known or word.lower() in known

    def _stand_ins(self, token: int) -> Sequence[str]:
        """Spell a word that no rule translated."""
        sentence = self._sentence
        word, reading = sentence.words[token], sentence.readings[token] if sentence.readings else ""
        if fixed := self._fixed.get(sentence.starts[token]):
            return fixed
        if word in MARKERS:
            return [word]
        respeller = self._decoder.model.shared(open_respeller)
        return respeller.respell(word, sentence.lemmas[token], reading)

    def _words(self, number: int) -> tuple[list[Word], int]:
        """Return a derivation's words as they are written, and how many source words were unknown."""
        words, unknown = [], 0
        for word in read_words(self._derivations, number, self._target_words, len(self._sentence)):
            if word.copied:
                stand_ins = self._stand_ins(word.tokens[0])
                words += [word._replace(text=text) for text in stand_ins]
                unknown += (
                    stand_ins[0] not in MARKERS and self._sentence.starts[word.tokens[0]] not in self._fixed
                )
            else:
                words.append(word)
        return words, unknown

    def candidate(self, number: int) -> Candidate:
        (words, unknown), starts, ends = self._words(number), self._sentence.starts, self._sentence.ends
        links = [
            Link(starts[token], ends[token], at)
            for at, word in enumerate(words)
            for token in word.tokens
            if starts[token] < ends[token]
        ]
        return Candidate(Rendering([word.text for word in words], links), unknown)

    def explain(self, number: int) -> dict[str, Any]:
        decoder, best, (words, _) = self._decoder, self._derivations.starting_at(number), self._words(number)
        steps, keys = decoder.structure(self._prepared, best)
        kinds, shares = list(decoder.model.manifest.kinds), self._prepared.kind_shares
        idle = decoder.kind_features.of_other_kinds(shares)
        weights = {
            feature: weight for feature, weight in decoder.system.weights.items() if feature not in idle
        }
        explanation: dict[str, Any] = keys | {
            "kind": kinds[self._prepared.kind] if kinds else None,
            "kinds": {
                kind: round(share, 3) for kind, share in zip(kinds, shares.tolist(), strict=False) if share
            },
            "preorder": decoder.system.preorder,
            "alignment": [[token, at] for at, word in enumerate(words) for token in word.tokens],
            "rules": [self._rule(best, step, words) for step in steps],
            "score": round(float(best.scores[0]), 4),
            "features": {
                feature: round(value, 4)
                for feature, value in zip(decoder.features, best.features[0].tolist(), strict=True)
                if feature in weights
            },
            "weights": weights,
        }
        if self._prepared.advised:
            own = float(best.scores[0] - best.features[0] @ decoder.weights)
            explanation["features"][MEMORY] = round(own, 4)
            explanation["weights"] = explanation["weights"] | {MEMORY: 1.0}
        return explanation

    def _rule(self, best: Derivations, number: int, words: list[Word]) -> dict[str, Any]:
        decoder, step = self._decoder, best.steps[0, number]
        rule = int(step["rule"])
        made = [at for at, word in enumerate(words) if word.step == number]
        source, tokens, variables = ["x0", "x1"], [], 0
        if step["match"] != NONE:
            match, source = best.matches[step["match"]], []
            for piece in best.pieces[match["pieces"][: match["size"]]]:
                variable = "" if piece["node"] == NONE else f"x{variables}:"
                source.append(variable + piece_text(decoder.model, self._prepared, piece))
                variables += piece["node"] != NONE
                if 0 <= piece["token"] < len(self._sentence):
                    tokens.append(int(piece["token"]))
        tables, _ = decoder.knowledge_for(self._prepared)
        target, kinds = [], [*(table.name for table in decoder.system.tables), MEMORY]
        for symbol in target_side(tables, rule):
            if symbol == COPY:
                target += [words[at].text for at in made]
            else:
                target.append(self._target_words[symbol] if symbol >= FIRST_WORD else f"x{symbol - VARIABLE}")
        return {
            "kind": _BUILT_IN_KINDS.get(rule) or kinds[table_of(tables, rule) - 1],
            "source": " ".join(source),
            "target": " ".join(target),
            "source_tokens": tokens,
            "target_tokens": made,
        }

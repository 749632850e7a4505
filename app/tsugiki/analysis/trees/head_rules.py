"""Finding a language's head rules."""

from functools import cache

from tsugiki.analysis.trees import chinese, english, japanese
from tsugiki.analysis.trees.grammar import Grammar

_RULES = {"en": english, "ja": japanese, "zh": chinese}


@cache
def grammar_of(language: str) -> Grammar:
    return Grammar(_RULES[language].ROLES, _RULES[language].refine)

"""Finding a language's head rules."""

from functools import cache

from tsugiki.analysis.trees import english, japanese
from tsugiki.analysis.trees.grammar import Grammar

_RULES = {"en": english, "ja": japanese}


@cache
def grammar_of(language: str) -> Grammar:
    return Grammar(_RULES[language].ROLES, _RULES[language].refine)

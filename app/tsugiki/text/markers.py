"""The characters that stand for protected spans between the text layer and the decoders.

Each is one token to every tokeniser, and comes out of a decoder exactly once, linked to its source.
"""

LITERAL = "\ue000"  # a placeholder, address, code or glossary term: parsed as a proper noun
NUMBER = "\ue001"  # parsed as a numeral
YEAR = "\ue002"  # an English number that looks like a year. Japanese must add 年 to those, and to no others.

MARKERS = LITERAL + NUMBER + YEAR

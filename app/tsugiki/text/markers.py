"""The characters that stand for protected spans between the text layer and the decoders.

Each is one token to every tokeniser, and comes out of a decoder exactly once, linked to its source.
Kinds of span have markers of their own where they take different words around them: on a date, at a time.
"""

LITERAL = "\ue000"  # a placeholder, address, code or glossary term: parsed as a proper noun
NUMBER = "\ue001"  # a number or a range that may take a counter or a unit
YEAR = "\ue002"  # a number that looks like a year. Japanese must add 年 to those, and to no others.
DATE = "\ue003"  # a month and a day, with or without their year
MONTH = "\ue004"  # a month of a given year
TIME = "\ue005"  # a time on the clock
MONEY = "\ue006"  # an amount with its currency
SHARE = "\ue007"  # a percentage or a fraction
MEASURE = "\ue008"  # an amount with a unit such as MB, km or °C
# One of a sentence's two or more unnumbered placeholders, such as %s, which a program fills in the order in
# which they stand. Models never learn this marker: they always see LITERAL for it.
ORDERED = "\ue009"

# The output of these holds its unit already, so no counter or unit may be added to them.
COMPLETE = DATE + MONTH + TIME + MONEY + SHARE + MEASURE
MARKERS = LITERAL + NUMBER + YEAR + COMPLETE + ORDERED
# What a model is shown in place of a marker that it has not learnt.
GENERAL = dict.fromkeys(COMPLETE, NUMBER) | {YEAR: NUMBER, ORDERED: LITERAL}

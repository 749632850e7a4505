"""What a formula does with the text in the cells that it refers to."""

import re
from dataclasses import dataclass, field
from enum import IntEnum

from tsugiki.errors import InputError

_DEEPEST = 500  # brackets inside brackets; Excel allows 64 functions


class Use(IntEnum):
    """How much depends on a text."""

    NONE = 0  # it is at most shown
    COMPARED = 1  # it is tested for equality, so equal texts must stay equal, and different ones different
    EXACT = 2  # its characters matter


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


# A function that is in none of these lists is taken to depend on every character.
_BLIND = _names(
    """SUM SUMPRODUCT SUMSQ PRODUCT AVERAGE AVERAGEA MEDIAN MODE MIN MAX MINA MAXA LARGE SMALL RANK RANK.EQ
    COUNT COUNTA COUNTBLANK SUBTOTAL AGGREGATE STDEV STDEV.S STDEV.P STDEVP VAR VAR.S VAR.P PERCENTILE
    CORREL SLOPE NPV IRR PMT PV FV ROUND ROUNDUP ROUNDDOWN INT TRUNC ABS MOD SQRT POWER CEILING FLOOR N
    ROW ROWS COLUMN COLUMNS AND OR NOT XOR TRUE FALSE NA ISBLANK ISTEXT ISNONTEXT ISNUMBER ISERROR ISERR ISNA
    TODAY NOW DATE TIME RAND RANDBETWEEN PI QUARTILE"""
)
_COUNTING = _names("COUNTIF COUNTIFS SUMIF SUMIFS AVERAGEIF AVERAGEIFS MINIFS MAXIFS MATCH XMATCH")
_FINDING = _names("VLOOKUP HLOOKUP XLOOKUP SWITCH UNIQUE")
_PASSING = _names("IF IFS IFERROR IFNA CHOOSE INDEX OFFSET FILTER TRANSPOSE HYPERLINK SINGLE T") | {""}
_JOINING = _names("CONCAT CONCATENATE TEXTJOIN")
_ARITHMETIC = _names("+ - * / ^ %")
# The argument that asks a look-up for an exact match, and whether leaving it out does so too.
_MATCH_MODES = {"VLOOKUP": (3, False), "HLOOKUP": (3, False), "MATCH": (2, False)}
_MATCH_MODES |= {"XLOOKUP": (4, True), "XMATCH": (2, True)}

_CELL = r"\$?[A-Za-z]{1,3}\$?[0-9]{1,7}"
AREA = rf"{_CELL}(?::{_CELL})?|\$?[A-Za-z]{{1,3}}:\$?[A-Za-z]{{1,3}}|\$?[0-9]{{1,7}}:\$?[0-9]{{1,7}}"
_TOKEN = re.compile(
    r'(?P<literal>"(?:[^"]|"")*+"?)|(?P<call>[\w.]*+\()'
    r"|(?P<reference>(?:(?P<sheet>'(?:[^']|'')*+'|(?:\[[0-9]+\])?[\w.]*+(?::[\w.]++)?)!)?"
    rf"(?:(?P<area>{AREA})(?![\w.\[(])|(?P<name>(?![0-9])[\w\\][\w.\\]*+)"
    r"(?P<columns>\[(?:'.|[^\[\]]|\[(?:'.|[^\[\]])*+\])*+\])?))"
    r"|(?P<number>[\w.]++)|'(?:[^']|'')*+'?|<>|[<>]=|\S",
    re.S,
)
_COLUMN = re.compile(r"\[(?![#\[])@?((?:'.|[^\[\]])++)\]", re.S)
_OPERATOR = re.compile(r"<>|[<>]=?|=")
# A criterion that matches other texts than itself, such as App* or >M.
PATTERN = re.compile(r"\A(?:[<>]=?[^\W\d]|[*?]++[^*?])|[^*?]\*|\w\?++\w")


@dataclass(slots=True)
class Reference:
    sheet: str  # "" for the formula's own
    area: str  # such as $A$1:B2; it is "" if there is a name
    name: str  # of a range or a table, in small letters
    columns: list[str]  # of that table
    use: Use = Use.NONE


@dataclass(slots=True)
class _Value:
    """An expression. It `passes` on the text of some references, and it may make new text."""

    passes: list[Reference] = field(default_factory=list)
    makes_text: bool = False
    tokens: list[str] = field(default_factory=list)  # its own, without those inside brackets
    has_number: bool = False

    def add(self, other: "_Value") -> None:
        self.passes += other.passes
        self.makes_text |= other.makes_text

    def use(self, use: Use) -> None:
        for reference in self.passes:
            reference.use = max(reference.use, Use.EXACT if self.makes_text else use)

    def result(self) -> "_Value":
        """Apply the expression's comparison, if it has one. A comparison gives no text."""
        operators = {token for token in self.tokens if _OPERATOR.fullmatch(token)}
        if not operators:
            return self
        if not self.has_number or self.makes_text:
            self.use(Use.COMPARED if operators <= {"=", "<>"} else Use.EXACT)
        return _Value()


def _is_approximate(function: str, arguments: list[_Value]) -> bool:
    """Such a look-up relies on the order of the texts, which a translation changes."""
    at, is_exact = _MATCH_MODES.get(function, (len(arguments), True))
    return not is_exact if at >= len(arguments) else "".join(arguments[at].tokens) not in ("", "0", "FALSE")


def _call(function: str, arguments: list[_Value]) -> _Value:
    value = _Value(makes_text=function in _JOINING)
    for argument in arguments:
        value.add(argument.result())
    if function in _COUNTING or function in _FINDING:
        value.use(Use.EXACT if _is_approximate(function, arguments) else Use.COMPARED)
    elif not (function in _BLIND or function in _PASSING or function in _JOINING):
        value.use(Use.EXACT)
        return _Value(makes_text=True)
    return _Value() if function in _BLIND or function in _COUNTING else value


class Formula:
    """It spells out `literals`, and its result may hold the text of the references in `passes`."""

    def __init__(self, text: str) -> None:
        self.references: list[Reference] = []
        self.literals: list[str] = []
        self.reaches_anywhere = False  # it works out which cells to read only as it runs
        calls: list[tuple[str, list[_Value]]] = [("", [_Value()])]
        for token in _TOKEN.finditer(text):
            arguments = calls[-1][1]
            if token["call"]:
                function = token[0][:-1].upper().removeprefix("_XLFN.").removeprefix("_XLWS.")
                self.reaches_anywhere |= function in ("INDIRECT", "OFFSET")
                calls.append((function, [_Value()]))
                if len(calls) > _DEEPEST:
                    raise InputError(f"a formula has brackets more than {_DEEPEST} deep.")
            elif token[0] == ")" and len(calls) > 1:
                value = _call(*calls.pop())
                calls[-1][1][-1].add(value)
                calls[-1][1][-1].tokens.append("()")
            elif token[0] == ",":
                arguments.append(_Value())
            else:
                self._read(token, arguments[-1])
        value = _call("", [argument for _, arguments in calls for argument in arguments])
        self.passes, self.makes_text = value.passes, value.makes_text

    def _read(self, token: re.Match[str], value: _Value) -> None:
        text, last = token[0].upper(), value.tokens[-1] if value.tokens else ""
        if token["literal"]:
            literal = token[0][1:-1].replace('""', '"')
            self.literals += [literal, _OPERATOR.sub("", literal, 1)]
            value.makes_text |= bool(PATTERN.search(literal))
        elif token["reference"] and text not in ("TRUE", "FALSE"):
            columns = [re.sub("'(.)", r"\1", name) for name in _COLUMN.findall(token["columns"] or "")]
            sheet = (token["sheet"] or "").removeprefix("'").removesuffix("'").replace("''", "'")
            reference = Reference(sheet, token["area"] or "", (token["name"] or "").lower(), columns)
            reference.use = Use.EXACT if last in _ARITHMETIC else Use.NONE  # "1 May"+1 is a date
            self.references.append(reference)
            self.literals += columns
            value.passes.append(reference)
            value.makes_text |= sheet.startswith("[")  # another workbook is not translated with this one
            text = "reference"
        elif text in _ARITHMETIC and last == "reference":
            self.references[-1].use = Use.EXACT
        elif text == "&" and not _OPERATOR.fullmatch(last.strip('"')):  # ">"&A1 is only a criterion
            value.makes_text = True
        self.reaches_anywhere |= text == ":"
        value.has_number |= bool(token["number"])
        value.tokens.append(text)

"""The row filter: comparisons joined by and/or. It is parsed, never evaluated as code."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from hullfire.core.arrays import Flags
from hullfire.core.errors import HullfireError
from hullfire.core.names import find_name, folded
from hullfire.core.numerals import typed_number
from hullfire.core.wording import mention
from hullfire.data.values import ValueReader

_COMPARE: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    **dict.fromkeys(("=", "=="), operator.eq),
    **dict.fromkeys(("!=", "<>", "~="), operator.ne),
}
_TOKEN = re.compile(
    r"""\s*(?:(?P<quoted>"[^"]*"|'[^']*'|`[^`]*`|“[^”]*”|‘[^’]*’)
    |(?P<symbol><=|>=|==|!=|<>|~=|&&?|\|\|?|[<>=()])
    |(?P<word>[^\s<>=!~()&|"`'“‘][^\s<>=!~()&|"`]*))""",
    re.VERBOSE,
)
# Brackets nested deeper would end in a RecursionError.
_DEEPEST = 50


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str


def rows_where(condition: str, reader: ValueReader) -> tuple[Flags, list[str]]:
    """Which rows meet the condition, and the variables that it names. Missing values never do."""
    parser = _Parser(condition, reader)
    rows = parser.either(0)
    if parser.tokens:
        parser.refuse("and or or")
    return rows, parser.variables


class _Parser:
    def __init__(self, condition: str, reader: ValueReader) -> None:
        self.condition = condition.strip()
        self.reader = reader
        self.variables: list[str] = []
        self.tokens: list[_Token] = []
        position = 0
        while position < len(self.condition):
            found = _TOKEN.match(self.condition, position)
            if found is None:
                self.tokens = [_Token("word", self.condition[position:].strip())]
                self.refuse("a name, a value or a closing quote")
            kind = str(found.lastgroup)
            text = found[kind]
            if kind == "quoted":
                self.tokens.append(_Token(kind, text[1:-1]))
            elif text[0] in "&|" or text.casefold() in ("and", "or"):
                self.tokens.append(_Token("symbol", "and" if text[0] in "&aA" else "or"))
            else:
                self.tokens.append(_Token(kind, text))
            position = found.end()
        self.tokens.reverse()

    def refuse(self, expected: str) -> NoReturn:
        place = f"at {self.tokens[-1].text!r}" if self.tokens else "at the end"
        raise HullfireError(
            f"{mention('where')} cannot read {self.condition!r}: expected {expected} {place}. "
            "Write comparisons joined by and/or, such as age >= 18 and site = 'north'.",
            "where",
        )

    def either(self, depth: int) -> Flags:
        rows = self._both(depth)
        while self._take("or"):
            rows = rows | self._both(depth)
        return rows

    def _both(self, depth: int) -> Flags:
        rows = self._comparison(depth)
        while self._take("and"):
            rows = rows & self._comparison(depth)
        return rows

    def _take(self, *symbols: str) -> str | None:
        if self.tokens and self.tokens[-1].kind == "symbol" and self.tokens[-1].text in symbols:
            return self.tokens.pop().text
        return None

    def _operand(self, expected: str) -> _Token:
        if self.tokens and self.tokens[-1].kind == "quoted":
            return self.tokens.pop()
        words = []
        while self.tokens and self.tokens[-1].kind == "word":
            words.append(self.tokens.pop().text)
        return _Token("word", " ".join(words)) if words else self.refuse(expected)

    def _comparison(self, depth: int) -> Flags:
        if depth < _DEEPEST and self._take("("):
            rows = self.either(depth + 1)
            return rows if self._take(")") else self.refuse("a closing bracket")
        name = self._operand("a variable").text
        symbol = self._take(*_COMPARE) or self.refuse("a comparison such as = or >=")
        return self._compare(name, symbol, self._operand("a value"))

    def _compare(self, name: str, symbol: str, value: _Token) -> Flags:
        reader, dataset, compare = self.reader, self.reader.dataset, _COMPARE[symbol]
        variable = dataset.variable(name, "where")
        self.variables.append(variable.name)
        worded = reader.is_text(variable) or reader.is_categorical(variable)
        target: Any = typed_number(value.text)
        if not worded and target is not None:
            if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", value.text):
                self.tokens.append(value)
                self.refuse("a number without a thousands separator")
            numbers = reader.numbers(variable).numbers
            if compare is operator.eq and variable.kind == "number":
                # Asking for the code of a non-answer finds it, although it counts as missing.
                numbers = np.where(np.isnan(numbers), variable.values, numbers)
        elif not worded and value.kind == "word" and folded(value.text) in dataset.by_folded_name:
            other = dataset.variable(value.text, "where")
            self.variables.append(other.name)
            numbers, target = reader.numbers(variable).numbers, reader.numbers(other).numbers
        elif compare in (operator.eq, operator.ne):
            values = reader.categories(variable, as_written=True)
            levels = values.levels or ()
            level = find_name(value.text, levels, f"value of {variable.name}", "where")
            numbers, target = values.numbers, levels.index(level)
            if compare is operator.ne:
                numbers = np.where(reader.coded_as_missing(variable), np.nan, numbers)
        else:
            raise HullfireError(
                f"{mention('where')} cannot compare {variable.name} with {value.text!r} by "
                f"{symbol}. Compare numbers that way, and text or categories by = or !=.",
                "where",
            )
        met: Flags = compare(numbers, target) & ~np.isnan(numbers) & ~np.isnan(target)
        return met

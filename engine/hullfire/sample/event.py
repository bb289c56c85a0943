"""Make a binary criterion from a rating."""

import operator
import re

import numpy as np

from hullfire.core.arrays import Floats
from hullfire.core.errors import HullfireError
from hullfire.core.names import find_name, folded
from hullfire.core.numerals import typed_number
from hullfire.core.wording import listed, mention
from hullfire.data.dataset import Variable
from hullfire.data.values import ValueReader, Values
from hullfire.sample.variable_values import read_numbers, refuse_far_codes

# Each comparison, with the sign of its opposite.
_COMPARISONS = {
    ">=": (operator.ge, "<"),
    "<=": (operator.le, ">"),
    ">": (operator.gt, "<="),
    "<": (operator.lt, ">="),
}
_CONDITION = re.compile(r"(>=|<=|>|<|==?)?\s*(.*)", re.DOTALL)


def event_values(reader: ValueReader, variable: Variable, event: str) -> Values:
    """1 where the variable meets the condition `event`: a comparison, or a list of values."""
    found = _CONDITION.fullmatch(event.replace("≥", ">=").replace("≤", "<="))
    assert found
    sign, text = found[1], found[2]
    if sign in _COMPARISONS:
        compare, opposite = _COMPARISONS[sign]
        values, bound = _with_bound(reader, variable, text)
        met = compare(values.numbers, bound)
        levels = f"{opposite} {text}", f"{sign} {text}"
    else:
        answers = _answers(reader, variable, text)
        values, targets = _comparable(reader, variable, answers)
        met = np.isin(values.numbers, targets)
        levels = f"not {listed(answers, 'or')}", listed(answers, "or")
    answered = ~np.isnan(values.numbers)
    if answered.any() and len(np.unique(met[answered])) == 1:
        share = "Every" if met[answered][0] else "No"
        raise HullfireError(
            f"{share} value of {variable.name} meets {mention('event')} ({event}), so there is "
            "nothing to predict. Choose another condition.",
            "event",
        )
    numbers: Floats = np.where(answered, met, np.nan)
    return Values(numbers, levels, values.notes, values.remarks)


def _with_bound(reader: ValueReader, variable: Variable, answer: str) -> tuple[Values, float]:
    """The variable as a rating, in which non-answers have no place, and the answer's score."""
    rating = read_numbers(reader, variable.name, f"Or list the answers in {mention('event')}.")
    values, (target,) = _comparable(reader, variable, [answer])
    if values.levels is None:
        return values, target
    refuse_far_codes(reader, {variable.name: rating})
    return rating, float(rating.numbers[np.argmax(values.numbers == target)])


def _answers(reader: ValueReader, variable: Variable, text: str) -> list[str]:
    answers = [part.strip() for part in text.split("|" if "|" in text else ",")]
    if all(typed_number(answer) is not None for answer in answers):
        return answers
    # One answer may itself hold a comma.
    if folded(text) in map(folded, reader.categories(variable).levels or ()):
        return [text]
    return answers


def _comparable(
    reader: ValueReader, variable: Variable, answers: list[str]
) -> tuple[Values, list[float]]:
    """The variable and the answers, as numbers or else as the positions of categories."""
    numbers = [number for number in map(typed_number, answers) if number is not None]
    worded = variable.kind == "category" or reader.is_text(variable)
    if len(numbers) == len(answers) and not worded:
        amounts = reader.numbers(variable)
        refuse_far_codes(reader, {variable.name: amounts})
        return amounts, numbers
    values = reader.categories(variable)
    levels, what = values.levels or (), f"value of {variable.name}"
    found = [find_name(answer.strip("'\""), levels, what, "event") for answer in answers]
    return values, [float(levels.index(level)) for level in found]

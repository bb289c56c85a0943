"""Which variables become the criterion and the predictors when the user names none."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from hullfire.core.errors import HullfireError
from hullfire.core.options.shared import CaseOptions
from hullfire.core.wording import listed, mention
from hullfire.data.dataset import SAVED_PREFIX, Variable
from hullfire.data.far_codes import TOP_OF_RATINGS
from hullfire.data.values import ValueReader
from hullfire.data.where import rows_where

_IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid|identifier)|id[\W_].*|unnamed: 0|\$?casenum|index|idnr|idno"
    r"|(case|subject|subj|participant|respondent|resp|response|person|student|patient|record|row)"
    r"[\W_]?(id|no\.?|nr\.?|num|number|#)?)|.*[a-z](ID|Id)"
)
# SCHOOLID, famid or IDSTUD, but not paid, valid or idea. Its values must look like codes too.
_RUN_TOGETHER_IDENTIFIER = re.compile(
    r"(?!.*([aou]|val|lip|ac|sol|rap|cov|br|gr|k|b|hum|tim|rig|viv)id\d*$).+id\d*|id[^eio].+", re.I
)
_WEIGHT = re.compile(r"(.*[\W_]|sampl.*|case|design|survey|final|[dp])?(weight|gewicht)s?", re.I)
_PERHAPS_A_WEIGHT = re.compile(r".*(weight|gewicht|wgh?t|wt|poids|peso|weging).*", re.I)
# What survey platforms record about an interview.
_ABOUT_THE_INTERVIEW = re.compile(
    r"((interview|survey|total)[\W_]*)?duration([\W_]*(in )?(s|secs?|seconds|mins?|minutes)\)?)?"
    r"|(interview|survey|completion)[\W_]*(time|length).*|loi|inwtm|time_sum"
    r"|(?-i:Progress|Finished|Location(Latitude|Longitude))",
    re.I,
)
_IDENTIFIES, _WEIGHS, _DESCRIBES = "an identifier", "perhaps a case weight", "about the interview"
# Few regressions are meant to take more predictors than this from a questionnaire.
_WIDE = 20
# The first variables show what kind of file it is.
_INSPECTED = 60


class RolesNeededError(HullfireError):
    """The data leave too much doubt for default roles. A form leaves the roles empty."""


@dataclass(frozen=True)
class MainRoles:
    criterion: str | None
    analysed: tuple[str, ...]
    skipped: dict[str, str]
    """The variables that a default role passed over, and why."""


def main_roles(
    reader: ValueReader,
    options: CaseOptions,
    candidates: Sequence[Variable],
    reserved: Mapping[str, str],
    *,
    cases: bool,
) -> MainRoles:
    """As the options name them, or else from the `candidates` that are not `reserved` for another
    role. `cases` is false for a correlation matrix."""
    design = options.design()
    criterion, wanted = design.criterion, {*design.implied, *design.categorical}
    skipped: dict[str, str] = {}
    guesses_criterion = design.has_criterion and criterion is None
    if cases and (guesses_criterion or design.analysed is None):
        _refuse_wide_survey(reader, options, [v for v in candidates if v.name not in reserved])
        fixed = _fixed_by_filter(reader, options.where)
        reserved = {**dict.fromkeys(fixed, "the filter"), **reserved}
    if design.analysed is None:
        reader.dataset.load()

    def usable(variable: Variable) -> bool:
        if variable.name in options.exclude or variable.name == criterion:
            return False
        reason = reserved.get(variable.name)
        if cases and not reason and variable.name not in wanted:
            reason = _reason_to_skip(reader, options, variable)
        if reason:
            skipped[variable.name] = reason
        return not reason

    if guesses_criterion:
        taken = {*wanted, *(design.analysed or ())}
        free = (v for v in candidates if v.name not in taken and usable(v))
        criterion = next((variable.name for variable in free), None)
        if criterion is None:
            raise HullfireError(
                f"No numeric variable is left to be the criterion{_because(skipped)}. "
                f"Name one with {mention('criterion')}.",
                "criterion",
            )
    named = design.analysed
    if named is None:
        named = [variable.name for variable in candidates if usable(variable)]
    analysed = [name for name in named if name not in options.exclude]
    analysed += [name for name in design.implied if name not in analysed]
    if not analysed:
        role = design.analysed_option
        raise HullfireError(
            f"There are no {role} to analyse{_because(skipped)}. Name them with {mention(role)}.",
            role,
        )
    return MainRoles(criterion, tuple(analysed), skipped)


def _fixed_by_filter(reader: ValueReader, where: str | None) -> list[str]:
    """The variables of which the filter keeps only one value, as consent = 1 does."""
    if not where or not where.strip():
        return []
    rows, names = rows_where(where, reader)
    fixed = []
    for name in names:
        codes = reader.categories(reader.dataset.variable(name), as_written=True).numbers[rows]
        if len(np.unique(codes[~np.isnan(codes)])) == 1:
            fixed.append(name)
    return fixed


def _because(skipped: dict[str, str]) -> str:
    reasons = listed(f"{name} ({reason})" for name, reason in skipped.items())
    return f" after skipping {reasons}" if skipped else ""


def named_like_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name.strip()))


def _refuse_wide_survey(
    reader: ValueReader, options: CaseOptions, candidates: Sequence[Variable]
) -> None:
    """A survey file holds many variables that were never meant to be analysed together."""
    design = options.design()
    lacks_criterion = design.has_criterion and design.criterion is None
    # Whoever excludes variables has thought about the rest.
    if len(candidates) <= _WIDE or (options.exclude and not lacks_criterion):
        return
    first = [variable for variable in candidates[:_INSPECTED] if variable.kind == "number"]
    reader.dataset.load(variable.name for variable in first)
    reasons = {_bookkeeping(reader, variable) for variable in first}
    is_survey = any(_WEIGHT.fullmatch(v.name) or _is_about_interview(v) for v in candidates)
    labelled = any(variable.value_labels for variable in first)
    if not design.has_criterion:
        is_survey = is_survey or (labelled and len(candidates) > _INSPECTED)
    elif 2 * sum(map(_is_rating, first)) > len(first):
        stems = {variable.name.rstrip("0123456789") for variable in first[:2]}
        starts_with_items = lacks_criterion and len(stems) == 1 and all(stems)
        is_survey = is_survey or labelled or _IDENTIFIES in reasons or starts_with_items
    if not is_survey:
        return
    roles = ["criterion"] if lacks_criterion else []
    if design.analysed is None:
        roles.append(design.analysed_option)
    raise RolesNeededError(
        f"The data look like a survey, with {len(candidates):,} variables: too many to guess "
        f"their roles. Name them with {listed(map(mention, roles))}. A list may hold "
        "runs such as q1 TO q20, and patterns such as Q5_*.",
        roles[0],
    )


def _is_rating(variable: Variable) -> bool:
    """Most of its values are small whole numbers; the rest may be missing-value codes."""
    values = variable.values[np.isfinite(variable.values)]
    points = values == np.rint(values).clip(0, TOP_OF_RATINGS)
    return bool(2 * np.count_nonzero(points) > len(values))


def _reason_to_skip(reader: ValueReader, options: CaseOptions, variable: Variable) -> str | None:
    if variable.name.casefold().startswith(SAVED_PREFIX):
        return "saved by hullfire"
    if variable.name.casefold() == "filter_$":
        return "a filter"
    if variable.kind == "date":
        return "dates"
    if reason := _bookkeeping(reader, variable):
        return reason
    if reader.is_empty(variable):
        return "empty"
    if reader.is_text(variable):
        return "text"
    design = options.design()
    if design.takes_categories or variable.name in options.numeric:
        return None
    if reader.is_categorical(variable) and variable.measure != "ordinal":
        return "categories"
    if design.has_criterion and reader.is_nominal(variable):
        return "nominal"
    return None


def _bookkeeping(reader: ValueReader, variable: Variable) -> str | None:
    """What it records, if that is not a measurement of the cases."""
    name = variable.name.strip()
    if named_like_identifier(name) or _counts_rows(reader, variable):
        return _IDENTIFIES
    if _is_about_interview(variable):
        return _DESCRIBES
    perhaps_identifier = _RUN_TOGETHER_IDENTIFIER.fullmatch(name)
    if variable.kind != "number" or not (perhaps_identifier or _PERHAPS_A_WEIGHT.fullmatch(name)):
        return None
    values = variable.values[np.isfinite(variable.values)]
    if not len(values) or values.min() < 0:
        return None
    whole = not (values % 1).any()
    if perhaps_identifier:
        return _IDENTIFIES if whole and values.max() > TOP_OF_RATINGS else None
    mean = values.mean()
    if _WEIGHT.fullmatch(name):
        # Bodies weigh several units, and vary less than weights that count a population.
        return None if mean > 2.5 and values.std() < mean / 3 else _WEIGHS
    return _WEIGHS if abs(mean - 1) < 0.25 and not whole else None


def _is_about_interview(variable: Variable) -> bool:
    return bool(_ABOUT_THE_INTERVIEW.fullmatch(variable.name.strip()))


def _counts_rows(reader: ValueReader, variable: Variable) -> bool:
    """Whether it holds 1 to N in any order; in the first column, any run of whole numbers."""
    values = variable.values
    if variable.kind != "number" or len(values) < 5 or not float(values[0]).is_integer():
        return False
    rows = reader.dataset.row_numbers
    if rows is not None and np.array_equal(values, rows):
        return True
    lowest = values.min()
    if values.max() != lowest + len(values) - 1:
        return False
    if lowest != 1 and variable is not reader.dataset.variables[0]:
        return False
    return bool((np.sort(values) == np.round(lowest) + np.arange(len(values))).all())

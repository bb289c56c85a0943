"""Tables and sentences on R² and its tests."""

from typing import Any

import numpy as np

from hullfire.core.arrays import Columns
from hullfire.core.findings import Findings
from hullfire.core.numbers import interval, number, p_value
from hullfire.core.options.levels import interval_name
from hullfire.core.report import Column, Table, defined, interval_columns
from hullfire.core.tables import table
from hullfire.core.wording import listed, sentences, variable

SAMPLE_NAMES = {"estimation": "Estimation", "prediction": "Prediction"}
ROBUST_TEST = "a sign-flipping score test (Hemerik et al., 2020) in a beta approximation"
AS_F = "which we report as F with estimated degrees of freedom"


def is_corrected(model: Columns, row: int = -1) -> bool:
    """Whether the correlations were corrected for unreliability.

    The last row is the final model, which may have lost the predictors that had a reliability.
    """
    return bool(np.isfinite(model["r2_corrected"][row]))


def is_robust(model: Columns) -> bool:
    """Whether the textbook tests gave way to robust ones, whose df are not whole numbers."""
    return bool((model["df1"] % 1).any())


def divided_r2(model: Columns) -> str:
    """What the weights add up to."""
    return "the corrected R²" if is_corrected(model) else "R²"


def model_block(model: Columns, name: str, title: str, note: str = "") -> Table:
    """A table `model` that has limits also has their `level`."""
    whole_df = not is_robust(model)
    likelihood_ratio = "chi2" in model and np.isfinite(model["chi2"]).any()
    stub = defined(model, Column("group", "Group", "text"))
    if "all" not in model["sample"]:
        stub += (Column("sample", "Sample", "text"),)
        model = model | table(sample=[SAMPLE_NAMES[sample] for sample in model["sample"]])
    columns = [Column("n", "N", "count"), Column("r2", "R²", "proportion")]
    if "level" in model:
        columns += interval_columns("r2_", "proportion", interval_name(model["level"][0]))
    columns += [
        Column("adjusted_r2", "Adj. R²", "proportion"),
        Column("r2_corrected", "Corr. R²", "proportion"),
        Column("auc", "AUC", "proportion"),
        Column("f", "F"),
        Column("chi2", "χ²"),
        Column("df1", "df" if likelihood_ratio else "df1", "count" if whole_df else "number"),
        Column("df2", "df2", "count" if whole_df else "number"),
        Column("p", "p", "p"),
    ]
    if whole_df:
        columns.append(Column("p_robust", "Robust p", "p"))
    shown = defined(model, *columns)
    explanations = {
        "auc": "R² is the squared correlation of the outcome with its fitted probability.",
        "r2_corrected": "Corr. R² is corrected for the predictors' unreliability.",
        "p_robust": "Robust p tolerates heavy tails and unequal variances.",
    }
    notes = [note, *(explanations.get(column.key, "") for column in shown)]
    if not whole_df:
        notes.append(
            "F allows for the sampling design and any gaps. Its degrees of freedom are estimated, "
            "so df1 can differ from the number of predictors in either direction."
        )
    return Table(name, title, stub + shown, model, sentences(*notes), len(stub))


def significance_text(model: Columns, row: int) -> str:
    """Write "F(5, 275) = 45.20, p < .001"."""
    df1, df2, p = (model[key][row] for key in ("df1", "df2", "p"))
    if np.isfinite(model["f"][row]):
        degrees = ", ".join(f"{df:.{1 if df % 1 else 0}f}" for df in (df1, df2))
        return f"F({degrees}) = {model['f'][row]:,.2f}, {p_value(p)}"
    if "chi2" in model:
        return f"χ²({df1:.0f}) = {model['chi2'][row]:,.2f}, {p_value(p)}"
    return "a perfect fit"


def r2_text(model: Columns, row: int) -> str:
    """Write "adjusted R² = .460, 95% CI [.379, .572], R² = .472", and any corrected value."""

    def shown(key: str) -> str:
        return number(model[key][row], "proportion")

    adjusted, plain = f"adjusted R² = {shown('adjusted_r2')}", f"R² = {shown('r2')}"
    if "level" in model and np.isfinite(model["r2_lower"][row]):
        limits = interval(model["r2_lower"][row], model["r2_upper"][row])
        limits = f", {interval_name(model['level'][row])} {limits}"
        # Limits that allow for bias are the same for both, and lie around the adjusted value.
        if model["adjusted_r2_upper"][row] == model["r2_upper"][row]:
            adjusted += limits
        else:
            plain += limits
    parts = [adjusted, plain]
    if is_corrected(model, row):
        parts.append(f"corrected for unreliability {shown('r2_corrected')}")
    return ", ".join(parts)


def estimated_share(model: Columns, row: int) -> str:
    """Write "46%", from the adjusted R², because R² itself overstates the population's."""
    return f"{max(model['adjusted_r2'][row], 0):.0%}"


def variance_explained(model: Columns, criterion: str | None, subject: str = "The model") -> str:
    """A sentence on the last row of a table `model`."""
    return (
        f"{subject} explains an estimated {estimated_share(model, -1)} of the variance in "
        f"{variable(criterion)}: {r2_text(model, -1)}; {significance_text(model, -1)}."
    )


def r2_definition(model: Columns) -> str:
    """For the methods paragraph, since a logistic model has several kinds of R²."""
    if "auc" not in model:
        return ""
    return (
        "Unless named otherwise, R² is the squared correlation of the outcome with its fitted "
        "probability."
    )


def fit_method(model: Columns) -> str:
    """For the methods paragraph: what R² is and how it was tested, where that is unusual."""
    test = ""
    if is_robust(model):
        test = f"R² was tested by {ROBUST_TEST}, {AS_F}."
    elif np.isfinite(model["p_robust"]).any():
        test = f"The robust p of R² comes from {ROBUST_TEST}."
    return sentences(r2_definition(model), test)


def coding(findings: Findings[Any]) -> str:
    """What a logistic model predicts, and what categories are compared with."""
    outcomes, equation = findings.tables.get("outcomes"), findings.tables.get("equation", {})
    texts = []
    if outcomes:
        values = listed(dict.fromkeys(outcomes["outcome"][outcomes["event"]]), "or")
        texts.append(f"Logistic model for the outcome {values}.")
    pairs = zip(equation.get("variable", ()), equation.get("reference", ()), strict=True)
    references = [
        f"{variable(name)} = {level}" for name, level in dict.fromkeys(pairs) if level is not None
    ]
    if references:
        texts.append(f"Reference categories: {listed(references)}.")
    return sentences(*texts)

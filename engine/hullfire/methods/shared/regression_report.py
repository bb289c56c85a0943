"""The regression table, and what goes with it in a report."""

import dataclasses
from collections.abc import Mapping

import numpy as np

from hullfire.core.arrays import Columns
from hullfire.core.numbers import number, p_value
from hullfire.core.options.design import Design
from hullfire.core.options.levels import interval_name
from hullfire.core.options.shared import RegressionOptions
from hullfire.core.report import Block, Column, Table, defined, interval_columns
from hullfire.core.tables import n_rows, stacked, take
from hullfire.core.wording import listed, sentences, variable, variables
from hullfire.methods.shared.model_fit_report import (
    divided_r2,
    is_corrected,
    is_robust,
    model_block,
)
from hullfire.methods.shared.regression_tests import ALPHA
from hullfire.methods.shared.weights_report import (
    PREDICTOR,
    importance_performance,
    ranking,
    shares_block,
    shares_chart,
    weights_note,
)


def one_regression_blocks(
    tables: Mapping[str, Columns], options: RegressionOptions, level: float
) -> list[Block]:
    """The charts and tables of a regression that was fitted once, as by `point_estimates`."""
    model, weights, coefficients = tables["model"], tables["weights"], tables["coefficients"]
    total = divided_r2(model)
    blocks: list[Block] = [
        shares_chart(weights, options.criterion, level, total=total),
        *importance_performance(weights, tables["descriptives"], total=total),
        shares_block(weights, level, weights_note(total)),
        model_block(model, "model", "Fit of the model"),
        *gain_blocks(tables),
        regression_block(coefficients, weights, model, level, errors_note(model, options.design())),
    ]
    if options.detail == "full":
        blocks.append(structure_block(coefficients, level))
    return blocks


def ranking_if_significant(model: Columns, weights: Columns, total: str = "") -> str:
    """The ranking, unless there may be nothing to rank. `total` is what the weights divide."""
    if model["p"][0] >= ALPHA:
        return (
            "R² is not significant, so the weights may be chance. That does not rule out an effect."
        )
    if model["p_robust"][0] >= ALPHA:
        return (
            f"R² is not significant by a robust test ({p_value(model['p_robust'][0])}), so the "
            "weights may be chance, or the work of a few extreme cases."
        )
    return ranking(weights, total or divided_r2(model))


def regression_block(
    coefficients: Columns, weights: Columns, model: Columns, level: float, note: str
) -> Table:
    """B with its error, interval and p, beta, the relative weight and VIF, in one table.

    `note` says where the errors come from; see `errors_note`.
    """
    data = _with_weights(coefficients, weights)
    logistic = "odds_ratio" in data
    columns = [PREDICTOR, Column("b", "B", unit="b"), Column("b_se", "SE", unit="b")]
    if logistic:
        columns.append(Column("odds_ratio", "Odds ratio", "fixed"))
        columns += interval_columns("odds_ratio_", "fixed", interval_name(level))
    else:
        columns += interval_columns("b_", "number", interval_name(level), unit="b")
    columns += [
        Column("beta", "Beta", "fixed"),
        Column("p", "p", "p"),
        Column("weight", "Weight", "proportion", "Relative weight"),
        Column("percent", "%", "percent", "Relative weight"),
        Column("vif", "VIF", "fixed"),
    ]
    outcome = "log odds" if logistic else "criterion"
    unit = "a predictor's true score" if is_corrected(model) else "a predictor"
    notes = [
        f"N = {model['n'][-1]:,}. B is the change in the {outcome} per unit of {unit}, with the "
        f"others held constant. The weights add up to {divided_r2(model)}.",
        note,
    ]
    if n_rows(data) > n_rows(coefficients):
        notes.append(
            "A predictor with k rows has one weight, and its VIF is the kth root of the "
            "generalized VIF."
        )
    title = "Regression coefficients"
    # The intercept has no weight, and a term of several columns no B.
    columns = [dataclasses.replace(column, sparse=True) for column in columns]
    return Table("coefficients", title, defined(data, *columns), data, sentences(*notes))


def _with_weights(coefficients: Columns, weights: Columns) -> Columns:
    """A term of several columns gets a row of its own, above theirs."""
    shares = {key: weights[key] for key in ("term", "weight", "percent", "vif")}
    parts = [take(coefficients, slice(1))]
    for row, term in enumerate(weights["term"]):
        own = take(coefficients, coefficients["predictor"] == term)
        share = take(shares, slice(row, row + 1))
        parts += [share | own] if n_rows(own) == 1 else [share, own]
    return stacked(parts)


def errors_note(model: Columns, design: Design) -> str:
    """On the coefficients and the standard errors that were computed without resampling."""
    robust = "Standard errors allow for the sampling design and any gaps."
    return sentences(robust if is_robust(model) else "", products_note(design))


def products_note(design: Design) -> str:
    if not design.interactions:
        return ""
    return (
        "The B and p of a variable in a product hold where its other factors are 0; weights and "
        "directions do not depend on that."
    )


def structure_block(coefficients: Columns, level: float) -> Table:
    columns = (
        PREDICTOR,
        Column("beta", "Beta", "fixed"),
        *interval_columns("beta_", "fixed", interval_name(level)),
        Column("structure", "Structure", "proportion"),
        *interval_columns("structure_", "proportion", interval_name(level)),
    )
    return Table(
        "standardized",
        "Standardized and structure coefficients",
        defined(coefficients, *columns),
        take(coefficients, slice(1, None)),
        "Beta is B in standard deviations. A structure coefficient is a predictor's correlation "
        "with the predicted values.",
    )


def gain_blocks(tables: Mapping[str, Columns]) -> list[Table]:
    """The gain in R² over the controls, if there are any."""
    if "control_gain" not in tables:
        return []
    gain = tables["control_gain"]
    columns = (
        Column("r2_controls", "Controls", "proportion", "R²"),
        Column("r2", "All", "proportion", "R²"),
        Column("gain", "Gain", "proportion"),
        Column("adjusted_gain", "Adj. gain", "proportion"),
        Column("f", "F"),
        Column("df1", "df1", "count"),
        Column("df2", "df2", "count"),
        Column("p", "p", "p"),
        Column("p_robust", "Robust p", "p"),
    )
    title = "Gain in R² over the controls"
    return [Table("control_gain", title, defined(gain, *columns), gain, "On all cases.", 0)]


def gain_text(tables: Mapping[str, Columns], design: Design) -> str:
    if "control_gain" not in tables:
        return ""
    row = {name: values[0] for name, values in tables["control_gain"].items()}
    base, gain, adjusted = (
        number(row[key], "proportion") for key in ("r2_controls", "gain", "adjusted_gain")
    )
    verdict, test = "do not clearly add to it", p_value(row["p"])
    if row["p"] < ALPHA <= row["p_robust"]:
        test += f", but robust {p_value(row['p_robust'])}"
    elif row["p"] < ALPHA:
        verdict = "add to it"
    return (
        f"On all cases, the controls ({variables(design.controls)}) reach R² = {base}. The other "
        f"predictors {verdict}: ΔR² = {gain}, adjusted {adjusted}, {test}."
    )


def weights_method(design: Design) -> str:
    """Write "relative weights (Johnson, 2000)"."""
    if design.logistic:
        return "relative weights (Johnson, 2000; Tonidandel & LeBreton, 2010)"
    return "relative weights (Johnson, 2000)"


def products_method(design: Design) -> str:
    """For the methods paragraph of a report with relative weights."""
    if not design.interactions:
        return ""
    return (
        f"For its weight, each product ({variables(design.interactions)}) was replaced by its "
        "residual from all lower-order terms (LeBreton et al., 2013); the coefficients are those "
        "of the ordinary model."
    )


def attenuation_method(descriptives: Columns) -> str:
    """For the methods paragraph, if any predictor has a reliability."""
    known = take(descriptives, np.isfinite(descriptives["reliability"]))
    given = dict(zip(known["variable"], known["reliability"], strict=True))
    if not given:
        return ""
    values = [f"{variable(name)} {number(value, 'proportion')}" for name, value in given.items()]
    return (
        "Correlations were corrected for attenuation (Spearman, 1904; Fuller, 1987), with the "
        f"reliabilities {listed(values, most=len(values))}."
    )


def directions_method(design: Design, descriptives: Columns) -> str:
    """For the methods paragraph."""
    rule = (
        f"A direction was stated where a predictor's correlation was significant at the "
        f"{ALPHA:.0%} level and its slope had the same sign by a one-sided test"
    )
    # A matrix has no extremes, and no cases for robust errors.
    if np.isnan(descriptives["minimum"]).all():
        return f"{rule}."
    source = "Liang & Zeger, 1986" if design.cluster else "White, 1980"
    return f"{rule}, on all cases, with both ordinary and robust standard errors ({source})."

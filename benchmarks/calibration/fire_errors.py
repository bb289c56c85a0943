"""FIRE's two tests when nothing is there to find, in plain and in awkward samples."""

import numpy as np
import pandas as pd

import hullfire
from calibration.study import VARIANTS, Population, fire, percent, simulate, summary

DESIGNS = (
    "normal",
    "reliabilities",
    "skewed",
    "ratings",
    "heavy tails",
    "unequal variances",
    "weights",
    "clusters",
    "ten-level factor",
    "binary criterion",
)


def _sample(random, design, n, predictors, r2):
    """The data and the options that they need. The last predictor is pure noise."""
    shape = design if design in ("skewed", "ratings", "heavy tails") else "normal"
    population = Population(predictors, 0.3, r2, shape)
    data, options = population.draw(random, n), {}
    if design == "reliabilities":
        options["reliability"] = dict.fromkeys(list(data)[1:], 0.75)
        for name in options["reliability"]:
            data[name] = np.sqrt(0.75) * data[name] + np.sqrt(0.25) * random.standard_normal(n)
    elif design == "unequal variances":
        data["y"] *= np.exp(0.4 * data[f"x{predictors}"])
    elif design == "weights":
        data["w"], options["weight"] = random.lognormal(0, 0.7, n), "w"
    elif design == "clusters":
        # Six rows for each respondent, who accounts for half of every variable's variance.
        respondent = np.arange(n) // 6
        shared = population.draw(random, respondent[-1] + 1)
        data = {name: data[name] + shared[name][respondent] for name in data}
        data["respondent"], options["cluster"] = respondent, "respondent"
    elif design == "ten-level factor":
        data[f"x{predictors}"] = random.integers(10, size=n)
        options["categorical"] = [f"x{predictors}"]
    elif design == "binary criterion":
        data["y"], options["model"] = data["y"] > 0.4, "logistic"
    return data, options


def r2_trial(random, design, n, predictors, r2):
    data, options = _sample(random, design, n, predictors, r2)
    if design == "clusters":
        model = fire(data, random, holdout=0, resamples=200, **options)["model"]
    else:
        # The same tests, without the resampling.
        try:
            model = hullfire.relative_weights(data, **options).findings.tables["model"]
        except hullfire.HullfireError as refusal:
            # By chance, corrected correlations can be impossible. Then there is no test.
            if refusal.option != "reliability":
                raise
            return {}
    p, robust = model["p"][0], model["p_robust"][0]
    return {"classical": float(p < 0.05), "default": float(max(p, robust) < 0.05)}


def selection_trial(random, design, n):
    data, options = _sample(random, design, n, 5, 0.45)
    row = {}
    for variant, settings in VARIANTS.items():
        selected = fire(data, random, holdout=0, **options | settings)["selection"]["selected"]
        if len(selected):
            noise = selected[4:] if design == "ten-level factor" else selected[3:]
            row |= {f"{variant} noise": noise.mean(), f"{variant} real": selected[:3].mean()}
    return row


def tables(scale):
    sizes = ((50, 5), (150, 5), (150, 20), (1000, 20))
    cells = [{"design": d, "n": n, "predictors": p, "r2": 0} for d in DESIGNS for n, p in sizes]
    # Fifty rows would be too few clusters.
    cells = [cell for cell in cells if (cell["design"], cell["n"]) != ("clusters", 50)]
    null = simulate(r2_trial, cells, 1000 * scale)
    null["size"] = null["n"].astype(str) + " × " + null["predictors"].astype(str)
    levels = [
        {"design": design}
        | {
            size: " / ".join(percent(own[test]) for test in ("default", "classical"))
            for size in null["size"].unique()
            for own in [group[group["size"] == size]]
        }
        for design, group in null.groupby("design", sort=False)
    ]
    power = simulate(r2_trial, [cell | {"r2": 0.1} for cell in cells[:3]], 1000 * scale)
    selection = pd.concat(
        simulate(selection_trial, [{"design": d, "n": n} for d in DESIGNS], 300 * scale)
        for n in (150, 300)
    )
    rates = {
        f"{kind}, {variant}": (f"{variant} {kind}", percent)
        for kind in ("noise", "real")
        for variant in VARIANTS
    }
    tests = {test: (test, percent) for test in ("default", "classical")}
    return [
        ("A true null of R² rejected at the 5% level (%): default / classical test", levels),
        ("An R² of .10 detected (%)", summary(power, ["n", "predictors"], tests)),
        ("Predictors selected in awkward samples (%)", summary(selection, ["design"], rates)),
    ]

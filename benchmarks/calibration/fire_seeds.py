"""How often two seeds make the same decisions on the same data, at 10,000 resamples."""

import itertools

import pandas as pd

from calibration.study import SHAPES, VARIANTS, Population, fire, percent, simulate, summary


def trial(random, variant, n, predictors, shape):
    data = Population(predictors, shape=shape).draw(random, n)
    options = VARIANTS[variant] | {"holdout": 0, "resamples": 10_000}
    runs = [fire(data, random, **options)["selection"] for _ in range(3)]
    if not len(runs[0]["selected"]):
        return {}
    pairs = [
        (one["selected"] == other["selected"], one["borderline"] | other["borderline"])
        for one, other in itertools.combinations(runs, 2)
    ]
    shares = [
        (same.mean(), same.all(), (same | marked).all(), marked.mean()) for same, marked in pairs
    ]
    return (
        pd.DataFrame(shares, columns=["decisions", "sets", "explained", "marked"]).mean().to_dict()
    )


def tables(scale):
    runs = [("default", 5, 100), ("default", 20, 25), ("published", 5, 30), ("published", 20, 5)]
    frame = pd.concat(
        simulate(
            trial,
            [
                {"variant": variant, "n": n, "predictors": predictors, "shape": shape}
                for n, shape in itertools.product((150, 500), SHAPES)
            ],
            count * scale,
        )
        for variant, predictors, count in runs
    )
    columns = {
        "decisions agree": ("decisions", percent),
        "whole sets agree": ("sets", percent),
        "agree but for borderline ones": ("explained", percent),
        "marked borderline": ("marked", percent),
    }
    return [("Agreement of two seeds (%)", summary(frame, ["variant", "predictors"], columns))]

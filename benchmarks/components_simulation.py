"""How often each criterion finds the true model: the tables in docs/components.md.

python benchmarks/components_simulation.py pls|pca|rkm [SAMPLES]
"""

import sys
import warnings

import numpy as np
import pandas as pd

import hullfire


def frame_of(values):
    return pd.DataFrame(values).add_prefix("v")


def choices(result, column="complexity"):
    return result.tables["criteria"].set_index("criterion")[column]


def pls_sample(random, n, p, traits):
    """Predictors that measure unequally strong traits, which explain 80% of the criterion."""
    scores = random.standard_normal((n, max(traits, 1)))
    shares = 0.4 ** np.arange(scores.shape[1])
    trait_of = np.searchsorted(np.cumsum(shares / shares.sum()), (np.arange(p) + 0.5) / p)
    x = scores[:, trait_of] + 0.5 * random.standard_normal((n, p))
    y = 2 * scores[:, :traits].sum(axis=1) / np.sqrt(max(traits, 1)) + random.standard_normal(n)
    return choices(hullfire.pls(frame_of(np.column_stack([y, x])))) == traits


def pca_sample(random, n, p, traits):
    """Items that each load .6 on one trait; the traits correlate .2."""
    items = 0.8 * random.standard_normal((n, p))
    if traits:
        scores = np.sqrt(0.8) * random.standard_normal((n, traits))
        scores += np.sqrt(0.2) * random.standard_normal((n, 1))
        items += 0.6 * scores[:, np.arange(p) % traits]
    return choices(hullfire.pca(frame_of(items), permutations=200)) == traits


def rkm_sample(random, n, p, clusters):
    """Equal clusters on a circle, with neighbours six standard deviations apart."""
    angles = 2 * np.pi * np.arange(n) / clusters
    values = random.standard_normal((n, p))
    values[:, :2] += (
        3 / np.sin(np.pi / clusters) * np.column_stack([np.cos(angles), np.sin(angles)])
    )
    labels = choices(hullfire.rkm(frame_of(values), starts=20), "label")
    return labels.str.startswith(f"{clusters} clusters on {min(clusters - 1, 2)} ")


DESIGNS = {
    "pls": (pls_sample, [(100, 12), (1000, 12), (100, 50), (60, 200)], (0, 1, 2, 3)),
    "pca": (pca_sample, [(150, 20), (1000, 20)], (0, 1, 2, 5)),
    "rkm": (rkm_sample, [(300, 5), (1000, 50)], (2, 3, 4, 5)),
}


def main(analysis, samples="100"):
    warnings.simplefilter("ignore", hullfire.HullfireWarning)
    draw, shapes, truths = DESIGNS[analysis]
    random = np.random.default_rng(2013)
    shares = {
        (n, p, truth): pd.DataFrame(draw(random, n, p, truth) for _ in range(int(samples))).mean()
        for n, p in shapes
        for truth in truths
    }
    table = 100 * pd.DataFrame(shares).T.rename_axis(["cases", "variables", "true"])
    print(table.round().astype(int).to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])

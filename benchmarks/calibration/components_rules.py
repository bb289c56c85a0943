"""How often each criterion finds the true number of components or clusters."""

import numpy as np

import hullfire
from calibration.study import percent, simulate, summary

CHULL = {"guarded": "chull_guarded", "published": "chull_published"}
PLS = CHULL | {"CV minimum": "cv_minimum", "CV 10% rule": "cv_10_percent"}
PCA = CHULL | {"parallel, 95th": "parallel_95", "MAP": "map", "Kaiser": "kaiser"}
RKM = CHULL | {"Calinski-Harabasz": "calinski_harabasz"}


def _choices(analysis, values, column, **options):
    data = {f"v{number}": own for number, own in enumerate(values.T)}
    criteria = analysis(data, **options).findings.tables["criteria"]
    return dict(zip(criteria["criterion"], criteria[column], strict=True))


def pls_trial(random, **cell):
    """Each trait has 0.4 times the predictors of the one before. Together they give R² = .8."""
    n, p, traits = cell["N"], cell["variables"], cell["true"]
    scores = random.standard_normal((n, max(traits, 1)))
    shares = np.cumsum(0.4 ** np.arange(scores.shape[1]))
    x = scores[:, np.searchsorted(shares / shares[-1], (np.arange(p) + 0.5) / p)]
    x += 0.5 * random.standard_normal((n, p))
    y = 2 * scores[:, :traits].sum(axis=1) / np.sqrt(max(traits, 1)) + random.standard_normal(n)
    chosen = _choices(hullfire.pls, np.column_stack([y, x]), "complexity")
    return {key: float(count == traits) for key, count in chosen.items()}


def pca_trial(random, **cell):
    """Each item loads .6 on one trait, and the traits correlate .2."""
    n, p, traits = cell["N"], cell["variables"], cell["true"]
    items = 0.8 * random.standard_normal((n, p))
    if traits:
        scores = np.sqrt(0.8) * random.standard_normal((n, traits))
        scores += np.sqrt(0.2) * random.standard_normal((n, 1))
        items += 0.6 * scores[:, np.arange(p) % traits]
    chosen = _choices(hullfire.pca, items, "complexity", permutations=200)
    return {key: float(count == traits) for key, count in chosen.items()}


def rkm_trial(random, **cell):
    """Equal clusters on a circle, with neighbours six standard deviations apart."""
    n, p, clusters = cell["N"], cell["variables"], cell["true"]
    angles, radius = 2 * np.pi * np.arange(n) / clusters, 3 / np.sin(np.pi / clusters)
    values = random.standard_normal((n, p))
    values[:, :2] += radius * np.column_stack([np.cos(angles), np.sin(angles)])
    chosen = _choices(hullfire.rkm, values, "label", starts=10)
    truth = f"{clusters} clusters on {min(clusters - 1, 2)} "
    return {key: float(label.startswith(truth)) for key, label in chosen.items()}


STUDIES = {
    "PLS components": (pls_trial, PLS, [(1000, 12), (100, 12), (60, 200)], (0, 1, 2, 3), 200),
    "principal components": (pca_trial, PCA, [(150, 20), (1000, 20)], (0, 1, 2, 5), 200),
    "clusters and components": (rkm_trial, RKM, [(300, 5), (1000, 50)], (2, 3, 5), 20),
}


def table(subject, scale):
    trial, rules, shapes, truths, samples = STUDIES[subject]
    cells = [{"N": n, "variables": p, "true": true} for n, p in shapes for true in truths]
    columns = {f"{rule}, %": (key, percent) for rule, key in rules.items()}
    return (
        f"The true number of {subject} is found (% of samples, Monte Carlo error in brackets)",
        summary(simulate(trial, cells, samples * scale), ["N", "variables", "true"], columns),
    )


def tables(scale):
    return [table(subject, scale) for subject in STUDIES]

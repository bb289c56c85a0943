"""The search is exact, whichever way it runs, and nearly so where a fold's is cut short."""

import itertools
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import hullfire
from hullfire.kernels import all_subsets, bounded_subsets
from hullfire.kernels import best_subsets as kernel
from hullfire.kernels.branch_and_bound import Search
from support import program, simulated


def residual_sum(frame, terms, weights=None):
    root = np.ones(len(frame)) if weights is None else np.sqrt(weights / weights.mean())
    x = pd.get_dummies(frame[list(terms)], drop_first=True, dtype=float).assign(constant=1.0)
    x, y = x.to_numpy() * root[:, None], frame["y"].to_numpy() * root
    return np.sum((y - x @ np.linalg.lstsq(x, y)[0]) ** 2)


def random_problem(seed, p, n=40):
    """Any pattern of correlations. Most seeds add pairs of nearly equal predictors."""
    random = np.random.default_rng(seed)
    x = random.standard_normal((n, p)) @ (np.eye(p) + random.normal(0, seed % 3 / 2, (p, p)))
    for copy in range(seed % 4):
        x[:, -1 - copy] = x[:, copy] + 10.0 ** -(1 + seed % 4) * x[:, -1 - copy]
    y = x @ (random.standard_normal(p) * (random.random(p) < 0.5)) + random.standard_normal(n)
    return pd.DataFrame({"y": y} | {f"x{i + 1}": column for i, column in enumerate(x.T)})


def correlations(frame):
    return np.corrcoef(np.roll(frame.to_numpy(), -1, axis=1).T)


@pytest.fixture(params=["enumerated", "branch and bound"])
def method(request, monkeypatch):
    if request.param != "enumerated":
        monkeypatch.setattr(kernel, "_ENUMERATED", 0)
        monkeypatch.setattr(kernel, "_ALWAYS_ENUMERATED_COLUMNS", 0)


def assert_is_brute_force(frame, keep, force=(), weights=None, rtol=1e-9, **options):
    data = frame if weights is None else frame.assign(w=weights)
    options |= {"force": force, "runners_up": keep - 1, "weight": None if weights is None else "w"}
    models = hullfire.subsets(data, **options).tables["models"]
    free = [name for name in frame.columns[1:] if name not in force]
    width = {name: frame[name].nunique() - 1 for name in frame.select_dtypes("category")}
    everything = pd.DataFrame(
        (sum(width.get(name, 1) for name in terms), residual_sum(frame, terms, weights))
        for size in range(not force, len(free) + 1)
        for terms in ((*force, *own) for own in itertools.combinations(free, size))
    )
    best = everything.sort_values([0, 1]).groupby(0).head(keep)
    np.testing.assert_array_equal(models["complexity"], best[0])
    np.testing.assert_allclose(models["fit"], best[1], rtol=rtol)
    refitted = [residual_sum(frame, terms, weights) for terms in models["terms"]]
    np.testing.assert_allclose(refitted, best[1], rtol=rtol)
    assert models["label"].is_unique


@pytest.mark.parametrize("seed", range(6))
def test_random_and_nearly_collinear_problems(method, seed):
    assert_is_brute_force(random_problem(seed, 7), keep=1 + seed % 3, rtol=1e-5 if seed else 1e-9)


def test_forced_predictors_weights_and_categories(method):
    frame = random_problem(0, 6, n=80)
    frame["x2"] = pd.qcut(frame["x2"], 3, ["a", "b", "c"])
    frame["x5"] = pd.qcut(frame["x5"], 4, ["a", "b", "c", "d"])
    weights = np.random.default_rng(1).uniform(0.5, 3, len(frame))
    assert_is_brute_force(frame, keep=2, weights=weights)
    assert_is_brute_force(frame, keep=3, force=("x3", "x5"))


@pytest.mark.parametrize("seed", range(24))
def test_branch_and_bound_equals_enumeration(seed):
    p, keep = 14 + seed % 6, 1 + 3 * (seed % 5 == 0)
    frame = random_problem(seed, p, n=p + 3 + 20 * (seed % 7))
    arguments = correlations(frame)[None], np.ones(p, int), keep
    enumerated, searched = (kernel.best_subsets(*arguments, in_all=n) for n in (1, 10**6))
    np.testing.assert_allclose(searched.unexplained, enumerated.unexplained, rtol=1e-4)
    if seed % 4 == 0:
        np.testing.assert_array_equal(searched.held, enumerated.held)


@pytest.mark.parametrize("most_cells", [8, 300, 2**22])
def test_the_table_of_all_subsets_is_the_same_in_any_memory(monkeypatch, most_cells):
    monkeypatch.setattr(all_subsets, "_MOST_CELLS", most_cells)
    sizes, frames = np.array([1, 3, 2, 1, 2]), [random_problem(seed, 9) for seed in (0, 1, 4)]
    columns = np.repeat(all_subsets.members(np.arange(32), 5), sizes, axis=1)
    expected = [
        [residual_sum(frame.assign(zero=0), ["zero", *frame.columns[1:][own]]) for frame in frames]
        for own in columns
    ]
    table = all_subsets.whole_table(np.stack([correlations(frame) for frame in frames]), sizes)
    np.testing.assert_allclose(table, np.divide(expected, expected[0]), rtol=1e-7)


@pytest.mark.parametrize("keep", [1, 4])
def test_a_search_in_parts_equals_one_that_goes_on_alone(monkeypatch, keep):
    matrix = correlations(ratings(3, 10_000, 8))
    alone, turns = Search(matrix, keep), 0
    while not alone.ended:
        alone.advance()
        turns += 1
    assert turns > 3
    for threads in "13":
        monkeypatch.setenv("HULLFIRE_THREADS", threads)
        parts, shares = Search(matrix, keep), []
        parts.finish(shares.append)
        np.testing.assert_array_equal(parts.unexplained, alone.unexplained)
        np.testing.assert_array_equal(parts.subsets, alone.subsets)
        assert shares == sorted(shares)
        assert 0 <= shares[0] < shares[-1] == 1


def ratings(seed, n, scales):
    """Five interchangeable items to a scale, which makes the proof long."""
    random = np.random.default_rng(seed)
    traits = random.standard_normal((n, scales)) + 0.65 * random.standard_normal((n, 1))
    items = np.repeat(traits, 5, axis=1) + random.standard_normal((n, 5 * scales))
    frame = pd.DataFrame(np.round(3 + 0.7 * items).clip(1, 5)).add_prefix("x")
    frame.insert(0, "y", traits @ np.linspace(0.3, 0.1, scales) + random.standard_normal(n))
    return frame


@pytest.mark.parametrize(
    "frame",
    [
        ratings(0, 10_000, 7),
        ratings(1, 300, 6),
        random_problem(3, 30, n=200),
        random_problem(5, 30, n=60),
        simulated(2000, [0.1] * 30),
        # The fold that holds the first case leaves a constant.
        ratings(2, 200, 5).assign(rare=np.arange(200) == 0).astype(float),
    ],
    ids=["ratings", "few ratings", "collinear", "few cases", "equal slopes", "singular fold"],
)
def test_folds_that_are_cut_short_err_far_less_than_the_split_does(monkeypatch, frame):
    monkeypatch.setattr(kernel, "_HOPELESS_SHARE", np.inf)

    def path(turns, seed):
        monkeypatch.setattr(kernel, "_TURNS_WITHOUT_PROOF", turns)
        return hullfire.subsets(frame, seed=seed).tables["path"]

    exact = [path(10**6, seed) for seed in (1, 2, 3)]
    # The worst case: the beam search gets no help from the exact one.
    short = path(0, 1)
    assert short["label"].tolist() == exact[0]["label"].tolist()
    assert_far_below_the_splits_error(short, exact)


@pytest.mark.parametrize(
    "frame", [ratings(0, 300, 2), random_problem(3, 11, n=200), simulated(300, [0.3] * 11)]
)
def test_logistic_folds_that_are_cut_short_err_far_less_than_the_split_does(monkeypatch, frame):
    def path(fits, seed):
        monkeypatch.setattr(bounded_subsets, "_FITS_WITHOUT_PROOF", fits)
        noise = np.random.default_rng(0).normal(0, frame["y"].std(), len(frame))
        events = frame.assign(y=frame["y"] + noise > frame["y"].median())
        return hullfire.subsets(events, model="logistic", seed=seed).tables["path"]

    assert_far_below_the_splits_error(path(0, 1), [path(10**6, seed) for seed in (1, 2, 3)])


def assert_far_below_the_splits_error(short, exact):
    between_splits = np.var([own["cv_error"] for own in exact], axis=0, ddof=1).mean()
    assert np.mean((short["cv_error"] - exact[0]["cv_error"]) ** 2) < between_splits / 10**2


def test_a_search_that_is_cut_short_learns_nothing_from_the_others(monkeypatch):
    monkeypatch.setattr(kernel, "_TURNS_WITHOUT_PROOF", 0)
    matrices = np.stack([correlations(ratings(seed, 500, 5)) for seed in range(3)])
    together, alone = (
        kernel.best_subsets(own, np.ones(25, int), 3, proven=False)
        for own in (matrices, matrices[2:])
    )
    np.testing.assert_array_equal(together.held[2:], alone.held)
    np.testing.assert_array_equal(together.unexplained[2:], alone.unexplained)


@pytest.mark.parametrize("proven", [True, False])
@pytest.mark.parametrize("seed", range(8))
def test_the_search_for_any_misfit_equals_enumeration(seed, proven):
    """Without a proof, it is still exact up to ten terms."""
    sizes = np.array([1 + seed % 2, 1, 1 + seed % 3] + [1] * 7)
    needs, keep = np.zeros((10, 10), bool), 1 + seed % 5
    needs[4, [1, 3]] = seed > 3
    matrix = correlations(random_problem(4 * seed, sizes.sum()))[None]
    table = all_subsets.whole_table(matrix, sizes)[:, 0]
    found = bounded_subsets.bounded_subsets(
        lambda held: table[held @ 2 ** np.arange(10)], sizes, needs, keep, needs, proven=proven
    )
    expected = kernel.best_subsets(matrix, sizes, keep, needs=needs)
    np.testing.assert_allclose(found.unexplained, expected.unexplained, rtol=1e-9)


def test_28_predictors_agree_with_leaps(tmp_path):
    frame = random_problem(4, 28, n=120)
    frame.to_csv(tmp_path / "data.csv", index=False)
    (tmp_path / "leaps.R").write_text(
        "found <- leaps::regsubsets(y ~ ., read.csv('data.csv'), nvmax = 28, nbest = 3)\n"
        "cat(format(summary(found)$rss, digits = 15))\n",
        "utf-8",
    )
    ran = subprocess.run([program("Rscript"), "leaps.R"], cwd=tmp_path, capture_output=True)
    assert ran.returncode == 0, ran.stderr
    ours = hullfire.subsets(frame, runners_up=2).tables["models"]["fit"]
    np.testing.assert_allclose(ours, np.array(ran.stdout.split(), float), rtol=1e-7)


def test_sixty_predictors_find_a_pair_that_only_works_together():
    frame = simulated(500, [0.0] * 60, correlation=0)
    frame["x60"] = frame["x7"] + 0.1 * frame["x60"]
    frame["y"] += 20 * (frame["x60"] - frame["x7"])
    tables = hullfire.subsets(frame).tables
    assert len(tables["models"]) == 60
    assert tables["models"].query("selected")["terms"].item() == ["x7", "x60"]


def test_a_matrix_of_equal_correlations_is_all_ties():
    matrix = pd.DataFrame(0.3 + 0.7 * np.eye(51), columns=[f"v{i}" for i in range(51)])
    size = np.arange(51)
    r2 = hullfire.subsets(matrix, n=500).tables["path"]["r2"]
    np.testing.assert_allclose(r2, size * 0.09 / (1 + (size - 1) * 0.3), atol=1e-12)


@pytest.mark.parametrize(("p", "rows"), [(1, 1), (10, 1023), (11, 51), (21, 21)])
def test_runners_up_by_default(p, rows):
    assert len(hullfire.subsets(simulated(60, [0.3] * p)).tables["models"]) == rows


def test_small_problems_do_not_load_the_compiler():
    code = (
        "import sys, numpy, hullfire\n"
        "values = numpy.random.default_rng(0).normal(size=(21, 100)).cumsum(axis=0)\n"
        "data = {f'v{i}': own for i, own in enumerate(values)}\n"
        "hullfire.subsets(data), hullfire.dominance(data)\n"
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

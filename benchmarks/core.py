"""FIRE, duplex and CHull against their fastest peers."""

import logging
import subprocess
import sys
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from kennard_stone import train_test_split
from scipy import stats

import hullfire
from harness import Ratio, best_of, show
from hullfire.api.result import as_dataset
from hullfire.core.progress import silent
from hullfire.kernels.parallel import one_blas_thread, run_blocks
from hullfire.methods.fire.options import FireOptions
from hullfire.methods.fire.selection import SelectionTest
from hullfire.methods.shared.resampling import Subsample
from hullfire.sample.builder import build_sample
from hullfire.sample.cases import select_cases
from inputs import survey

RESAMPLES = 3000


def scipy_selection(values, batch):
    """The BCa test against a random variable. Without a `batch` size, one resample at a time."""
    random = np.random.default_rng(0)
    values = np.column_stack([values[:, 1:], random.standard_normal(len(values)), values[:, 0]])
    values = stats.zscore(values)

    def statistic(rows, axis=-1):
        drawn = values.take(rows, axis=0)
        means = np.ones(rows.shape[-1]) @ drawn / rows.shape[-1]
        covariance = drawn.mT @ drawn / rows.shape[-1] - means[..., None] * means[..., None, :]
        scale = np.sqrt(np.diagonal(covariance, 0, -2, -1))
        correlation = covariance / scale[..., None] / scale[..., None, :]
        eigenvalues, vectors = np.linalg.eigh(correlation[..., :-1, :-1])
        roots = np.sqrt(eigenvalues)[..., None, :]
        beta = vectors / roots @ (vectors.mT @ correlation[..., :-1, -1:])
        weights = ((vectors * roots @ vectors.mT) ** 2 @ beta**2)[..., 0]
        return np.moveaxis(weights[..., :-1] - weights[..., -1:], -1, 0)

    settings = {"n_resamples": RESAMPLES, "confidence_level": 0.99, "method": "BCa", "rng": random}
    rows = (np.arange(len(values)),)
    return stats.bootstrap(rows, statistic, vectorized=bool(batch), batch=batch, **settings)


def our_selection(sample, options):
    with one_blas_thread():
        part = Subsample("all", sample)
        test = SelectionTest(part, options)
        return test.decide(part.resample([test.measure], options.resamples, options.seed, silent))


def whole_run(frame, **options):
    return hullfire.fire(frame, **{"resamples": RESAMPLES} | options).tables["selection"]


def selection():
    for n, p, test_target, run_target in ((281, 5, 5, 1.5), (2500, 20, 20, 4)):
        frame = survey(n, p)
        options = FireOptions(resamples=RESAMPLES)
        sample = build_sample(select_cases(as_dataset(frame), options))
        peers = [
            partial(scipy_selection, frame.to_numpy(), batch) for batch in (None, 16, 100, 500)
        ]
        ours = partial(our_selection, sample, options), partial(whole_run, frame, holdout=0)
        bare = partial(bare_resampling, n, p)
        test, run, least, *peer = best_of(
            *ours, bare, *peers, repeats=8 if p < 10 else 3, in_a_row=3
        )
        name = "`scipy.stats.bootstrap`, best of looped and three batch sizes"
        yield Ratio(f"Selection test, {n:,} × {p}", name, test, min(peer), test_target)
        yield Ratio(f"Whole `fire(holdout=0)`, {n:,} × {p}", "the same", run, min(peer), run_target)
        yield Ratio(f"Selection test, {n:,} × {p}", "its bare bits and algebra", test, least)


def bare_resampling(n, p):
    """What no resampling can spare: 16 random bits for each count, the matrix product that gives
    the covariances, their Cholesky factors, and as many products as their roots take."""
    products = np.ones((n, (p + 2) * (p + 3) // 2), np.float32)
    counts, matrices = np.ones((500, n), np.float32), np.tile(np.eye(p + 1), (500, 1, 1))

    def block(seed):
        np.random.SFC64(seed).random_raw(counts.size // 4)
        counts @ products
        roots = np.linalg.cholesky(matrices).astype(np.float32)
        for _ in range(7):
            roots @ roots

    with one_blas_thread():
        run_blocks(block, range(RESAMPLES // len(counts)))


def bare_products(n, p):
    """Each pick against every case that is still free, in cached blocks, on as many threads."""
    points = np.random.default_rng(0).standard_normal((n, p))

    def against_the_free(picked):
        out = np.empty((128, 512))
        for free in range(picked, n - 512, 512):
            np.matmul(points[picked : picked + 128], points[free : free + 512].T, out=out)

    with one_blas_thread():
        run_blocks(against_the_free, range(0, n - 128, 128))


def kennard_stone(x):
    logging.disable(logging.INFO)
    train_test_split(x, test_size=0.5)


def duplex():
    x, tied = (survey(5000, 20, shape).to_numpy()[:, 1:] for shape in ("normal", "tied"))
    ours, on_ties = best_of(partial(hullfire.duplex, x), partial(hullfire.duplex, tied))
    (peer,) = best_of(partial(kennard_stone, x), repeats=2)
    yield Ratio("Duplex, 5,000 × 20", "`kennard-stone`", ours, peer, 30)
    yield Ratio("Duplex on 1-to-5 ratings", "itself on normal data", on_ties, ours, at_most_times=2)
    x = survey(100_000, 20).to_numpy()[:, 1:]
    times = best_of(partial(hullfire.duplex, x), partial(bare_products, 100_000, 20), repeats=2)
    yield Ratio("Duplex, 100,000 × 20", "its bare matrix products", *times, at_most_times=3)


def chull():
    random = np.random.default_rng(0)
    size = 1_000_000
    scattered = random.integers(1, 2000, size).astype(float)
    distinct = random.permutation(size) + 1.0
    tables = {
        "scattered": (scattered, 1000 / scattered + random.exponential(size=size)),
        "all on the hull": (distinct, 1000 / distinct),
    }
    for name, (complexity, fit) in tables.items():
        times = best_of(
            lambda c=complexity, f=fit: hullfire.chull(c, f, bound="lower").tables["models"],
            partial(np.lexsort, (fit, complexity)),
            repeats=3,
        )
        yield Ratio(f"CHull, 1,000,000 models, {name}", "`numpy.lexsort`", *times, at_most_times=5)


@one_blas_thread()
def statsmodels_loop(frame):
    random = np.random.default_rng(0)
    y, x = frame["y"].to_numpy(float), sm.add_constant(frame.drop(columns="y").to_numpy())
    for _ in range(RESAMPLES):
        rows = random.integers(len(y), size=len(y))
        sm.Logit(y[rows], x[rows]).fit(disp=False)


def surveys():
    for n, p in ((562, 5), (5000, 20)):
        frame = survey(n, p)
        weighted = frame.assign(w=np.random.default_rng(0).lognormal(0, 0.5, n))
        plain, *others = best_of(
            partial(whole_run, frame),
            partial(whole_run, weighted, weight="w"),
            partial(whole_run, frame.assign(c=np.arange(n) // 4), cluster="c"),
        )
        for name, time in zip(("Weighted", "Clustered"), others, strict=True):
            yield Ratio(
                f"{name} FIRE, {n:,} × {p}", "the plain run", time, plain, at_most_times=1.5
            )
        binary = survey(n // 2, p).assign(y=lambda data: data["y"] > 0)
        (ours,) = best_of(partial(whole_run, binary, model="logistic", holdout=0), repeats=3)
        (peer,) = best_of(partial(statsmodels_loop, binary), repeats=1)
        work = f"Whole logistic FIRE, {n // 2:,} × {p}"
        yield Ratio(work, "a statsmodels loop of fits alone", ours, peer, 10)


def under_strain():
    run = partial(whole_run, survey(5000, 20))
    (quiet,) = best_of(run)
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
        (busy,) = best_of(run)
        other.kill()
    yield Ratio("FIRE beside a busy program", "a quiet machine", busy, quiet, at_most_times=2.5)
    # Linux reports the peak; a child's ru_maxrss would include its parent's.
    script = (
        "import hullfire, inputs; hullfire.fire(inputs.survey(100_000, 20)).tables;"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    if sys.platform == "linux":
        peak = int(
            subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parent)
        )
        work = "Peak memory of FIRE, 100,000 × 20"
        yield Ratio(work, "1 GB", peak * 1024e-9, 1, at_most_times=1, unit="GB")


def comparisons():
    warnings.simplefilter("ignore", hullfire.HullfireWarning)
    for group in (selection, duplex, chull, surveys, under_strain):
        yield from group()


if __name__ == "__main__":
    show(comparisons())

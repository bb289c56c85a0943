"""What the families of fitted models share: rival criteria, cross-validation and stability."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from hullfire.core import limits
from hullfire.core.arrays import Columns, Floats, Integers
from hullfire.core.errors import HullfireError
from hullfire.core.options.choosing import FamilyOptions
from hullfire.core.progress import Progress
from hullfire.core.tables import table
from hullfire.core.wording import mention
from hullfire.kernels.parallel import run_blocks, stream
from hullfire.kernels.resampling import draw_counts
from hullfire.sample.sample import Sample

FOLDS = 10
"""Of cross-validation: the usual balance of bias and work."""
FOLD_STREAM, BOOTSTRAP_STREAM, OWN_STREAM = 1, 2, 3
"""The first element of a random stream's path. The last is for a family's own purposes."""

# Enough for a smooth progress bar. Each block has its own random stream.
_MOST_BLOCKS = 500
# The 10% rule, which the CHull paper sets beside the minimum.
_CV_ALLOWANCE = 0.10
# Errors that differ by less than this share of the largest are equal.
_CV_ROUNDING = 1e-12


class Model(NamedTuple):
    """A model that a criterion chooses. It need not be in the table `models`."""

    label: str
    complexity: float


NO_CHOICE = Model("no choice", np.nan)
"""The criterion cannot decide, which differs from deciding on the model of complexity 0."""


def model_at(models: Columns, position: int | np.integer) -> Model:
    return Model(models["label"][position], float(models["complexity"][position]))


def selected_model(models: Columns, otherwise: Model = NO_CHOICE) -> Model:
    """The first selected model of a table that `hull.choose` made."""
    selected = np.flatnonzero(models["selected"])
    return model_at(models, selected[0]) if len(selected) else otherwise


def criteria_table(choices: Mapping[str, Model], rule: str) -> Columns:
    """The table `criteria`, from each criterion's key to its choice.

    CHull's keys are "chull_guarded" and "chull_published"; `rule` says which one decides.
    """
    deciding = f"chull_{rule}"
    keys = sorted(choices, key=lambda key: key != deciding)
    decided = choices[deciding].label != NO_CHOICE.label
    return table(
        criterion=keys,
        label=[choices[key].label for key in keys],
        complexity=np.array([choices[key].complexity for key in keys], float),
        agrees=[decided and choices[key].label == choices[deciding].label for key in keys],
    )


def require_affordable(
    option: str, times: int, work: float, cure: str = "", least: int = 1
) -> None:
    """Refuse to repeat `work`, a rough count of multiplications, more `times` than is allowed.

    `least` is the smallest number of times that the option takes.
    """
    most = int(limits.REFITTING_WORK / work)
    if times > most:
        fewer = "Analyse"
        if most >= least:
            fewer = f"Use at most {most:,}, or analyse"
        elif least > 1:
            fewer = f"Use {mention(option, 0)}, or analyse"
        raise HullfireError(
            f"{mention(option, times)} is past the limit of work for data of this size. "
            f"{fewer} fewer variables or cases{cure}.",
            option,
        )


def bootstrap_choices(
    winner: Callable[[Floats, np.random.Generator], Model],
    sample: Sample,
    options: FamilyOptions,
    progress: Progress,
) -> list[Model]:
    """The `winner` of each bootstrap sample, which it gets as case weights with a mean of 1."""
    size = -(-options.resamples // _MOST_BLOCKS)

    def work(start: int) -> list[Model]:
        random = stream(options.seed, BOOTSTRAP_STREAM, start)
        winners = []
        for _ in range(min(size, options.resamples - start)):
            weights = draw_counts(random, 1, sample.n)[0] * sample.case_weights
            winners.append(winner(weights / weights.mean(), random))
        return winners

    blocks = run_blocks(work, range(0, options.resamples, size), partial(progress, "Bootstrap"))
    return [model for block in blocks for model in block]


def stability_table(winners: Sequence[Model], selected: Model) -> Columns:
    """The table `stability`, from the model chosen in each bootstrap sample.

    The commonest model comes first. The one `selected` in the data is listed even if it never wins.
    """
    counts = Counter(winner.label for winner in winners)
    models = {model.label: model for model in (*winners, selected)}
    labels = sorted(
        models,
        key=lambda label: (
            -counts[label],
            np.nan_to_num(models[label].complexity, nan=np.inf),
            label,
        ),
    )
    count = np.array([counts[label] for label in labels])
    return table(
        label=labels,
        complexity=np.array([models[label].complexity for label in labels], float),
        count=count,
        percent=100 * count / max(len(winners), 1),
        selected=[label == selected.label != NO_CHOICE.label for label in labels],
    )


def fold_numbers(sample: Sample, seed: int) -> Integers:
    """Each case's cross-validation fold, from 0. Fewer than ten cases make fewer folds."""
    folds: Integers = stream(seed, FOLD_STREAM).permutation(sample.n) % FOLDS
    return folds


def cross_validation_choices(errors: Floats) -> dict[str, int]:
    """Positions that the minimum and the 10% rule choose; `errors` run from the simplest model.

    The 10% rule takes the simplest model whose error is within 10% of the minimum.
    """
    allowances = {"cv_minimum": 0.0, "cv_10_percent": _CV_ALLOWANCE}
    rounding = _CV_ROUNDING * np.nanmax(errors[np.isfinite(errors)])
    return {
        key: int(np.argmax(errors <= np.nanmin(errors) * (1 + allowance) + rounding))
        for key, allowance in allowances.items()
    }

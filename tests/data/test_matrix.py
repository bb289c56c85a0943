"""A correlation matrix in place of cases."""

import numpy as np
import pytest

import hullfire
from data.saving import NAMES, SURVEY, pspp, save
from hullfire import HullfireError

R, COV = SURVEY.corr().to_numpy(), SURVEY.cov().to_numpy()
MEAN, SD = SURVEY.mean().tolist(), SURVEY.std().tolist()
EXPECTED = hullfire.relative_weights(SURVEY).tables


def table(cell, corner=None):
    rows = [[name, *(cell(i, j) for j in range(4))] for i, name in enumerate(NAMES)]
    return [[corner, *NAMES], *rows]


FULL = table(lambda i, j: R[i, j])
LOWER = table(lambda i, j: R[i, j] if j <= i else None, "Variable")
WITHOUT_N = {
    "full": FULL,
    "unnamed_rows": [row[1:] for row in FULL],
    "lower": LOWER,
    "upper": table(lambda i, j: R[i, j] if j >= i else None),
    "dashes": table(lambda i, j: R[i, j] if j < i else "—" if i == j else None),
    "no_diagonal": table(lambda i, j: R[i, j] if j < i else None),
    "stars": table(lambda i, j: f"{R[i, j]}**" if j < i else 1 if i == j else None),
    "rows_in_another_order": [FULL[0], *FULL[:0:-1]],
    "names_on_the_right": [[*row[1:], row[0]] for row in FULL],
    "titled": [["Table 1"], [], *LOWER, ["Note. * p < .05"]],
    "journal": [
        [row[0], mean, sd, *row[1:]]
        for row, mean, sd in zip(LOWER, ["M", *MEAN], ["SD", *SD], strict=True)
    ],
    "covariances": table(lambda i, j: COV[i, j]),
}
WITH_N = {
    "statistics_below": [*LOWER, ["Mean", *MEAN], ["SD", *SD], ["N", *[30] * 4]],
    "one_n": [*LOWER, [], ["N", 30]],
    "misspelled_row": [*FULL[:2], ["x 1", *FULL[2][1:]], *FULL[3:], ["N", *[30] * 4]],
    "spss_layout": [
        ["rowtype_", "varname_", *NAMES],
        ["mean", None, *MEAN],
        ["n", None, *[30] * 4],
        *(["corr", *row] for row in LOWER[1:]),
    ],
    "spss_output": [
        ["Correlations"],
        [None, None, *NAMES],
        *(
            line
            for name, *values in FULL[1:]
            for line in (
                [name, "Pearson Correlation", *(1 if r > 0.999 else f"{r}*" for r in values)],
                [None, "Sig. (2-tailed)", *(None if r > 0.999 else 0.02 for r in values)],
                [None, "N", *[30] * 4],
            )
        ),
        ["*. Correlation is significant at the 0.05 level (2-tailed)."],
    ],
}


def assert_same_weights(path, **options):
    tables = hullfire.relative_weights(path, criterion="y", **options).tables
    weights = tables["weights"].set_index("term")["weight"]
    np.testing.assert_allclose(weights[NAMES[1:]], EXPECTED["weights"]["weight"], rtol=1e-7)
    assert tables["model"]["n"].item() == 30


@pytest.mark.parametrize("form", ["matrix.csv", "matrix.xlsx"])
@pytest.mark.parametrize("name", WITHOUT_N)
def test_a_square_table_needs_its_n(name, form, tmp_path):
    path = save(tmp_path / form, WITHOUT_N[name])
    assert_same_weights(path, n=30)
    with pytest.raises(HullfireError, match="does not state its number of cases"):
        hullfire.relative_weights(path)


@pytest.mark.parametrize("form", ["matrix.csv", "matrix.xlsx"])
@pytest.mark.parametrize("name", WITH_N)
def test_a_matrix_that_states_its_n(name, form, tmp_path):
    assert_same_weights(save(tmp_path / form, WITH_N[name]))


def test_a_matrix_file_written_by_pspp(tmp_path):
    rows = [("MEAN", MEAN), ("SD", SD), ("N", [30] * 4)]
    rows += [("CORR", R[at, : at + 1]) for at in range(4)]
    data = "\n".join(" ".join([kind, *map(str, values)]) for kind, values in rows)
    pspp(
        f"MATRIX DATA VARIABLES=ROWTYPE_ y x1 x2 x3.\nBEGIN DATA\n{data}\nEND DATA.\n"
        "SAVE OUTFILE='matrix.sav'.\nLIST.\n",
        tmp_path,
    )
    assert_same_weights(tmp_path / "matrix.sav")


def test_a_frame_of_correlations():
    assert_same_weights(SURVEY.corr(), n=30)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (lambda i, j: 0.85 if i == j else R[i, j], "0.85 on its diagonal for y"),
        (lambda i, j: R[i, j] + 0.1 * (i > j), "gives y and x1 two values"),
        (lambda i, j: None if i + j == 1 else R[i, j], "x1 and y is missing"),
        (lambda i, j: 45 if i + j == 1 else R[i, j], "x1 and y is 45"),
    ],
)
def test_a_faulty_matrix_is_never_read_as_cases(cell, message, tmp_path):
    with pytest.raises(HullfireError, match=message):
        hullfire.relative_weights(save(tmp_path / "matrix.csv", table(cell)), n=30)


@pytest.mark.parametrize("deviations", [[], [["SD", None, *SD[1:]]]])
def test_means_without_every_deviation_give_the_equation_for_z_scores(deviations, tmp_path):
    path = save(tmp_path / "matrix.csv", [*LOWER, ["Mean", *MEAN], *deviations])
    result = hullfire.relative_weights(path, n=30)
    betas = np.linalg.solve(R[1:, 1:], R[1:, 0])
    np.testing.assert_allclose(result.tables["equation"]["b"], [0, *betas], atol=1e-9)
    assert "results are for z-scores" in result.outcome.notes[-1]

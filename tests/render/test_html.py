"""What the page's source holds, and what notebooks get."""

import re

import hullfire
from support import simulated


def source(result, tmp_path):
    result.save(tmp_path / "report.html")
    return (tmp_path / "report.html").read_text("utf-8")


def test_the_page_holds_no_raw_data(tmp_path):
    frame = simulated(300).round(5) * 1000
    frame["email"] = [f"person{i}@example.org" for i in range(len(frame))]
    frame.index = [f"respondent{i}" for i in range(len(frame))]
    path = tmp_path / "private folder" / "data.csv"
    path.parent.mkdir()
    frame.to_csv(path)
    for data in (frame, path):
        page = source(hullfire.fire(data, resamples=200, detail="full"), tmp_path)
        assert not re.search("example.org|respondent\\d|private folder|octet-stream", page)
        assert not any(f"{value:.2f}" in page for value in frame["x1"][frame["x1"].abs() > 1500])


def test_without_the_residual_plot_the_page_does_not_grow_with_the_cases(tmp_path):
    small, large = (
        len(source(hullfire.fire(simulated(n), resamples=200, residual_plot=False), tmp_path))
        for n in (300, 3000)
    )
    assert abs(large - small) < 1000


def test_points_do_not_give_away_the_order_of_the_rows(tmp_path):
    frame = simulated(300)

    def paths(data):
        return re.findall(r' d="([^"]*)"', source(hullfire.fire(data, resamples=200), tmp_path))

    assert paths(frame) == paths(frame.sample(frac=1, random_state=1))


def test_pages_stay_small(many_cases, many_models, tmp_path):
    assert len(source(many_cases, tmp_path)) < 1_000_000
    assert len(source(many_models, tmp_path)) < 2_000_000


def test_symbols_are_in_italics(results, tmp_path):
    page = source(results("relative_weights"), tmp_path)
    assert "<i>R</i>² = .459" in page
    assert "<i>F</i>(5, 556) = 94.39, <i>p</i> &lt; .001" in page


def test_a_notebook_gets_the_report_and_keeps_its_own_look(result):
    fragment = result._repr_html_()
    assert "<script" not in fragment
    assert " id=" not in fragment
    assert "mathjax_ignore" in fragment
    assert fragment.count("<figure") == len(result.figures)
    styles = re.sub(r"/\*.*?\*/", "", re.search("<style>(.*)</style>", fragment, re.DOTALL)[1])
    selectors = ",".join(re.findall(r"([^{}]+)\{", styles)).split(",")
    assert all(selector.strip().startswith(".hullfire-report") for selector in selectors)


def test_a_notebook_is_not_flooded(many_models):
    fragment = many_models._repr_html_()
    assert len(fragment) < 500_000
    assert "Of 100,000 rows, this table has the first 60." in fragment


def test_a_chapter_has_its_book_in_italics(results):
    book = "<i>New approaches in classification and data analysis</i> (pp. 212–219)"
    assert book in results("rkm")._repr_html_()

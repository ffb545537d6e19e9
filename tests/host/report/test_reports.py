"""Reports, opened in headless Chromium. With COVEY_SCREENSHOTS, pictures go into that folder."""

import json
import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from sklearn.decomposition import PCA

HOSTILE = "</script><b>"
MARKS = ".point, .js-line, .hm image, .box"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if program is None:
        pytest.skip("Chromium is not installed; scripts/setup installs it")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def view(browser, request):
    """Opens a folder's report, which must draw these charts, log nothing and fetch nothing."""
    page = browser.new_page(viewport={"width": 1280, "height": 900}, offline=True)
    trouble = []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("request", lambda sent: sent.url.startswith("http") and trouble.append(sent.url))

    def open_report(folder, charts):
        page.goto(Path(folder, "report.html").resolve().as_uri())
        page.wait_for_selector("body[data-drawn]")
        if shots := os.environ.get("COVEY_SCREENSHOTS"):
            page.screenshot(path=Path(shots, f"{request.node.name}.png"), full_page=True)
        assert page.locator(".card:has(.chart) h3").all_text_contents() == charts
        assert all(chart.locator(MARKS).count() > 0 for chart in page.locator(".chart").all())
        assert page.locator("b, tspan[style*=bold]").count() == 0
        return page

    yield open_report
    page.close()
    assert trouble == []


def figures(page):
    return json.loads(page.locator("#figures").text_content())


FIT_CHARTS = ["Clusters and centres", "Sizes", "Convergence", "What sets each cluster apart"]
SWEEP_CHARTS = ["Convergence by evaluations", "Convergence by time", "Over the seeds", "Mean ranks"]


def test_a_fit_shows_names_as_text_and_saves_svg(covey, view):
    rows = "".join(f"<b>{i},{i % 3 * 10 + i / 20},{i % 5},<b>{i % 3}\n" for i in range(30))
    Path("t.csv").write_text(f"id,{HOSTILE},a &amp; $b$ %{{x}},town\n{rows}gap,,1,<b>0\n")
    covey("fit", "t.csv", "-k", 3, "--out", "o")
    assert covey.json("report", "o")["warnings"] == []
    page = view("o", FIT_CHARTS)
    assert page.locator(".xtitle").first.text_content() == HOSTILE
    assert page.locator(".ytitle").first.text_content() == "a &amp; $b$ %{x}"
    assert f"high {HOSTILE} (20.77 against 10.72)" in page.locator("table").text_content()
    assert "often town=<b>2 (100% against 33%)" in page.locator("table").text_content()
    assert page.locator(".chart").first.locator(".point").count() == 30 + 3
    with page.expect_download() as saving:
        page.get_by_text("Save as SVG").first.click()
    assert saving.value.suggested_filename == "clusters-and-centres.svg"
    assert HOSTILE in ElementTree.parse(saving.value.path()).getroot().itertext()


def test_many_features_are_seen_along_their_principal_components(covey, view):
    covey("generate", "--rows", 400, "--dims", 6, "-k", 4, "--spreads", 2, "--out", "x.npy")
    covey("fit", "x.npy", "-k", 4, "--scale", "standard", "--format", "npy", "--out", "o")
    covey("report", "o")
    scatter = figures(view("o", FIT_CHARTS))["scatter"]
    rows, labels = np.load("x.npy"), np.load("o/labels.npy")
    pca = PCA(2)
    expected = pca.fit_transform((rows - rows.mean(axis=0)) / rows.std(axis=0))
    for axis, name in enumerate("xy"):
        points = np.array(scatter["points"][name])
        assert abs(points) == pytest.approx(abs(expected[:, axis]), abs=1e-3)
        means = [points[labels == cluster].mean() for cluster in range(4)]
        assert scatter["centers"][name] == pytest.approx(means)
        assert f"{100 * pca.explained_variance_ratio_[axis]:.1f}%" in scatter["axes"][axis]


def test_ten_million_rows_are_all_counted_in_a_small_file(covey, view):
    data = {"generate": {"rows": 10_000_000, "k": 7, "seed": 2}, "dtype": "float32"}
    flags = ["-k", 7, "--train-rows", 5000, "--scores", "none", "--format", "npy", "--out", "o"]
    covey("run", "-", *flags, stdin=json.dumps({"data": data}))
    covey("report", "o")
    assert Path("o/report.html").stat().st_size < 10_000_000
    page = view("o", FIT_CHARTS)
    assert page.locator(".chart").first.locator(".imagelayer image").count() == 1
    density = figures(page)["scatter"]["density"]
    assert sum(density["counts"]) + density["outside"] == 10_000_000
    by_cluster = np.bincount(density["clusters"], density["counts"])
    assert by_cluster == pytest.approx(figures(page)["sizes"], rel=0.02)


def test_categories_are_drawn_by_their_levels_beside_a_front(covey, view):
    rows = "".join(f"{'ab'[i % 2]},{'xy'[i % 2]},{'pqr'[i % 3]}\n" for i in range(24))
    Path("c.csv").write_text("one,two,three\n" + rows)
    covey("fit", "c.csv", "-k", 2, "--algorithm", "nsga-fmc", "--max-iter", 3, "--out", "o")
    covey("report", "o")
    page = view("o", [*FIT_CHARTS[:3], "Pareto front", FIT_CHARTS[3]])
    assert "often one=a (100% against 50%)" in page.locator("table").text_content()


def test_changed_or_missing_data_leaves_the_centres(covey, view):
    covey("fit", "b.csv", "-k", 2, "--out", "o")
    assert covey.json("report", "o")["warnings"] == []
    Path("b.csv").write_text("x\n0\n1\n2\n10\n11\n13\n")
    assert "changed since the fit" in covey("report", "o").stderr
    Path("b.csv").unlink()
    assert "b.csv" in covey("report", "o").stderr
    assert "only the centres" in view("o", FIT_CHARTS).locator(".warning").text_content()
    covey("fit", "-", "-k", 1, "--out", "o", "--overwrite", stdin="1\n2\n")
    assert not Path("o/report.html").exists()
    assert "pipe" in covey("report", "o").stderr


def test_a_sweep(covey, view):
    config = {
        "datasets": [
            {"name": HOSTILE, "generate": {"rows": 200, "k": 6, "spreads": 2}, "k": 6},
            {"path": "b.csv", "k": [2, 7]},
        ],
        "algorithms": [{"name": "de", "label": HOSTILE}, "pso", {"init": "forgy", "n_init": 1}],
        "seeds": "1..8",
        "budget": {"max_evaluations": 1500},
    }
    covey("run", "-", "--out", "o", stdin=json.dumps(config), status=5)
    written = Path("o/report.html").read_bytes()
    Path("o/report.html").unlink()
    covey("report", "o")
    assert Path("o/report.html").read_bytes() == written
    page = view("o", ["Mean ranks", *SWEEP_CHARTS, *SWEEP_CHARTS])
    for where in ("h2", ".legendtext", ".ytick", "td"):
        assert HOSTILE in page.locator(where).all_text_contents()
    assert "8 runs failed" in page.locator(".warning").first.text_content()
    page.get_by_label("gap to the best").first.uncheck()
    page.wait_for_selector(".ytitle:text-is('sse')")

    problem = figures(page)["problems"][0]
    finals = np.array(covey.column("o/runs.csv", "objective")[:24], float).reshape(3, 8)
    ends = [contender["evaluations"]["median"][-1] for contender in problem["contenders"]]
    assert ends == pytest.approx(np.median(finals, axis=1))


def test_many_problems_are_shown_one_at_a_time(covey, view):
    config = {"datasets": [{"generate": {"rows": 50}, "k": [*range(1, 9)]}]}
    covey("run", "-", "--out", "o", stdin=json.dumps(config))
    page = view("o", SWEEP_CHARTS[:3])
    page.select_option("select", index=7)
    page.wait_for_selector("section:has(h2:text('k=8')) .box", state="attached")


def test_a_choice_of_k(covey, view):
    covey("generate", "--rows", 300, "-k", 4, "--spreads", 0.5, "--out", "x.csv")
    config = {"data": {"path": "x.csv"}, "algorithm": {"k_range": "2..8"}}
    choice = covey.json("run", "-", "--out", "o", stdin=json.dumps(config))
    covey("report", "o")
    curves = [name for name, criterion in choice["criteria"].items() if criterion.get("values")]
    page = view("o", ["objective", *curves])
    assert page.locator("h1").text_content() == f"Best k: {choice['best_k']}"


def test_a_benchmark(covey, view):
    flags = ["-k", 3, "--rows", 3000, "--dims", 2, "--repeats", 1, "--out", "o"]
    covey("bench", *flags, "--device", "cpu")
    view("o", ["Time by size"])
    assert "--overwrite" in covey.refuses("bench", *flags, status=2)
    covey("bench", *flags, "--device", "reference", "--overwrite")
    covey("report", "o")
    assert view("o", ["Time by size", "Speed-up"]).get_by_text("identical").count() == 3


def test_other_folders_and_files_are_refused(covey):
    assert "result.json" in covey.refuses("report", "nowhere", status=3)
    covey("fit", "b.csv", "-k", 2, "--out", "o")
    covey("predict", "o", "b.csv", "--out", "p")
    assert "nothing to draw" in covey.refuses("report", "p", status=3)
    Path("o/report.html").write_text("mine")
    assert "did not write it" in covey.refuses("report", "o", status=2)
    Path("o/report.html").unlink()
    for text in ("{", '{"covey": 1, "objective": 1}', '{"a":' * 100_000 + "1" + "}" * 100_000):
        Path("o/result.json").write_text(text)
        covey.refuses("report", "o", status=3)

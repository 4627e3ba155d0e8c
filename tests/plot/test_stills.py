import itertools
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from scipy import ndimage

import antring
from antring import InputError, Problem, plot

CAPITALS = Path(__file__).parents[2] / "examples" / "capitals.csv"


def scattered(size, dimensions=2, **options):
    points = np.random.default_rng(size).random((size, dimensions))
    return antring.solve(Problem.from_points(points), iterations=1, seed=1, **options)


def part(ax, name):
    return next(child for child in ax.get_children() if child.get_gid() == name)


def new_axes():
    return Figure().add_subplot()


@pytest.mark.parametrize("ending, mark", [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF")])
def test_the_ending_chooses_the_format_and_nothing_else_is_left(tmp_path, ending, mark):
    scattered(8).plot(path := tmp_path / f"tour.{ending}")
    assert path.read_bytes().startswith(mark)
    assert list(tmp_path.iterdir()) == [path]
    assert not pyplot.get_fignums()


def test_an_unknown_ending_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"must end in \.png"):
        scattered(8).plot(tmp_path / "tour.bmp")


def test_with_no_path_the_figure_is_pyplots():
    matplotlib.use("agg")
    ax = scattered(8).plot()
    assert ax is pyplot.gca()
    pyplot.close()


def test_the_line_is_the_tour_on_the_axes_given():
    result, ax = scattered(9), new_axes()
    assert result.plot(ax=ax) is ax
    visits = [*result.tour, result.tour[0]]
    assert np.array_equal(part(ax, "tour").get_xydata(), result.problem.points[visits])
    assert ax.get_aspect() == 1


def test_an_open_route_has_its_ends_marked_and_no_way_back():
    result = scattered(9, start=3, end=5)
    ax = result.plot(ax=new_axes())
    assert len(part(ax, "tour").get_xydata()) == 9
    for name, city in (("start", 3), ("end", 5)):
        assert np.array_equal(part(ax, name).get_xydata(), result.problem.points[[city]])


def test_arrows_follow_a_directed_route_and_the_picture_says_how_it_was_laid_out():
    costs = [[0, 1, 9, 2], [9, 0, 9, 1], [1, 9, 0, 9], [9, 9, 1, 0]]
    ax = antring.solve(Problem.from_matrix(costs)).plot(ax=new_axes())
    line, arrows = part(ax, "tour").get_xydata(), part(ax, "arrows")
    assert arrows.N == 4
    for middle, direction in zip(arrows.XY, np.column_stack([arrows.U, arrows.V])):
        leg = np.linalg.norm((line[1:] + line[:-1]) / 2 - middle, axis=1).argmin()
        step = line[leg + 1] - line[leg]
        assert direction == pytest.approx(step / np.linalg.norm(step))
    assert any("multidimensional scaling" in text.get_text() for text in ax.texts)


def test_few_cities_are_labelled_and_no_label_covers_another():
    ax = antring.solve(CAPITALS, iterations=1).plot(ax=Figure((8, 7)).add_subplot())
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text()]
    assert len(boxes) > 40
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))
    assert not scattered(100).plot(ax=new_axes()).texts


def test_names_stay_text(tmp_path):
    names = ["$\\nonsense$", "<script>--><b>", "bell\x07\n"]
    result = antring.solve(Problem.from_points([[0, 0], [1, 0], [0, 1]], ids=names))
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        result.plot(path := tmp_path / "tour.svg", title="$\\nonsense too$")
    texts = {element.text for element in ElementTree.parse(path).iterfind(".//{*}text")}
    ax = result.plot(ax=new_axes())
    assert "$\\nonsense too$" in texts
    assert {text.get_text() for text in ax.texts} == {*names[:2], "bell"}


def test_the_line_style_is_one_path_through_every_city(tmp_path):
    result = antring.solve(Problem.from_points([[x, x % 2 / 1e3] for x in range(300)]), "som")
    result.plot(path := tmp_path / "art.svg", style="line")
    (line,) = ElementTree.parse(path).iterfind(".//{*}path")
    assert len(re.findall("[ML]", line.get("d"))) == 301


def test_three_dimensions_get_their_own_axes_or_a_view_from_above(tmp_path):
    result = scattered(12, dimensions=3)
    assert part(result.plot(tmp_path / "tour.png"), "tour").axes.name == "3d"
    assert any("from above" in text.get_text() for text in result.plot(ax=new_axes()).texts)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "problem",
    [
        Problem.from_points([[1, 2]]),
        Problem.from_points([[3, 4]] * 5),
        Problem.from_points([[3, 5], [0, 5], [7, 5]]),
        Problem.from_latlon([90, 89, -90], [0, 180, -180]),
        Problem.from_latlon([0], [180]),
        Problem.from_matrix([[0, 2], [5, 0]]),
    ],
)
def test_degenerate_maps_are_drawn_whole(tmp_path, problem):
    ax = antring.solve(problem).plot(tmp_path / "tour.svg")
    line = part(ax, "tour").get_xydata()
    assert (np.nanmin(line, axis=0) >= ax.viewLim.min).all()
    assert (np.nanmax(line, axis=0) <= ax.viewLim.max).all()


def test_the_length_curve_is_the_history():
    colony = antring.AntColony(variant="ant-system", local_search=False)
    result = antring.solve(scattered(30).problem, colony, iterations=20, seed=1)
    ax = plot.draw_history(result, ax=new_axes())
    assert np.array_equal(ax.lines[0].get_xdata(), result.history.iteration)
    assert np.array_equal(ax.lines[0].get_ydata(), result.history.length)
    assert ax.get_xlabel() == "round"


def test_a_notebook_shows_a_short_summary():
    result = antring.solve(scattered(5000, method="som").problem, "som", iterations=10)
    assert "5000 cities" in repr(result).replace(",", "") and len(repr(result)) < 200


def test_a_title_keeps_its_lines_and_loses_what_no_file_can_hold(tmp_path):
    ax = scattered(4).plot(path := tmp_path / "tour.svg", title="one\0two\nthree\udc80")
    assert ax.get_title("left") == "one two\nthree "
    assert ElementTree.parse(path).getroot().tag.endswith("svg")


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_solid_scribble_covers_the_same_pixels_and_stays_a_path(
    tmp_path, monkeypatch, dimensions
):
    def blue():
        result.plot(tmp_path / "tour.png")
        red, _, blue, _ = pyplot.imread(tmp_path / "tour.png").T
        return blue > red + 0.2

    result = scattered(30, dimensions)
    smooth = blue()
    monkeypatch.setattr("antring.plot.tour.SOLID_SIDES", 0)
    thin = blue()
    assert smooth.sum() / 10 < thin.sum() < smooth.sum() / 2
    assert smooth[thin].mean() > 0.95
    result.plot(path := tmp_path / "tour.svg")
    assert "<image" not in path.read_text() and "#0072b2" in path.read_text()


def test_a_long_route_has_no_gap(tmp_path):
    size = 2100
    rows, columns = np.divmod(np.arange(size), 50)
    snake = np.column_stack([np.where(rows % 2, 49 - columns, columns), rows])
    result = antring.solve(Problem.from_points(snake), closed=False, time_limit=0)
    replace(result, tour=np.arange(size)).plot(path := tmp_path / "tour.png")
    pieces, _ = ndimage.label(pyplot.imread(path)[..., 0] < 0.4)
    assert (np.bincount(pieces.ravel())[1:] > 5000).sum() == 1  # letters and markers are smaller

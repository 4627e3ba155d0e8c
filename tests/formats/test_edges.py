from math import inf

import pytest
from sample_files import COSTS, EDGES, NAMES, as_csv, read_content

from antring import InputError

STAR = "from,to,km\nhub,a,1\nhub,b,2\nhub,c,3\n"


@pytest.mark.parametrize(
    "rows", [EDGES, EDGES[1:], *([h.split(), *EDGES[1:]] for h in ("Source Target Fare", "a b c"))]
)
def test_edges_go_both_ways(tmp_path, rows):
    problem = read_content(tmp_path, as_csv(rows))
    assert (problem.ids, problem.matrix.tolist()) == (NAMES, COSTS)


def test_a_short_list_is_not_taken_for_a_matrix(tmp_path):
    assert read_content(tmp_path, "from,to,km\nA,B,1\nB,C,2\nA,C,3\n").length([0, 1, 2]) == 6


def test_directed_edges_keep_zero_costs_and_the_cheapest_of_parallel_ones(tmp_path):
    problem = read_content(tmp_path, "01 2 0\n2 3 5\n2 3 4\n3 01 7\n3 3 1\n", directed=True)
    assert problem.ids == ["01", "2", "3"]
    assert problem.matrix.tolist() == [[0, 0, inf], [inf, 0, 4], [7, inf, 0]]


def test_a_name_is_one_node_however_its_accents_and_spaces_were_typed(tmp_path):
    text = "from,to,km\nb,La Bañeza,1\nLa  Ban\u0303eza , c,2\nc,b,3\nb,c,3\n"
    problem = read_content(tmp_path, text)
    assert (problem.ids, problem.length([0, 1, 2])) == (["b", "La Bañeza", "c"], 6)


def test_revisiting_takes_shortest_paths_between_the_stops(tmp_path):
    assert read_content(tmp_path, STAR, revisit=True).length([0, 1, 2, 3]) == 12
    problem = read_content(tmp_path, STAR, revisit=True, stops=["C", "a"])
    assert (problem.ids, problem.length([0, 1])) == (["c", "a"], 8)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (STAR + "a,hub,9\n", {}, "1 one way and 9 the other; add --directed"),
        (STAR + "a,,9\n", {}, "line 5, column 'to' is empty"),
        (STAR + "\n ,a,9\n", {}, "line 6, column 'from' is empty"),
        (STAR, {"stops": ["d"]}, "no edge has the stop 'd'"),
        ("from,to,km,minutes\na,b,1,2\n", {}, "choose with --cost"),
    ],
)
def test_bad_edges(tmp_path, content, options, message):
    with pytest.raises(InputError, match=message):
        read_content(tmp_path, content, **options)


def test_time_windows_do_not_make_places_an_edge_list(tmp_path):
    assert read_content(tmp_path, "name,from,to,x,y\nA,8,9,1,2\nB,9,10,3,4\n").ids == ["A", "B"]

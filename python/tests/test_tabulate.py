import collections
import itertools
import json
import math
import random
import runpy
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import noughts

THREE_MARKS = Path(__file__).parents[2] / "examples" / "three_marks.py"


def test_three_marks_each_has_the_published_figures():
    """From camitermine/tic-tac-fade, docs/solver-results.md."""
    rules = runpy.run_path(THREE_MARKS)
    start, moves, result = rules["START"], rules["moves"], rules["result"]
    table = noughts.tabulate(start, moves, result)
    unfinished = [state for state in table if result(state) is None]
    assert collections.Counter(map(table.value, unfinished)) == {1: 78_613, -1: 24_268, 0: 13_193}
    assert (table.value(start), table.plies(start), table.best(start)) == (1, 13, [1, 3, 5, 7])
    assert [cell for cell, state in moves(start).items() if table.value(state) == -1] == [1, 3, 5, 7]
    assert max(table.plies(state) for state in unfinished if table.value(state) == 1) == 17


def test_the_example_writes_a_move_for_every_unfinished_position(tmp_path):
    subprocess.run([sys.executable, THREE_MARKS, tmp_path / "best.json"], check=True)
    best = json.loads((tmp_path / "best.json").read_text())
    assert (len(best), best["x//"]) == (116_074, 1)


def solved_plainly(graph, results, again):
    """Looks one move further ahead in each round, until nothing changes: first for scores, and then for distances."""

    def settled(known, step):
        while (after := {it: step(it, known) if results[it] is None else known[it] for it in graph}) != known:
            known = after
        return known

    def options(state, scores):
        return [(scores[it] if again(state, it) else -scores[it], it) for it in graph[state].values()]

    def distance(state, known):
        plies = [known[child] for score, child in options(state, scores) if score == scores[state]]
        return 1 + (min if scores[state] > 0 else max)(plies) if scores[state] else math.inf

    scores = settled({it: results[it] or 0 for it in graph}, lambda it, known: max(options(it, known))[0])
    plies = settled({it: 0 if results[it] else math.inf for it in graph}, distance)
    return {it: (scores[it], plies[it] if scores[it] else None) for it in graph}


@pytest.mark.parametrize("seed", range(60))
def test_random_graphs_with_cycles_margins_and_extra_turns_agree_with_a_plain_solver(seed):
    rng, states, margin = random.Random(seed), range(60), 1 + seed % 3 * 2
    graph = {it: {move: rng.choice(states) for move in "abc"[: rng.randint(1, 3)]} for it in states}
    results = {it: rng.randint(-margin, margin) if it and rng.random() < 0.15 else None for it in states}

    def again(state, child):
        return seed % 2 and (state + child) % 3 == 0

    table, expected = (
        noughts.tabulate(0, graph.get, results.get, again=again),
        solved_plainly(graph, results, again),
    )
    edges = [(it, *move) for it in table if results[it] is None for move in graph[it].items()]
    assert list(table.edges()) == edges
    assert set(table) == {0} | {child for _, _, child in edges}
    assert all((table.score(state), table.plies(state)) == expected[state] for state in table)


def test_two_moves_to_symmetric_states_may_differ_in_who_moves_next():
    moves = {0: {"pass on": 1, "keep": -1}, 1: {"end": 2}, -1: {"end": 2}}
    table = noughts.tabulate(0, moves.get, {2: -4}.get, abs, lambda _, child: child == -1)
    assert (table.score(0), table.plies(0), table.best(0)) == (4, 2, ["keep"])


def test_a_long_chain_is_an_ordinary_game():
    table = noughts.tabulate(100_000, lambda left: {1: left - 1}, lambda left: None if left else -1)
    assert (len(table), table.value(99_999), table.plies(100_000)) == (100_001, 1, 100_000)
    assert -1 not in table
    with pytest.raises(KeyError):
        table.value(-1)


def test_symmetric_states_share_an_entry():
    def moves(heaps):
        takes = [(at, left) for at, heap in enumerate(heaps) for left in range(heap)]
        return {(at, left): (*heaps[:at], left, *heaps[at + 1 :]) for at, left in takes}

    table = noughts.tabulate(
        (5, 3, 4), moves, lambda it: None if any(it) else -1, lambda it: tuple(sorted(it))
    )
    assert all(list(state) == sorted(state) for state in table)
    # Bouton's theorem.
    assert all((table.value((c, a, b)) == -1) == (a ^ b ^ c == 0) for a, b, c in table)
    assert table.best((5, 3, 4)) == [(1, 1)]
    assert {child for _, _, child in table.edges()} < set(table)


def count_to_nine(**changes):
    rules = {"moves": lambda it: {"up": it + 1}, "result": lambda it: -1 if it == 9 else None}
    return noughts.tabulate(0, **(rules | changes))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"moves": lambda it: {} if it == 4 else {1: it + 1}}, "the state 4 has no moves"),
        ({"moves": lambda it: [it + 1]}, r"moves gave \[1\] for the state 0"),
        ({"moves": lambda it: {1: [it]}}, r"the state \[0\] is not hashable"),
        ({"result": lambda it: it == 9}, "result gave False for the state 0"),
        ({"result": lambda it: "x" if it == 9 else None}, "result gave 'x' for the state 9"),
        ({"result": lambda it: 0.5 if it == 9 else None}, "result gave 0.5 for the state 9"),
        ({"encode": lambda it: it % 7}, "encode gives 0 for both 0 and 7"),
        ({"encode": lambda it: 5 - it}, "encode gave -1 for the state 6"),
        ({"canonical": lambda it: 3 if it == 9 else it}, "state 9 into 3, which has another result"),
        ({"canonical": lambda it: it + (it in (4, 5))}, "state 4 into 5, which has another representative"),
        ({"canonical": lambda it: 7 if it == 4 else it}, "state 4 into 7, which has other moves"),
        ({"result": None}, "tabulate takes a start with the functions"),
        ({"moves": {}}, "moves is a function"),
        ({"max_states": 0}, "max_states"),
    ],
)
def test_faulty_rules_are_named(changes, message):
    with pytest.raises((ValueError, TypeError), match=message):
        count_to_nine(**changes)


@pytest.mark.parametrize("error", [StopIteration, ZeroDivisionError, KeyError])
@pytest.mark.parametrize("name", ["moves", "result", "canonical", "again", "encode"])
def test_every_exception_of_the_rules_comes_through(name, error):
    sound = {
        "moves": lambda it: {"up": it + 1, "stay": it},
        "result": lambda it: -1 if it == 9 else None,
        "canonical": abs,
        "again": lambda *_: False,
        "encode": abs,
    }
    calls = []
    noughts.tabulate(0, **(sound | {name: lambda *it: calls.append(it) or sound[name](*it)}))
    for failing in range(len(calls)):
        count = itertools.count()

        def faulty(*states, count=count, failing=failing):
            if next(count) == failing:
                raise error
            return sound[name](*states)

        with pytest.raises(error):
            noughts.tabulate(0, **(sound | {name: faulty}))


@pytest.mark.parametrize("wrap", [lambda heap: heap, lambda heap: ("heap", heap)])
def test_states_that_are_compared_by_identity_are_refused(wrap):
    class Heap:
        def __init__(self, stones):
            self.stones = stones

    def stones(state):
        return (state[1] if isinstance(state, tuple) else state).stones

    def moves(state):
        return {taken: wrap(Heap(stones(state) - taken)) for taken in (1, 2, 3) if taken <= stones(state)}

    with pytest.raises(ValueError, match="compared by value"):
        noughts.tabulate(wrap(Heap(12)), moves, lambda state: None if stones(state) else -1)


@pytest.mark.parametrize(
    "fault",
    [
        {"codes": [5, 5]},
        {"ends": [1, 0]},
        {"ends": [2, 2]},
        {"scores": [0]},
        {"moves": [4]},
        {"codes": [6, 5]},
    ],
)
def test_the_native_solver_checks_its_graph(fault):
    def solve(**changes):
        lists = {"codes": [5, 6], "ends": [1, 1], "scores": [0, -1], "moves": [2]} | changes
        types = {"codes": np.uint64, "ends": np.uint64, "scores": np.int32, "moves": np.uint32}
        arrays = SimpleNamespace(**{name: np.array(lists[name], kind) for name, kind in types.items()})
        return noughts._native.CustomFile.solve("", 5, arrays, False)

    assert solve().get(5) == (1, 1, False)
    with pytest.raises(ValueError, match="do not form a graph"):
        solve(**fault)


def test_a_limit_stops_it_with_the_count():
    assert len(count_to_nine(max_states=10)) == 10
    with pytest.raises(noughts.GenerateError, match="after finding 10 states, since the limit is 9"):
        count_to_nine(max_states=9)


ENDLESS = """
import noughts, signal
# A job in the background of a shell starts deaf to Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)
def moves(state):
    if state == 1001:
        print("under way", flush=True)
    return {0: 2 * state + 1, 1: 2 * state + 2}
noughts.tabulate(0, moves, lambda state: None)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_an_endless_game_stops_when_memory_runs_short():
    limit = """
import os, resource, noughts
used = int(open("/proc/self/statm").read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
resource.setrlimit(resource.RLIMIT_AS, (used + 150_000_000,) * 2)
"""
    done = subprocess.run(
        [sys.executable, "-c", limit + ENDLESS], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout) == (1, "under way\n")
    assert "GenerateError: stopped after finding" in done.stderr.splitlines()[-1]


def test_ctrl_c_stops_it():
    with subprocess.Popen(
        [sys.executable, "-c", ENDLESS], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        run.stdout.readline()
        run.send_signal(signal.SIGINT)
        assert run.stderr.read().endswith(b"KeyboardInterrupt\n")


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [("tic_tac_toe", "3x3k3"), ("misere(game=tic_tac_toe())", "3x3k3-misere")],
)
def test_a_game_of_open_spiel_equals_the_built_in_one(theirs, ours):
    table = noughts.tabulate(pytest.importorskip("pyspiel").load_game(theirs))
    boards = [[{"x": 1, "o": -1, ".": 0}[mark] for mark in str(state) if mark != "\n"] for state in table]
    labels = noughts.label(boards, ours)
    assert len(table) == 5478
    assert [table.value(state) for state in table] == labels.value.tolist()
    assert [table.best(state) for state in table] == [row.nonzero()[0].tolist() for row in labels.best]


@pytest.mark.parametrize("has_margins", [False, True])
def test_dots_and_boxes_has_the_published_results(has_margins):
    """From Berlekamp, "The Dots and Boxes Game": the first player wins 2 by 2 boxes by 3 to 1."""
    game = pytest.importorskip("pyspiel").load_game("dots_and_boxes", {"utility_margin": has_margins})
    table, state = noughts.tabulate(game), game.new_initial_state()
    assert table.score(state) == (2 if has_margins else 1)
    while not state.is_terminal():
        state.apply_action(table.best(state)[0])
    assert state.returns()[0] == table.score(game.new_initial_state())


def test_the_first_player_wins_hex():
    game = pytest.importorskip("pyspiel").load_game("hex(board_size=3)")
    table = noughts.tabulate(game)
    assert (table.value(game.new_initial_state()), table.plies(game.new_initial_state())) == (1, 5)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("pig", "chance"),
        ("phantom_ttt", "hidden information"),
        ("matrix_rps", "simultaneous moves"),
        ("oware(num_houses_per_player=2,num_seeds_per_house=2)", "depend on the history"),
        ("morpion_solitaire", "1 player"),
    ],
)
def test_other_kinds_of_open_spiel_game_are_refused(name, cause):
    with pytest.raises(ValueError, match=cause):
        noughts.tabulate(pytest.importorskip("pyspiel").load_game(name))

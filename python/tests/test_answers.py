import doctest
import pickle
from pathlib import Path

import numpy as np
import pytest

import noughts


@pytest.mark.parametrize(
    "board",
    [
        "XO./.X./...",
        "X O .\n. X .\n. . .",
        ["XO ", " X ", "   "],
        ("XO.", ".X.", "..."),
        [["X", "O", None], [None, "X", None], [None, None, None]],
        ["X", "O", "", "", "X", "", "", "", ""],
        [1, -1, 0, 0, 1, 0, 0, 0, 0],
        [[1, 2, 0], [0, 1, 0], [0, 0, 0]],
        [np.array([1, -1, 0]), [0, np.int8(1), 0], [0, 0, 0]],
        np.array([[1, -1, 0], [0, 1, 0], [0, 0, 0]], np.float32),
        np.array([list("XO."), list(".X."), list("...")], "S1"),
    ],
)
def test_every_notation_is_the_same_board(board):
    assert noughts.check(board).board == "XO./.X./..."


@pytest.mark.parametrize("board", ["XO../.X../..../....", "", [], [0.5] * 9, [256] + [0] * 8, [[[[0]]]]])
def test_an_unreadable_board_is_refused(board):
    with pytest.raises(ValueError, match=r"\w"):
        noughts.check(board)


@pytest.mark.parametrize("board", [None, 7, {"X"}, [object()] * 9])
def test_what_is_no_board_is_refused(board):
    with pytest.raises(TypeError, match="a board is"):
        noughts.check(board)


@pytest.mark.parametrize(
    ("option", "value", "named"),
    [
        ("game", "4x4", "4x4k"),
        ("first", "z", "first"),
        ("to_move", "either", "to_move"),
        ("budget", -1, "budget"),
    ],
)
def test_a_bad_option_is_named(option, value, named):
    with pytest.raises(ValueError, match=named):
        noughts.solve(".../.../...", **{option: value})


def test_a_check_is_true_if_valid_and_lacks_the_other_fields():
    won, late = noughts.check("XXX/OO./..."), noughts.check("O.O/XXX/.O.")
    assert won and (won.status, won.to_move, won.reason) == ("x-won", None, None)
    assert not late and (late.status, late.reason) == (None, "played-after-win")
    assert "reason='played-after-win'" in repr(late)
    assert not hasattr(late, "colour")


def test_explain_and_order():
    game = "2x3k3-gravity"
    for asker in (noughts.check, noughts.solve):
        assert asker("XO./X..", game, order="rows-up").board == "X../XO."
        assert asker("XXX/OOO/...").explanation is None
        findings = asker("XXX/OOO/...", explain=True).explanation
        assert next(finding.rule for finding in findings if finding.holds is False) == "winners"
    table = noughts.Table.for_game(game)
    for asker in (table.check, table.solve):
        answer = asker("X.O...", order="columns-up", explain=True)
        assert answer.board == ".../XO." and all(finding.holds for finding in answer.explanation)
    for name in ("order", "first", "to_move"):
        with pytest.raises(ValueError, match=name):
            noughts.check(".../.../...", **{name: "sideways"})


def test_who_started():
    table, board = noughts.Table.for_game(), "O../.../..."
    assert board not in table
    assert table.check(board, first="o", witness=True).moves == [[1, 1]]
    assert table.solve(board, to_move="x").value == "draw"
    with pytest.raises(ValueError, match='to_move="x"'):
        table.solve("XO./.../...", first="either")


@pytest.mark.parametrize(
    ("board", "remedy"),
    [("RY./.R./...", 'try symbols="R,Y,."$'), ("." * 16, 'try game="4x4k4"')],
)
def test_a_remedy_names_keywords(board: str, remedy: str) -> None:
    with pytest.raises(ValueError, match=remedy):
        noughts.check(board)


def test_a_game_without_a_table():
    board = np.zeros((15, 15), int)
    board[7, 7] = 1
    assert noughts.check(board, game="gomoku").source == "rules"
    with pytest.raises(noughts.MissingTableError, match=r'noughts\.generate\("5x5k4"\)'):
        noughts.stats("5x5k4")
    with pytest.raises(noughts.SearchError, match="budget"):
        noughts.solve(np.zeros((6, 6), int), game="6x6k4", budget=10)


def test_a_table_is_used_once_it_is_there():
    assert noughts.check("." * 17, game="1x17k3-gravity").source == "rules"
    noughts.generate("1x17k3-gravity")
    assert noughts.check("." * 17, game="1x17k3-gravity").source == "table"


def test_the_published_counts():
    stats = noughts.stats()
    assert (stats.positions, stats.up_to_symmetry, stats.games.x) == (5478, 765, 131184)
    assert stats.finished == {"x": 626, "o": 316, "draw": 16}


def test_records_declare_their_fields_and_survive_pickling(tmp_path):
    solution, report = noughts.solve("XOX/XOO/.X.", witness=True), noughts.audit(lambda _: True)
    records = [solution, solution.options[0], report, report.groups[0], noughts.check("OOO/.../...")]
    for record in [*records, noughts.stats(), noughts.generate("2x2k2", tmp_path / "t")]:
        assert {name: getattr(record, name) for name in record} == record.to_dict()
        copy = pickle.loads(pickle.dumps(record))
        assert (type(copy), copy, str(copy)) == (type(record), record, str(record))


def test_records_are_the_commands_json(command):
    for board in ["XOX/XOO/.X.", "O.O/XXX/.O."]:
        assert noughts.check(board, witness=True).to_dict() == command("check", "--witness", board)
        assert noughts.solve(board).to_dict() == command("solve", board)
    assert noughts.stats("3x4k3").to_dict() == command("stats", "--game", "3x4k3")


def test_moves_are_the_commands_json(command):
    game = ["--game", "3x4k3-gravity", "--moves"]
    for moves in "2231", [1, 1, 2, 0], [(3, 2), (2, 2), (3, 3), (3, 1)], np.array([1.0, 1, 2, 0]):
        assert noughts.check(moves=moves, game="3x4k3-gravity") == command("check", *game, "2231")
        assert noughts.solve(moves=moves, game="3x4k3-gravity") == command("solve", *game, "2231")


def test_moves_are_graded_and_refused():
    solution = noughts.Table.for_game().solve(moves=[5, 2, 5], move_format="cell")
    assert (solution.grades, solution.mistakes[0].move) == (["best", "blunder", "illegal"], [1, 2])
    assert {noughts.check(moves=[action]).reason for action in (-1, 10, 2**70)} == {"off-board"}
    assert (solution.illegal_move, noughts.solve(moves=[0]).best_actions) == (3, [4])
    assert "action 7 is off the board" in noughts.check(moves=[7], game="connect-four").message
    for moves in ["3", "3"], [3, "3"], np.array(["3", "3"]):
        with pytest.raises(ValueError, match="from 0 or from 1"):
            noughts.check(moves=moves, game="connect-four")
    assert noughts.check(moves=["1", "2"], move_format="cell").board == "XO./.../..."
    with pytest.raises(ValueError, match='move_format="cell"'):
        noughts.check(moves="5 1 9")
    with pytest.raises(TypeError, match="either"):
        noughts.check("." * 9, moves=[])


def test_the_examples_in_the_docs(tmp_path, monkeypatch):
    docs = Path(__file__).resolve().parents[2] / "docs"
    pages = [str(page) for page in docs.glob("*.md") if "```pycon" in page.read_text()]
    monkeypatch.chdir(tmp_path)
    for result in (
        doctest.testmod(noughts),
        *(doctest.testfile(page, module_relative=False) for page in pages),
    ):
        assert result.attempted and not result.failed


def test_an_ambiguous_board_names_the_keyword_that_settles_it():
    with pytest.raises(ValueError, match='symbols="X,O,0"'):
        noughts.check("XO0/0X0/000")
    assert noughts.check("XO0/0X0/000", symbols="X,O,0").board == "XO./.X./..."
    assert noughts.Table.for_game().solve("RY./.R./...", symbols="R,Y,.").value == "x-wins"


def test_a_board_is_solved_though_most_of_its_moves_are_not():
    board = np.zeros((6, 6), int)
    brief = noughts.solve(board, "6x6k4", brief=True)
    full = noughts.solve(board, "6x6k4", budget=6_000_000)
    assert (brief.value, brief.options, brief.unsolved) == ("x-wins", None, None)
    assert (full.value, full.plies) == (brief.value, brief.plies)
    assert full.unsolved and len(full.options) + len(full.unsolved) == 36
    assert noughts.Table.for_game().solve("XO./.X./...", brief=True).best is None

import functools
import multiprocessing
import pickle
import runpy
import zlib
from pathlib import Path

import numpy as np
import pytest

import noughts


def first_free(board):
    return int((board == 0).argmax())


def test_positions_have_the_published_counts():
    assert noughts.positions().shape == (5478, 3, 3)
    assert len(np.unique(noughts.positions("connect-four", plies=(5, 6)), axis=0)) == 4263 + 16422
    assert len(noughts.positions(plies=9)) == 78
    assert noughts.positions(plies=9, unfinished=True).shape == (0, 3, 3)
    assert noughts.positions(plies=1, view="mover").sum() == -9


def test_labels_are_those_of_solve_in_any_form():
    game = "connect-four"
    boards = noughts.positions(game, plies=(24, 42), sample=40, seed=3)
    labels = noughts.label(boards, game)
    mover = 1 - 2 * boards.sum(axis=(1, 2))
    for row, board in enumerate(boards):
        solution = noughts.solve(board, game, symbols="1,-1,0")
        sign = {"x-wins": mover[row], "o-wins": -mover[row], "draw": 0}
        assert (labels.value[row], labels.plies[row]) == (sign[solution.value], solution.plies)
        moves = {option.move[1] - 1: (sign[option.value], option.plies) for option in solution.options}
        expected = [moves.get(col, (noughts.UNREACHABLE, -1)) for col in range(7)]
        assert list(zip(labels.move_values[row], labels.move_plies[row], strict=True)) == expected
        assert set(np.flatnonzero(labels.best[row])) == {col - 1 for _, col in solution.best}

    seen = (boards * mover[:, None, None]).reshape(-1, 42).astype(np.float32)
    values = noughts.label(seen, game, view="mover", distances=False)
    np.testing.assert_array_equal(values.move_values, labels.move_values, strict=True)
    assert (values.plies == -1).all() and values.plies.dtype == np.int16


def test_a_movers_view_that_is_not_declared_is_pointed_out():
    with pytest.warns(UserWarning, match='view="mover"'):
        labels = noughts.label(noughts.positions(plies=(0, 1), view="mover"))
    assert labels.valid.tolist() == [True] + [False] * 9


def test_kaggles_marks_are_taken_but_not_mixed_with_others():
    boards = noughts.positions("connect-four", plies=(4, 8), sample=20, unfinished=True)
    kaggle = (boards % 3).reshape(-1, 42).tolist()
    expected = noughts.label(boards, "connect-four")
    np.testing.assert_array_equal(noughts.label(kaggle, "connect-four").move_plies, expected.move_plies)
    assert expected.best[0, noughts.player("connect-four", level="perfect")(kaggle[0])]
    with pytest.raises(ValueError, match=r"row 0: boards\[0, 0, 2\]"):
        noughts.label([[1, -1, 2, 1, 0, 0, 0, 0, 0]])


def test_a_sample_for_training_is_critical_balanced_and_without_mirror_images():
    game = "connect-four"
    boards = noughts.positions(
        game, plies=(20, 30), sample=60, critical=True, balanced=True, up_to_symmetry=True
    )
    labels = noughts.label(boards, game, distances=False)
    assert sorted(labels.value) == [0] * 30 + [1] * 30
    assert ((labels.move_values != noughts.UNREACHABLE) & ~labels.best).any(axis=1).all()
    assert len({min(bytes(board), bytes(board[:, ::-1])) for board in boards}) == 60


def test_puzzles_are_what_solve_says_of_them():
    puzzles = noughts.puzzles("connect-four", distance=(5, 7), sample=10, seed=2)
    assert len(puzzles) == 10 and puzzles[:4] == noughts.puzzles("connect-four", sample=4, seed=2)
    for puzzle in puzzles:
        solution = noughts.solve(puzzle.board, "connect-four", line=True)
        wins = [option.move for option in solution.options if option.value == f"{puzzle.to_move}-wins"]
        assert (wins, solution.plies, solution.line) == ([puzzle.move], puzzle.plies, puzzle.line)
        assert puzzle.plies in (5, 7) and puzzle.action == puzzle.move[1] - 1


@pytest.mark.parametrize("cell", [0.5, np.nan, np.inf, 3, 257])
def test_a_bad_cell_names_its_row(cell):
    boards = np.zeros((9, 9), type(cell))
    boards[7:, 5] = cell
    for call in noughts.label, noughts.player(), noughts.Table.for_game().values_many:
        with pytest.raises(ValueError, match=r"row 7: boards\[7, 1, 2\]"):
            call(boards)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: noughts.label([[0] * 9, [0] * 8]), "row 1 has the wrong shape"),
        (lambda: noughts.label([], view="o"), "x or mover"),
        (lambda: noughts.label([], "gomoku"), "64 cells"),
        (lambda: noughts.positions(plies=(5, 4)), "0 to 9"),
        (lambda: noughts.positions("connect-four"), "30,000,000"),
        (lambda: noughts.positions(plies=(0, 1), balanced=True), "balanced .* no win"),
        (lambda: noughts.puzzles(distance=4), "distance.* odd"),
        (lambda: noughts.puzzles(distance=(-1, 3)), "distance must be"),
        (lambda: noughts.puzzles(distance=3, sample=10_000), "too few .* sample"),
        (lambda: noughts.positions("5x5k4"), "30,000,000"),
        (lambda: noughts.evaluate(first_free, draws=0), "draws must be from 1"),
        (lambda: noughts.evaluate(first_free, draws=10**7), "draws must be from 1 to 1,000,000"),
        (lambda: noughts.player(epsilon=2), "0 to 1"),
        (lambda: noughts.player(level="expert"), "level is random, easy"),
        (lambda: noughts.player()([1, 1, 1, -1, -1, 0, 0, 0, 0]), "the game is over"),
        (lambda: noughts.evaluate(lambda _: 0.5), "row 0: .*whole number"),
        (lambda: noughts.evaluate(lambda _: None), "row 0: .*None"),
        (lambda: noughts.evaluate(lambda _: [0.5, 0.5]), "row 0: .*9 probabilities"),
        (lambda: noughts.evaluate(lambda _: [0], batch=5), "1 answer for 5 boards"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(("chance", "message"), [(np.nan, "NaN"), (-0.1, "-0.1"), (0.5, "add up")])
def test_bad_probabilities_name_their_row(chance, message):
    def policy(boards):
        chances = np.full((len(boards), 9), 1 / 9, np.float32).astype(float)
        chances[3, 0] = chance
        return chances

    with pytest.raises(ValueError, match=f"row 3: .*{message}"):
        noughts.evaluate(policy, batch=8)


def test_a_policys_own_exception_comes_through():
    with pytest.raises(ZeroDivisionError):
        noughts.evaluate(lambda _: 1 / 0)


@pytest.mark.parametrize("action", [-1, 9])
def test_an_illegal_move_loses_and_is_reported(action):
    result = noughts.evaluate(lambda _: action)
    assert (result.worst_case, result.losing_line) == ({"x": -1, "o": -1}, [action])
    assert result.illegal_moves == 5478 - 958
    assert result.illegal_example == {"board": ".../.../...", "action": action}
    assert f"action {action} on" in str(result)


def test_batches_and_mixed_answers_change_nothing():
    sizes = []

    def batched(boards):
        sizes.append(len(boards))
        return [first_free(board) for board in boards]

    def mixed(board):
        return np.eye(9)[first_free(board)] if board[2, 2] else first_free(board)

    assert noughts.evaluate(batched, batch=100) == noughts.evaluate(first_free) == noughts.evaluate(mixed)
    assert (max(sizes), sum(sizes) >= 4520) == (100, True)


@pytest.mark.parametrize(("draws", "used"), [(None, 100), (1, 1), (20, 20)])
def test_a_policy_that_errs_once_in_a_hundred_is_found_out(draws, used):
    boards, random = noughts.positions(unfinished=True), np.random.default_rng(0)
    best = dict(zip(map(bytes, boards), noughts.label(boards).best.argmax(axis=1), strict=True))

    def policy(board):
        return first_free(board) if random.random() < 0.01 else best[bytes(board)]

    result = noughts.evaluate(policy, draws=draws)
    assert (result.random, result.exhaustive, result.draws, result.boards) == (True, False, used, 4520)
    assert "at random" in str(result)
    if used > 1:
        assert -0.3 < result.worst_case["o"] < 0 and result.losing_line


def test_a_sample_of_connect_four_finds_a_real_loss():
    result = noughts.evaluate(lambda board: first_free(board[0]), "connect-four", sample=42, seed=1)
    assert (result.exhaustive, result.seed, result.worst_case["x"]) == (False, 1, -1)
    assert noughts.check(moves=result.losing_line, game="connect-four").status == "o-won"


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_player_is_seeded_and_goes_to_other_processes():
    boards = noughts.positions(unfinished=True)
    player = noughts.player(seed=4)
    copy, actions = pickle.loads(pickle.dumps(player)), player(boards)
    assert noughts.label(boards).best[np.arange(len(boards)), actions].all()
    assert (actions != player(boards)).any() and (actions != noughts.player(seed=5)(boards)).any()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        np.testing.assert_array_equal(pool.apply_async(copy, [boards]).get(120), actions)


def test_the_levels_err_less_and_less():
    levels = "random", "easy", "medium", "hard", "perfect"
    rates = [noughts.evaluate(noughts.player(level=level)).blunder_rate for level in levels]
    assert rates[0] > rates[1] > rates[2] > rates[3] == rates[4] == 0


def test_a_player_guesses_only_if_it_has_a_level():
    game, empty = "7x7k4-gravity", np.zeros((7, 7))
    assert noughts.player(game, level="perfect", budget=1000)(empty) == 3
    assert 0 <= noughts.player("gomoku", level="hard")(np.zeros(225)) < 225
    with pytest.raises(noughts.SearchError):
        noughts.player(game, budget=1000)(empty)


def whimsical(board):
    """Chances for the free cells that depend on the board alone, and are mostly on a best move."""
    random = np.random.default_rng(zlib.crc32(board.astype(np.int8).tobytes()))
    chances = random.random(9) * (board.ravel() == 0) + 9 * noughts.label([board]).best[0]
    return chances / chances.sum()


@pytest.mark.parametrize("policy", [whimsical, first_free, noughts.player(epsilon=0.2)])
def test_worst_cases_equal_the_best_response_of_open_spiel(policy):
    pyspiel = pytest.importorskip("pyspiel")
    game = pyspiel.load_game("tic_tac_toe")

    @functools.cache
    def chances(xs, os):
        board = np.array([(str(cell) in xs) - (str(cell) in os) for cell in range(9)])
        answer = getattr(policy, "probabilities", policy)(board.reshape(3, 3))
        row = np.eye(9)[answer] if np.ndim(answer) == 0 else answer
        return [(action, row[action]) for action in range(9) if not board[action]]

    # It knows a state by its history, such as "4, 0, 8".
    histories = pyspiel.UniformRandomPolicy(game).policy_table()
    table = {moves: chances(frozenset(moves[::6]), frozenset(moves[3::6])) for moves in histories}
    replies = [pyspiel.TabularBestResponse(game, seat, table).value("") for seat in (1, 0)]
    assert noughts.evaluate(policy).worst_case == pytest.approx(
        {"x": -replies[0], "o": -replies[1]}, abs=1e-9
    )


def test_the_example_trains_an_agent_that_cannot_be_beaten(capsys):
    runpy.run_path(Path(__file__).parents[2] / "examples" / "train_agent.py", run_name="__main__")
    untrained, _, greedy = capsys.readouterr().out.split("3x3k3")[1:]
    assert "losing line" in untrained
    assert "losing line" not in greedy


@pytest.mark.parametrize("view", ["x", "mover"])
def test_a_single_board_is_read_as_a_batch_is(view):
    player, boards = noughts.player(view=view), noughts.positions(sample=50, unfinished=True, view=view)
    for form in boards, boards.astype(np.float32), (boards % 3).astype(np.uint8):
        np.testing.assert_array_equal(
            [player.probabilities(one) for one in form], player.probabilities(boards)
        )
    with pytest.raises(ValueError, match="cannot arise"):
        player([1, 1, 0, 0, 0, 0, 0, 0, 0])

import numpy as np
import pytest

import noughts


def first_free(board):
    return int((board == 0).argmax())


def test_the_critical_rate_is_what_the_labels_say():
    game = "connect-four"
    boards = noughts.positions(game, plies=(26, 36), sample=200, seed=1)
    result = noughts.evaluate(lambda board: first_free(board[0]), game, positions=boards)
    labels = noughts.label(boards, game, distances=False)
    critical = ((labels.move_values != noughts.UNREACHABLE) & ~labels.best).any(axis=1)
    errs = ~labels.best[np.arange(200), (boards[:, 0] == 0).argmax(axis=1)]
    assert (result.critical_boards, result.exhaustive) == (critical.sum(), False)
    assert result.critical_blunder_rate == pytest.approx(errs[critical].mean())
    assert result.critical_error == pytest.approx(errs[critical].std() / critical.sum() ** 0.5, rel=0.05)
    at_30 = critical & (np.count_nonzero(boards, axis=(1, 2)) == 30)
    assert (result.by_ply[25], result.by_ply[30]) == (None, pytest.approx(errs[at_30].mean()))
    rate = f"{result.critical_blunder_rate:.2f} ± {result.critical_error:.2f}"
    assert str(result).startswith(f"6x7k4-gravity: critical blunder rate {rate},")


def test_a_sample_gives_no_worst_case_that_it_cannot_prove():
    sloppy, random = noughts.player(epsilon=0.01), noughts.player("4x4k4", level="random")
    for result in (
        noughts.evaluate(lambda boards: sloppy(boards), batch=4096, sample=2000, draws=100),
        noughts.evaluate(random, "4x4k4", sample=500),
    ):
        assert result.worst_case == {"x": None, "o": None} and result.losing_line
        assert "worst as O    not known" in str(result)


@pytest.mark.parametrize("options", [{}, {"sample": 100}, {"positions": noughts.positions(plies=(2, 3))}])
def test_a_policy_is_asked_only_in_its_seat(options):
    perfect = noughts.player()

    def only_o(board):
        assert board.sum() == 1
        return perfect.probabilities(board)

    result = noughts.evaluate(only_o, seat="o", **options)
    assert (result.seat, result.blunder_rate, result.exhaustive) == ("o", 0, not options)
    assert result.worst_case == {"x": None, "o": None if options else 0} and "as X" not in str(result)


def test_probabilities_in_bfloat16_are_taken():
    class Tensor(list):
        """As PyTorch's, which NumPy cannot read."""

        def __array__(self, *_, **__):
            raise TypeError("Got unsupported ScalarType BFloat16")

    def rounded_down(board):
        chances = ((board.ravel() == 0) / (board == 0).sum()).astype(np.float32)
        return (chances.view(np.uint32) & 0xFFFF0000).view(np.float32)

    ml_dtypes = pytest.importorskip("ml_dtypes")
    for form in np.asarray, Tensor, lambda row: row.astype(ml_dtypes.bfloat16):
        result = noughts.evaluate(lambda board, form=form: form(rounded_down(board)))
        assert result.worst_case["o"] == pytest.approx(-191 / 192)


def test_a_match_repeats_and_reports_illegal_moves():
    perfect, easy = noughts.player(), noughts.player(level="easy", view="mover")
    games = noughts.match(perfect, easy, games=51, seed=1)
    assert games == noughts.match(perfect, easy, games=51, seed=1)
    assert (games.wins + games.draws, games.losses) == (51, 0)
    assert games.score == (games.wins + games.draws / 2) / 51 and 0 < games.error < 0.1
    stubborn = noughts.match(lambda boards: [99] * len(boards), easy, games=10, batch=4)
    assert (stubborn.losses, stubborn.forfeits) == (10, [10, 0]) and "illegal" in str(stubborn)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: noughts.evaluate(first_free, positions=[[0] * 9, [1] * 9]), "row 1 of the positions"),
        (lambda: noughts.evaluate(first_free, positions=[[0] * 8]), "positions: row 0"),
        (lambda: noughts.evaluate(first_free, positions=[]), "positions must include"),
        (lambda: noughts.evaluate(first_free, positions=[[0] * 9], sample=5), "positions or sample"),
        (lambda: noughts.evaluate(first_free, seat="both"), "seat is x or o"),
        (lambda: noughts.match(first_free, "hard"), "other is a function"),
        (lambda: noughts.match(first_free, first_free, games=0), "games must be from 1"),
        (lambda: noughts.match(first_free, first_free, games=10**7), "games must be from 1"),
        (lambda: noughts.match(first_free, first_free, games=1.5), "games is a whole number"),
        (lambda: noughts.from_open_spiel(first_free, None), "bot is a bot"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("tic_tac_toe", "3x3k3"),
        ("connect_four", "connect-four"),
        ("mnk(m=4,n=3,k=3)", "3x4k3"),
        ("misere(game=tic_tac_toe())", "3x3k3-misere"),
    ],
)
def test_a_bot_of_open_spiel_is_shown_the_board(theirs, ours):
    game = pytest.importorskip("pyspiel").load_game(theirs)

    class Spy:
        def step(self, state):
            return str(state)

    policy = noughts.from_open_spiel(Spy(), game)
    for board in noughts.positions(ours, sample=30, unfinished=True):
        shown = [{"x": 1, "o": -1, ".": 0}[mark] for mark in policy(board) if mark in "xo."]
        assert shown == board.ravel().tolist()


def test_bots_and_policies_of_open_spiel_are_measured():
    pyspiel = pytest.importorskip("pyspiel")
    game = pyspiel.load_game("tic_tac_toe")
    uniform = noughts.from_open_spiel(pyspiel.UniformRandomPolicy(game), game)
    # The best response to random play gets 191/192 when it starts.
    result = noughts.evaluate(uniform, view="mover", seat="o")
    assert (result.worst_case["o"], result.exhaustive) == (pytest.approx(-191 / 192), True)

    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 0), 2.0, 200, 100, True, 0, False)
    pair = [pyspiel.make_uniform_random_bot(seat, 0) for seat in (0, 1)]
    assert noughts.match(noughts.from_open_spiel(bot, game), noughts.from_open_spiel(pair, game)).score > 0.7
    with pytest.raises(ValueError, match="plays 3x3k3, but game is 4x4k3"):
        noughts.evaluate(uniform, "4x4k3")
    with pytest.raises(ValueError, match=r"open_spiel_game must be .* not nim"):
        noughts.from_open_spiel(bot, pyspiel.load_game("nim"))


class FirstFree:
    """A bot of OpenSpiel that takes the last free action instead, after some orders of moves."""

    def __init__(self, is_odd):
        self.is_odd = is_odd

    def step(self, state):
        return state.legal_actions()[-1 if self.is_odd(state.history()) else 0]


def test_a_policy_that_depends_on_the_order_of_moves_is_refused():
    pyspiel = pytest.importorskip("pyspiel")
    small, large = pyspiel.load_game("tic_tac_toe"), pyspiel.load_game("connect_four")
    solver = pyspiel.CFRSolver(small)
    for _ in range(2):
        solver.evaluate_and_update_policy()
    cfr = noughts.from_open_spiel(solver.average_policy(), small)
    once = noughts.from_open_spiel(FirstFree(lambda moves: moves == [8, 1, 6, 7, 2]), small)
    follower = noughts.from_open_spiel(FirstFree(lambda moves: moves[-1:] == [3]), large)
    for measure in (
        lambda: noughts.evaluate(cfr),
        lambda: noughts.match(cfr, first_free),
        lambda: noughts.evaluate(once),
        lambda: noughts.evaluate(follower, "connect-four", sample=42),
    ):
        with pytest.raises(ValueError, match="depends on the order of the moves"):
            measure()


def test_a_result_is_exact_only_if_every_order_was_compared():
    game = pytest.importorskip("pyspiel").load_game("connect_four(rows=2,columns=5,x_in_row=3)")
    result = noughts.evaluate(noughts.from_open_spiel(FirstFree(lambda _: False), game), "2x5k3-gravity")
    assert (result.seed, result.random, result.exhaustive) == (None, False, False)
    assert "order of the moves" in str(result)

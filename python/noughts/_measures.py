"""The measures of a policy: against perfect play, and against another policy."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._custom import CustomTable
from ._custom_policies import CustomOpponent, evaluate_on
from ._input import ACTIONS, Player, View, in_view, oracle_cells, refuse_for_custom, whole_number
from ._open_spiel_players import OpenSpielPolicy
from ._oracle import open_oracle
from ._players import Opponent
from ._records import Evaluation, Match, read_with_text

Policy: TypeAlias = Callable[[NDArray[np.int8]], Any]

_MOST_BATCH = 1 << 16


def evaluate(
    policy: Callable[[Any], Any],
    game: str | CustomTable[Any, Any] = "3x3k3",
    *,
    seat: Player | None = None,
    view: View = "x",
    batch: int | None = None,
    positions: ArrayLike | None = None,
    sample: int | None = None,
    seed: int = 0,
    draws: int | None = None,
    budget: int | None = None,
) -> Evaluation:
    """Measures a policy: its blunder rate on critical boards, its worst case in each seat, and a line that beats it.

    Args:
        policy: Takes a board of the shape (rows, cols), and returns an action or a probability for each. It
            is asked about some boards more than once. If its answers differ, the result is `random`, and its
            chances are estimated from repeated draws.
        game: With a whole table of up to 10 million unfinished positions, or 10,000 for a random policy, it
            takes them all. Otherwise it takes a sample, and a worst case is None unless it is a sure loss.
            With a `CustomTable` the policy takes a state, and returns an action or a dict of probabilities. The
            result then has the blunder rates, and no worst case.
        seat: The only side that the policy plays. It is then shown no board on which the other is to move.
        view: Whether 1 is X, or the player to move.
        batch: Hands the policy up to so many boards at once, as (n, rows, cols). It answers for each.
        positions: The boards to take as the sample, as for `label`. Finished ones are left out.
        sample: How many positions to take instead. Where it has to sample, the default is 2,000.
        seed: Which sample to take.
        draws: How many times to ask about each board behind the worst case. By default once, or for a random
            policy that is measured on every board 100 times. The blunder rate of a sample takes one draw a board.
        budget: The positions that the search may visit for one board.

    Raises:
        ValueError: An answer is neither a whole number nor probabilities that add up to 1.
    """
    if isinstance(game, CustomTable):
        other_view = None if view == "x" else view
        refuse_for_custom(view=other_view, batch=batch, positions=positions, draws=draws, budget=budget)
        return evaluate_on(game, policy, seat, sample, seed)
    if positions is not None and sample is not None:
        raise ValueError("give either positions or sample, since the positions are the sample")
    oracle = open_oracle(game, sample, seed, budget)
    ask = _asker("policy", policy, oracle, view, batch)
    try:
        cells = None if positions is None else oracle_cells(positions, oracle, view)
    except (TypeError, ValueError) as error:
        raise type(error)(f"positions: {error}") from None
    draws = None if draws is None else whole_number("draws", draws, 1)
    result = read_with_text(Evaluation, *oracle.evaluate(ask, _batch_size(batch), draws, seat, cells))
    if isinstance(policy, OpenSpielPolicy) and not policy._compare_every_order(result.seat):
        result["exhaustive"] = False
        result._text += "\n  this holds if the order of the moves does not matter to it, which is not proved"
    return result


def match(
    one: Policy,
    other: Policy,
    game: str = "3x3k3",
    games: int = 100,
    seed: int = 0,
    *,
    view: View = "x",
    batch: int | None = None,
) -> Match:
    """Plays two policies against each other, and gives the result for `one`. An illegal move loses.

    Args:
        one: A policy, as for `evaluate`. It is shown the boards of many games in turn.
        other: Its opponent.
        game: Of any size.
        games: How many to play. Each random opening is played twice, with the seats exchanged.
        seed: Decides the openings, and the moves of a `player` or of a policy that gives probabilities.
        view: Whether 1 is X, or the player to move.
        batch: Hands each policy up to so many boards at once.
    """
    oracle = open_oracle(game, seed=seed)
    first, second = _asker("one", one, oracle, view, batch), _asker("other", other, oracle, view, batch)
    result = oracle.play_match(first, second, _batch_size(batch), whole_number("games", games, 1))
    return read_with_text(Match, *result)


def _batch_size(batch: int | None) -> int:
    return _MOST_BATCH if batch is None else whole_number("batch", batch, 1)


def _asker(name: str, policy: Policy, oracle: _native.Oracle, view: View, batch: int | None) -> Policy:
    """`policy` as the library calls it: with the cells of a batch. A ready-made one knows what it takes."""
    if not callable(policy):
        raise TypeError(f"{name} is a function that takes a board, not {type(policy).__name__}")
    if isinstance(policy, CustomOpponent):
        raise ValueError(f"{name} plays a CustomTable, so measure it with evaluate(policy, table)")
    if isinstance(policy, Opponent):
        view, batch, policy = policy._view, _MOST_BATCH, policy.probabilities
    elif isinstance(policy, OpenSpielPolicy):
        if policy._oracle.game() != oracle.game():
            raise ValueError(f"{name} plays {policy._oracle.game()}, but game is {oracle.game()}")
        view, batch = "x", None

    def ask(cells: NDArray[np.int8]) -> NDArray[Any]:
        boards = in_view(cells.reshape(-1, *oracle.shape()), view)
        if batch is not None:
            return _as_answers(policy(boards))
        # It may fill the same array for each answer.
        return _as_answers(_stacked([_array(policy(board)) for board in boards], oracle.action_count()))

    return ask


def _array(answer: Any) -> NDArray[Any]:
    """A copy of `answer`, which may be in bfloat16, a type that NumPy lacks."""
    try:
        array = np.asarray(answer).copy()
    except TypeError:
        # PyTorch will not hand it over, and JAX does as a type of its own.
        return np.array([part.tolist() for part in answer])
    return array.astype(np.float64) if array.dtype.kind == "V" and array.dtype.name == "bfloat16" else array


def _stacked(answers: list[NDArray[Any]], actions: int) -> NDArray[Any]:
    """The answers for single boards as one array. Among probabilities, an action becomes a certainty."""
    for row, answer in enumerate(answers):
        if answer.shape not in ((), (actions,)) or answer.dtype.kind not in "iuf":
            raise ValueError(
                f"row {row}: a policy returns an action or {actions} probabilities, not {answer!r}"
            )
    if len({answer.ndim for answer in answers}) > 1:
        for row, answer in enumerate(answers):
            if answer.ndim == 0:
                if answer not in range(actions):
                    raise ValueError(f"row {row}: {answer} is no action, and other answers are probabilities")
                answers[row] = np.eye(actions)[int(answer)]
    return np.array(answers)


def _as_answers(answers: ArrayLike) -> NDArray[Any]:
    """A batch's answers as the library takes them: actions as int32, or rows of probabilities as float64."""
    array = _array(answers)
    if array.ndim not in (1, 2) or array.dtype.kind not in "iuf":
        wanted = "an action or a row of probabilities for each board"
        raise ValueError(f"row 0: a policy returns {wanted}, not {array.dtype} of the shape {array.shape}")
    numbers = array.astype(np.float64)
    if array.ndim == 2:
        return numbers
    for row in np.flatnonzero(~np.isfinite(numbers) | (numbers != numbers.round()))[:1]:
        raise ValueError(f"row {row}: the policy's action {array[row]} is not a whole number")
    return numbers.clip(ACTIONS.min, ACTIONS.max).astype(np.int32)

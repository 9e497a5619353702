"""The bots and policies of OpenSpiel, which this package does not import.

OpenSpiel knows a state by its moves, and the measures know only boards. So one whose answer depends on the
order of the moves cannot be measured, and is refused.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._functions import check
from ._input import Player, oracle_cells
from ._oracle import open_oracle

# Tic-tac-toe has 294,778 unfinished states, and 3x4 has over a hundred million.
_MOST_CELLS_FOR_EVERY_ORDER = 9
# A bot that draws at random keeps to one answer for each of two orders less than once in 4**20 boards.
_REPEATS = 20
_ROUNDING = 1e-6


class OpenSpielPolicy:
    """The policy that `from_open_spiel` gives."""

    def __init__(self, bots: tuple[Any, Any], game: Any) -> None:
        self._bots, self._game = bots, game
        self._oracle = open_oracle(_name_of(game))
        self._is_random = False

    def __call__(self, board: ArrayLike) -> Any:
        """The action of a bot, or the probabilities of a policy."""
        actions = self._actions_to(board)
        state = self._state(actions)
        answer = self._answer(state)
        if not self._is_random and (others := _reordered(actions)) != actions:
            self._compare(state, answer, self._state(others))
        if not isinstance(answer, dict):
            return answer
        chances = np.zeros(self._oracle.action_count())
        chances[list(answer)] = list(answer.values())
        return chances

    def _compare_every_order(self, seat: Player | None) -> bool:
        """Says whether it could. That takes a small game, and a bot that does not draw at random."""
        rows, cols = self._oracle.shape()
        if rows * cols > _MOST_CELLS_FOR_EVERY_ORDER:
            return False
        first_seen: dict[str, tuple[Any, Any]] = {}
        states = [self._game.new_initial_state()]
        while states and not self._is_random:
            state = states.pop()
            if state.is_terminal():
                continue
            states += map(state.child, state.legal_actions())
            if seat is not None and seat != "xo"[state.current_player()]:
                continue
            if (board := str(state)) in first_seen:
                self._compare(*first_seen[board], state)
            else:
                first_seen[board] = state, self._answer(state)
        return not self._is_random

    def _compare(self, state: Any, answer: Any, other: Any) -> None:
        """Refuses a bot whose `answer` for `state` is not that for `other`, unless it differs by chance."""
        others = self._answer(other)
        if _are_same(answer, others):
            return
        repeats = [(state, answer), (other, others)] * _REPEATS
        self._is_random = not all(_are_same(self._answer(asked), said) for asked, said in repeats)
        if not self._is_random:
            raise ValueError(
                f"the policy depends on the order of the moves: it answers differently after the actions "
                f"{state.history()} and {other.history()}, which give the same board. Only a policy of "
                f"boards can be measured here; OpenSpiel's best_response measures this kind"
            )

    def _answer(self, state: Any) -> Any:
        bot = self._bots[state.current_player()]
        # A bot may play on in the state that it is given.
        return bot.step(state.clone()) if hasattr(bot, "step") else dict(bot.action_probabilities(state))

    def _actions_to(self, board: ArrayLike) -> list[int]:
        cells = oracle_cells([np.asarray(board)], self._oracle, "x")
        found = check(cells, self._oracle.game(), witness=True, symbols="1,-1,0")
        if found.to_move is None:
            raise ValueError(f"there is no move on {found.board}: {found.message or 'the game is over'}")
        cols, actions = self._oracle.shape()[1], self._oracle.action_count()
        # With gravity there is an action for each column, so the row drops out.
        return [((row - 1) * cols + col - 1) % actions for row, col in found.moves or []]

    def _state(self, actions: list[int]) -> Any:
        state = self._game.new_initial_state()
        for action in actions:
            state.apply_action(action)
        return state


def _reordered(actions: list[int]) -> list[int]:
    """Another way to the same unfinished board. A player's two moves can swap unless a column repeats."""
    others = actions.copy()
    for first in range(len(others) - 2):
        if len(set(others[first : first + 3])) == 3:
            others[first], others[first + 2] = others[first + 2], others[first]
    return others


def _are_same(one: Any, other: Any) -> bool:
    if one == other or not isinstance(one, dict):
        return bool(one == other)
    return all(abs(one.get(action, 0) - other.get(action, 0)) <= _ROUNDING for action in one | other)


def from_open_spiel(bot: Any, open_spiel_game: Any) -> OpenSpielPolicy:
    """A policy for `evaluate` and `match` that asks a bot or a policy of OpenSpiel.

    Args:
        bot: An object with `step(state)` or `action_probabilities(state)`. It is shown the states of many games
            in turn, so it must not rely on its earlier steps. For bots that are tied to a seat, give a pair.
        open_spiel_game: `tic_tac_toe`, `connect_four` or `mnk`, or `misere` of one of them.

    The policy raises `ValueError` where the answer for a board depends on the order of the moves, as CFR's does.
    """
    bots = tuple(bot) if isinstance(bot, tuple | list) else (bot, bot)
    if len(bots) != 2 or not all(
        hasattr(one, "step") or hasattr(one, "action_probabilities") for one in bots
    ):
        raise TypeError(f"bot is a bot or a policy of OpenSpiel, or a pair of them, not {type(bot).__name__}")
    if not hasattr(open_spiel_game, "new_initial_state"):
        raise TypeError(f"open_spiel_game is what pyspiel.load_game gives, not {open_spiel_game!r}")
    return OpenSpielPolicy((bots[0], bots[1]), open_spiel_game)


def _name_of(game: Any) -> str:
    name, parameters, suffix = game.get_type().short_name, game.get_parameters(), ""
    if name == "misere":
        parameters, suffix = parameters["game"], "-misere"
        name = parameters["name"]
    get = parameters.get
    names = {
        "tic_tac_toe": "3x3k3",
        "connect_four": f"{get('rows', 6)}x{get('columns', 7)}k{get('x_in_row', 4)}-gravity",
        "mnk": f"{get('n', 15)}x{get('m', 15)}k{get('k', 5)}",
    }
    if name not in names:
        raise ValueError(f"open_spiel_game must be tic_tac_toe, connect_four or mnk, not {name}")
    return names[name] + suffix

"""An OpenSpiel game as the rules of a custom one. It does not import OpenSpiel."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from ._rules import Rules, shown

_CHECKED_MOVES = 5_000


@dataclass(frozen=True, slots=True)
class _Key:
    """OpenSpiel's states cannot be hashed. Their text says most, but some games leave the rest out of it."""

    text: str
    mover: int
    actions: tuple[int, ...]
    result: int | None
    state: Any = field(compare=False)


class OpenSpielRules(Rules):
    def __init__(self, game: Any, encode: Callable[[Any], int] | None) -> None:
        kind = game.get_type()
        faults = {
            f"{game.num_players()} player{'s' * (game.num_players() != 1)}": game.num_players() != 2,
            "chance": kind.chance_mode.name != "DETERMINISTIC",
            "hidden information": kind.information.name != "PERFECT_INFORMATION",
            "simultaneous moves": kind.dynamics.name != "SEQUENTIAL",
            "payoffs that are not opposed": kind.utility.name not in ("ZERO_SUM", "CONSTANT_SUM"),
        }
        if causes := [cause for cause, applies in faults.items() if applies]:
            raise ValueError(f"cannot tabulate {game}, which has {' and '.join(causes)}")
        super().__init__(game.new_initial_state(), _moves, _result, None, _again, encode)

    def handle(self, state: Any) -> Hashable:
        if not hasattr(state, "legal_actions"):
            raise TypeError(f"this table takes the states of its OpenSpiel game, and not {shown(state)}")
        return _Key(str(state), _mover(state), tuple(state.legal_actions()), _result(state), state)

    def state(self, handle: Any) -> Any:
        # Whoever gets it may play on.
        return handle.state.clone()

    def check_keys(self, keys: list[Any]) -> None:
        """Plays random games, in which each state must go on as the one that was first found with its key."""
        first_found, state, rng = {key: key.state for key in keys}, self.start, random.Random(0)
        for _ in range(_CHECKED_MOVES):
            if self._next_keys(state) != self._next_keys(first_found[self.key(state)]):
                raise ValueError(
                    f"cannot tabulate {state.get_game()}, whose rules depend on the history: after the actions "
                    f"{shown(state.history())} it goes on otherwise than from the same board reached in another way"
                )
            state = self.start if state.is_terminal() else state.child(rng.choice(state.legal_actions()))


def _mover(state: Any) -> int:
    """Who is to move, or would be if the game were not over."""
    if not state.is_terminal():
        return int(state.current_player())
    history = state.full_history()
    return 1 - int(history[-1].player) if history else 0


def _moves(state: Any) -> dict[int, Any]:
    return {action: state.child(action) for action in state.legal_actions()}


def _again(state: Any, child: Any) -> bool:
    return _mover(child) == _mover(state)


def _result(state: Any) -> int | None:
    if not state.is_terminal():
        return None
    returns, mover = state.returns(), _mover(state)
    margin: float = (returns[mover] - returns[1 - mover]) / 2
    return math.ceil(margin) if margin > 0 else math.floor(margin)

"""The library's own players."""

from __future__ import annotations

import functools
import operator
import random
from typing import Any, SupportsFloat, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._custom import Action, CustomTable, State
from ._custom_policies import CustomOpponent
from ._input import Level, View, oracle_cells, refuse_for_custom, whole_number
from ._oracle import open_oracle


class Opponent:
    """The policy that `player` gives. It can be pickled, with the state of its random numbers."""

    def __init__(
        self, game: str, epsilon: float, seed: int, view: View, budget: int | None, level: Level | None = None
    ) -> None:
        if not isinstance(level, str | None):
            raise TypeError(f'level is a name such as "medium", not {level!r}')
        if not isinstance(epsilon, SupportsFloat):
            raise TypeError(f"epsilon is a chance from 0 to 1, not {epsilon!r}")
        self._level = level
        self._game, self._epsilon, self._view, self._budget = game, float(epsilon), view, budget
        self._random = random.Random(operator.index(whole_number("seed", seed, 0)))
        # A bad argument should not wait for the first move.
        self.probabilities([])

    def __call__(self, board: ArrayLike) -> Any:
        """The action for a board, or an array of them for a batch."""
        cells, is_alone = self._read(board)
        actions = self._oracle.actions(cells, self._level, self._epsilon, self._random.getrandbits(64))
        return actions[0] if is_alone else np.array(actions, np.int64)

    def probabilities(self, board: ArrayLike) -> NDArray[np.float64]:
        """The chance of each action on a board, or a row of them for each board of a batch."""
        cells, is_alone = self._read(board)
        chances = self._oracle.probabilities(cells, self._level, self._epsilon)
        return chances if is_alone else chances.reshape(-1, self._oracle.action_count())

    def _read(self, board: ArrayLike) -> tuple[NDArray[np.int8], bool]:
        array, (rows, cols) = np.asarray(board), self._oracle.shape()
        if array.shape not in ((rows, cols), (rows * cols,)):
            return oracle_cells(board, self._oracle, self._view), False
        # NumPy takes longer to check one board than the move takes, so it sees only unusual ones.
        marks = array.ravel().tolist()
        if array.dtype.kind in "if" and set(marks) <= {1, 0, -1}:
            lead = sum(marks)
            if lead in (0, 1 if self._view == "x" else -1):
                return (-array if lead < 0 else array).astype(np.int8).ravel(), True
        return oracle_cells(array[np.newaxis], self._oracle, self._view), True

    @functools.cached_property
    def _oracle(self) -> _native.Oracle:
        return open_oracle(self._game, budget=self._budget)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_oracle"}

    def __repr__(self) -> str:
        options = f"epsilon={self._epsilon}, level={self._level!r}, view={self._view!r}"
        return f"noughts.player({self._game!r}, {options})"


@overload
def player(
    game: str = "3x3k3",
    epsilon: float = 0.0,
    seed: int = 0,
    *,
    level: Level | None = None,
    view: View = "x",
    budget: int | None = None,
) -> Opponent: ...
@overload
def player(
    game: CustomTable[State, Action], epsilon: float = 0.0, seed: int = 0
) -> CustomOpponent[State, Action]: ...
def player(
    game: str | CustomTable[Any, Any] = "3x3k3",
    epsilon: float = 0.0,
    seed: int = 0,
    *,
    level: Level | None = None,
    view: View = "x",
    budget: int | None = None,
) -> Opponent | CustomOpponent[Any, Any]:
    """A policy that plays any of the best moves, or with the chance `epsilon` any legal one.

    It takes a board or a batch, as `label` does, or a state of a `CustomTable`. One that is finished or cannot
    arise is a `ValueError`.

    With a `level` it plays as a machine of that level does, in a game of any size. Without one it never
    guesses, and raises `SearchError` where the budget does not cover a board.
    """
    if isinstance(game, CustomTable):
        refuse_for_custom(level=level, view=None if view == "x" else view, budget=budget)
        return CustomOpponent(game, epsilon, seed)
    return Opponent(game, epsilon, seed, view, budget, level)

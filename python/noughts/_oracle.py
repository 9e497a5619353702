"""Boards, their labels, and puzzles."""

from __future__ import annotations

import dataclasses
import json

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._functions import open_referee
from ._input import View, in_view, oracle_cells, whole_number, whole_range
from ._records import Puzzle


def open_oracle(
    game: str, sample: int | None = None, seed: int = 0, budget: int | None = None
) -> _native.Oracle:
    referee = open_referee(game)
    if budget is not None:
        referee = referee.with_budget(whole_number("budget", budget, 0))
    size = None if sample is None else whole_number("sample", sample, 1)
    return _native.Oracle(referee, size, whole_number("seed", seed, 0))


def positions(
    game: str = "3x3k3",
    *,
    plies: int | tuple[int, int] | None = None,
    sample: int | None = None,
    seed: int = 0,
    unfinished: bool = False,
    critical: bool = False,
    balanced: bool = False,
    up_to_symmetry: bool = False,
    view: View = "x",
    budget: int | None = None,
) -> NDArray[np.int8]:
    """The boards that can arise, in the shape (n, rows, cols): 1 is X, -1 is O and 0 is empty.

    Args:
        game: Of up to 64 cells.
        plies: The number of marks, or the fewest and the most. By default any.
        sample: How many to draw, without repeats and evenly from the plies that have enough. Past what a table
            holds they come from random play that seldom allows a win in one. By default each comes once.
        seed: Which sample to take.
        unfinished: Whether to leave out those on which the game is over.
        critical: Whether to take only those on which some move gives value away, and some does not.
        balanced: Whether to take as many wins as draws and as losses. No critical board is a loss.
        up_to_symmetry: Whether to take only one of the boards that are turned or mirrored copies.
        view: With `"mover"`, 1 is the player to move.
        budget: The positions that the search may visit to tell whether a board is critical, or who wins it.

    Raises:
        ValueError: They are more than 30 million, with those of the earlier plies if no table holds them.
    """
    oracle = open_oracle(game, sample, seed, budget)
    oracle = oracle.narrowed(bool(critical), bool(balanced), bool(up_to_symmetry))
    # A bad view should not wait for the boards.
    in_view(np.empty((0, 0, 0), np.int8), view)
    first, last = whole_range("plies", plies)
    return in_view(oracle.positions(first, last, bool(unfinished)).reshape(-1, *oracle.shape()), view)


def puzzles(
    game: str = "3x3k3",
    *,
    distance: int | tuple[int, int] = (5, 7),
    sample: int | None = None,
    seed: int = 0,
    plies: int | tuple[int, int] | None = None,
    budget: int | None = None,
) -> list[Puzzle]:
    """Boards that the player to move wins with exactly one move. No two are the same or symmetric.

    Args:
        game: Of up to 64 cells.
        distance: The moves of both players until the win, or the least and the most.
        sample: How many to make. By default all that a game of up to 16 cells has, and otherwise 100.
        seed: Which ones to make.
        plies: The number of marks on their boards, or the least and the most. By default any.
        budget: Above 16 cells, the positions that the search may visit without finding a new one.

    Raises:
        ValueError: The game has too few such puzzles, or the search finds too few.
    """
    oracle = open_oracle(game, sample, seed, budget)
    found = oracle.puzzles(whole_range("distance", distance), whole_range("plies", plies))
    return [Puzzle(fields) for fields in json.loads(found)]


@dataclasses.dataclass(frozen=True, eq=False)
class Labels:
    """A row for each board, and for moves a column for each action. A value is 1, 0 or -1."""

    valid: NDArray[np.bool_]
    """Whether the board can arise."""
    value: NDArray[np.int8]
    """For the player to move, or `UNREACHABLE`."""
    plies: NDArray[np.int16]
    """The moves left in perfect play: -1 if the board is invalid, or that was not asked for or not found."""
    move_values: NDArray[np.int8]
    """For the player who makes the move, or `UNREACHABLE` if it is illegal."""
    move_plies: NDArray[np.int16]
    """The moves left, this one included, or -1."""
    best: NDArray[np.bool_]
    """Whether the move achieves `value` and `plies`. Where that is -1, whether it keeps the value."""


def label(
    boards: ArrayLike,
    game: str = "3x3k3",
    *,
    view: View = "x",
    distances: bool = True,
    budget: int | None = None,
) -> Labels:
    """The value and the distance of each board and of each of its moves, on all cores and without the GIL.

    Args:
        boards: Integers or floats of the shape (n, rows, cols) or (n, rows * cols). O is -1, or as in
            Kaggle's ConnectX 2.
        game: Of up to 64 cells. What its table lacks is searched.
        view: Whether 1 is X, or the player to move.
        distances: Whether to find `plies` and `move_plies`, which is most of a search's work.
        budget: The positions that the search may visit for one board.

    Raises:
        ValueError: A board has the wrong shape, or a cell that is no mark and not 0. It names the row.
        SearchError: The budget ran out on a value.
    """
    oracle = open_oracle(game, budget=budget)
    arrays = oracle.label(oracle_cells(boards, oracle, view), bool(distances))
    return Labels(*arrays[:3], *(array.reshape(-1, oracle.action_count()) for array in arrays[3:]))

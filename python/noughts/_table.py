"""A table that is open for lookups."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._input import (
    Board,
    First,
    Moves,
    Order,
    Player,
    StrPath,
    View,
    batch_array,
    flat_cells,
    question,
)
from ._records import Check, Solution, Stats, read

UNREACHABLE: Final = -128
"""The value of a board that cannot arise, and of an illegal move."""


class Table:
    """Every reachable position of a game, with its result under perfect play.

    Get one from `Table.for_game` or `Table.open`. Threads can share it. Its pickle holds only its path, or
    its game if it has no file, and opens it again.
    """

    def __init__(self, native: _native.Table) -> None:
        if not isinstance(native, _native.Table):
            raise TypeError("use Table.for_game(game) or Table.open(path)")
        self._native = native
        path = native.path()
        self._path = path and path.absolute()

    @classmethod
    def for_game(cls, game: str = "3x3k3") -> Table:
        """The whole table of `game`: built in, else from the tables folder, else up to 16 cells made at once.

        Raises `MissingTableError` if there is none, and `DamagedTableError` if the one there is damaged.
        """
        return cls(open_table(game, or_opening=False))

    @classmethod
    def open(cls, path: StrPath) -> Table:
        """The table in a file. Raises `OSError` or `DamagedTableError`.

        With an opening table the rules and the search answer for deeper boards, and batches raise
        `MissingTableError`.
        """
        return cls(_native.Table.open(path))

    @property
    def game(self) -> str:
        """The full name of its game, such as `4x4k3`."""
        return self._native.game()

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of a board."""
        return self._native.shape()

    @property
    def path(self) -> Path | None:
        """Its file, or None if it is embedded or was generated in memory."""
        return self._path

    def check(
        self,
        board: Board | None = None,
        *,
        first: First | None = None,
        to_move: Player | None = None,
        witness: bool = False,
        explain: bool = False,
        symbols: str | None = None,
        order: Order | None = None,
        moves: Moves | None = None,
        move_format: str | None = None,
    ) -> Check:
        """Could `board` arise in a legal game? The arguments are those of `noughts.check`."""
        asked = question(
            board,
            moves,
            move_format,
            first=first,
            to_move=to_move,
            symbols=symbols,
            order=order,
            witness=witness,
            explain=explain,
        )
        return read(Check, self._native.referee().check(asked))

    def solve(
        self,
        board: Board | None = None,
        *,
        first: First | None = None,
        to_move: Player | None = None,
        witness: bool = False,
        explain: bool = False,
        symbols: str | None = None,
        order: Order | None = None,
        moves: Moves | None = None,
        move_format: str | None = None,
        budget: int | None = None,
        brief: bool = False,
        line: bool = False,
    ) -> Solution:
        """The result of perfect play from `board`. The arguments are those of `noughts.solve`."""
        asked = question(
            board,
            moves,
            move_format,
            first=first,
            to_move=to_move,
            symbols=symbols,
            order=order,
            witness=witness,
            explain=explain,
            budget=budget,
            brief=brief,
            line=line,
        )
        return read(Solution, self._native.referee().solve(asked))

    def stats(self) -> Stats:
        """What the table holds."""
        return read(Stats, self._native.stats())

    def contains_many(self, boards: ArrayLike, *, view: View = "x") -> NDArray[np.bool_]:
        """For each board, whether it can arise in a game that X starts. `boards` is as for `values_many`."""
        return np.not_equal(self.values_many(boards, view=view), UNREACHABLE)

    def values_many(self, boards: ArrayLike, *, view: View = "x") -> NDArray[np.int8]:
        """For each board, 1 if X wins, -1 if O wins, 0 for a draw, and -128 if it cannot arise.

        `boards` has the shape (n, rows, cols) or (n, rows * cols), and holds integers or floats: 1 is X, -1 is O
        and 0 is empty. With `view="mover"`, 1 is the player to move, in the boards and in the result. Any other
        shape or cell is a `ValueError` that names the first such row. It uses all cores, without the GIL.
        """
        array = batch_array(boards, self.game, self.shape)
        if view != "x":
            array = flat_cells(array, self.game, self.shape, view).reshape(array.shape)
        values = np.empty(len(array), np.int8)
        if len(array):
            # An axis of length 1 can be split into bytes whatever the strides are.
            cell_bytes = array[..., np.newaxis].view(np.uint8)
            self._native.look_up(cell_bytes, array.dtype.kind == "i", array.dtype.str[0] == ">", values)
        if view == "mover":
            # UNREACHABLE is its own negative.
            np.negative(values, out=values, where=array.sum(axis=(1, 2)) != 0)
        return values

    def __contains__(self, board: Board) -> bool:
        return self.check(board).valid

    def __reduce__(self) -> tuple[Callable[[str, Path | None], Table], tuple[str, Path | None]]:
        return _reopen, (self.game, self.path)

    def __repr__(self) -> str:
        return f"<noughts.Table of {self.game}" + (f" at {str(self.path)!r}>" if self.path else ">")


def open_table(game: str, *, or_opening: bool) -> _native.Table:
    """Opens a game's table once for many calls, and again if a file has come, gone or changed."""
    return _cached_table(game, or_opening, _native.Referee.version(game))


@functools.lru_cache(maxsize=8)
def _cached_table(game: str, or_opening: bool, _version: int) -> _native.Table:
    return _native.Table.for_game(game, or_opening)


def _reopen(game: str, path: Path | None) -> Table:
    table = Table.open(path) if path else Table.for_game(game)
    if table.game != game:
        raise ValueError(f"{str(path)!r} was a table of {game} when it was pickled, but is of {table.game}")
    return table

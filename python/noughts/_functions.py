"""The calls that take a game's name, and find its table themselves."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any, overload

from . import _native
from ._custom import CustomTable
from ._input import (
    Board,
    First,
    Moves,
    Order,
    Player,
    StrPath,
    question,
    refuse_for_custom,
    target,
    whole_number,
)
from ._records import Check, CustomStats, Generated, Report, Solution, Stats, read, read_with_text
from ._table import Table, open_table


def check(
    board: Board | None = None,
    game: str = "3x3k3",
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
    """Could `board` arise in a legal game? The game's table decides, or else the exact rules.

    Args:
        board: A string in any notation, a flat or nested list, or a NumPy array.
        game: Such as `4x4k3` or `connect-four`. It is never guessed from the board.
        first: Who started; X by default.
        to_move: Whose turn it is. The counts then decide who started.
        witness: Whether to add `moves`, a legal game that ends on the board.
        explain: Whether to add `explanation`, what each rule finds on the board.
        symbols: What stands for X, for O and for an empty cell, such as `"R,Y,."`.
        order: The order in which the cells are listed, as for `--order`.
        moves: A game in place of a board: text such as `"4453"`, pairs of a row and a column from 1, or
            actions from 0.
        move_format: What their numbers are instead, as for `--move-format`.

    Raises:
        ValueError: The board is unreadable, or is not of the game's size.
    """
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
    return read(Check, open_referee(game).check(asked))


def solve(
    board: Board | None = None,
    game: str = "3x3k3",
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
    """The result of perfect play from `board`, and from each of its moves.

    The arguments are those of `check`. With `moves` it adds their `grades`. With `brief` it gives only the
    board's own `value` and `plies`, which is quicker. With `line` it adds perfect play to the end.

    Without a table it searches, up to 64 cells, and visits at most `budget` positions. The default takes a
    few seconds. Moves that the budget does not cover are listed in `unsolved`.

    Raises:
        SearchError: The budget does not cover the board's own value.
    """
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
    return read(Solution, open_referee(game).solve(asked))


@overload
def stats(game: str = "3x3k3") -> Stats: ...
@overload
def stats(game: CustomTable[Any, Any]) -> CustomStats: ...
def stats(game: str | CustomTable[Any, Any] = "3x3k3") -> Stats | CustomStats:
    """What the whole table of `game` holds, or else its opening table."""
    return (game if isinstance(game, CustomTable) else Table(open_table(game, or_opening=True))).stats()


def audit(
    function: Callable[[Any], object],
    game: str | CustomTable[Any, Any] = "3x3k3",
    *,
    states: Iterable[Any] | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> Report:
    """Compares a checker with the truth. In a test, write `assert noughts.audit(is_valid)`.

    Args:
        function: Takes rows such as `["XO ", " X ", "   "]`, or a state of a `CustomTable`, and returns whether
            that is valid. An exception is a failure on that board, and the audit stops after 100 of them.
        game: Up to 16 cells every board is tried, and above that a sample. With a `CustomTable`, every state that
            play reaches is tried, mirror images too.
        states: The further candidates to try with a `CustomTable`. Only they can show a false accept.
        sample: How many boards to try instead.
        seed: Which sample to take.
    """
    if not callable(function):
        raise TypeError(f"audit takes a function, not {type(function).__name__}")
    if isinstance(game, CustomTable):
        refuse_for_custom(sample=sample)
        return game._audit(function, () if states is None else states)
    if states is not None:
        raise ValueError("states goes with a CustomTable, since the boards of a built-in game are known")
    boards = None if sample is None else whole_number("sample", sample, 1)
    return read_with_text(Report, *open_referee(game).audit(function, boards, whole_number("seed", seed, 0)))


def generate(
    game: str,
    path: StrPath | None = None,
    *,
    threads: int | None = None,
    compress: bool = False,
    memory: int | str | None = None,
    plies: int | None = None,
    force: bool = False,
) -> Generated:
    """Plays every legal game and writes the table. After Ctrl-C, the same call goes on where it stopped.

    Args:
        game: Such as `4x5k4`.
        path: The file, by default in the tables folder. It appears whole or not at all.
        threads: By default one for each core.
        compress: Whether to compress the table.
        memory: The most to use, in bytes or such as `"768MB"`.
        plies: With gravity, keep only the positions of up to so many marks: an opening table.
        force: Whether to replace a stored table that holds more, such as one with more plies.

    Raises:
        GenerateError: The table does not fit, would replace one that holds more, or another run is writing it.
        OSError: The file cannot be written.
    """
    count = None if threads is None else whole_number("threads", threads, 1)
    size = None if memory is None else str(memory)
    written = _native.generate(
        game, target(game, path, plies), count, bool(compress), size, plies, bool(force)
    )
    return read(Generated, written)


def open_referee(game: str) -> _native.Referee:
    """Opens a game's table once for many calls, and again if a file has come, gone or changed."""
    return _cached_referee(game, _native.Referee.version(game))


@functools.lru_cache(maxsize=8)
def _cached_referee(game: str, _version: int) -> _native.Referee:
    return _native.Referee.for_game(game)

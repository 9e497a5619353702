"""The functions that define a custom game, with checks on what they return.

They are only ever called from plain loops and lists. `map` would take their `StopIteration` for the end.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Mapping
from typing import Any, Final

import numpy as np

NO_START: Final = object()

_SHOWN_CHARACTERS = 300
_CHECKED_STATES = 500
_MAX_SCORE = 2**31 - 1


def shown(state: object) -> str:
    text = repr(state)
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."


def is_whole(state: object) -> bool:
    # `isinstance` with `SupportsIndex` takes longer than a lookup.
    return hasattr(state, "__index__")


def as_code(state: Any) -> int | None:
    """`state` if it is a number that a file can hold."""
    return code if is_whole(state) and 0 <= (code := operator.index(state)) < 2**64 else None


class Rules:
    """A table knows a state by its *key*, which all symmetric states share, and a file by the key's *code*."""

    def __init__(
        self,
        start: Any,
        moves: Callable[[Any], Mapping[Any, Any]] | None,
        result: Callable[[Any], int | None] | None,
        canonical: Callable[[Any], Any] | None = None,
        again: Callable[[Any, Any], bool] | None = None,
        encode: Callable[[Any], int] | None = None,
    ) -> None:
        functions = {
            "moves": moves,
            "result": result,
            "canonical": canonical,
            "again": again,
            "encode": encode,
        }
        for name, function in functions.items():
            if function is not None and not callable(function):
                raise TypeError(f"{name} is a function of a state, not {shown(function)}")
        if (moves is None) != (result is None):
            raise TypeError("give both moves and result, or neither")
        self.start, self._moves, self._result = start, moves, result
        self.canonical, self._again, self.encode = canonical, again, encode

    @property
    def can_move(self) -> bool:
        return self._moves is not None

    def handle(self, state: Any) -> Hashable:
        """What tells `state` from all others, its images too."""
        try:
            hash(state)
        except TypeError as error:
            raise TypeError(f"the state {shown(state)} is not hashable: use tuples for lists") from error
        handle: Hashable = state
        return handle

    def state(self, handle: Any) -> Any:
        """The state with this handle, or the one that stands for all with this key."""
        return handle

    def key(self, state: Any) -> Hashable:
        return self.handle(state if self.canonical is None else self.canonical(state))

    def code(self, state: Any) -> int | None:
        """The number that stands for `state` in a file, if it has one."""
        if self.encode is None:
            return as_code(state)
        number = self.encode(state)
        if (code := as_code(number)) is None:
            raise ValueError(
                f"encode gave {shown(number)} for the state {shown(state)}, and not a number from 0 to 2**64 - 1"
            )
        return code

    def moves(self, state: Any) -> Mapping[Any, Any]:
        """The moves of an unfinished state."""
        assert self._moves is not None
        moves = self._moves(state)
        if not isinstance(moves, Mapping):
            raise TypeError(
                f"moves gave {shown(moves)} for the state {shown(state)}, and not a dict from action to state"
            )
        if not moves:
            raise ValueError(f"the state {shown(state)} has no moves, and no result either")
        return moves

    def children(self, state: Any) -> Mapping[Any, Any]:
        """The same of any state."""
        return self.moves(state) if self.result(state) is None else {}

    def again(self, state: Any, child: Any) -> bool:
        """Whether the move to `child` keeps the turn."""
        return self._again is not None and bool(self._again(state, child))

    def result(self, state: Any) -> int | None:
        assert self._result is not None
        result = self._result(state)
        if result is None:
            return None
        is_number = isinstance(result, int | float | np.integer | np.floating)
        # False equals 0, and would end the game in a draw.
        if isinstance(result, bool) or not (
            is_number and abs(result) <= _MAX_SCORE and result == int(result)
        ):
            raise ValueError(
                f"result gave {shown(result)} for the state {shown(state)}, "
                f"and not None or a whole score of up to {_MAX_SCORE:,}"
            )
        return int(result)

    def check_representative(self, state: Any, key: Hashable, result: int | None) -> None:
        """Refuses a `key` with this `result` that cannot stand for `state`."""
        if self.result(state) != result:
            difference = "another result"
        elif self.key(key) != key:
            difference = "another representative in turn"
        else:
            return
        raise ValueError(
            f"canonical turns the state {shown(state)} into {shown(key)}, which has {difference}"
        )

    def check_repeatable(self, state: Any) -> None:
        """Refuses children that do not equal themselves when they are made again."""
        if self._next_keys(state) != self._next_keys(state):
            raise ValueError(
                f"two calls of moves gave unequal states for {shown(state)}. States must be compared by value, as "
                "tuples and frozen dataclasses are, and not by identity"
            )

    def check_keys(self, keys: list[Any]) -> None:
        """Compares the moves of a sample of states with those of the states that stand for them."""
        if self.canonical is None:
            return
        sample = keys[:: len(keys) // _CHECKED_STATES + 1]
        for state in [self.start] + [child for parent in sample for child in self.children(parent).values()]:
            key = self.key(state)
            if key != state and self._next_keys(state) != self._next_keys(key):
                raise ValueError(
                    f"canonical turns the state {shown(state)} into {shown(key)}, which has other moves"
                )

    def _next_keys(self, state: Any) -> set[tuple[Hashable, bool]]:
        return {(self.key(child), self.again(state, child)) for child in self.children(state).values()}

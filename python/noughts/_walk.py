"""Follows the moves of a custom game from its start."""

from __future__ import annotations

import time
from array import array
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from . import _native
from ._errors import GenerateError
from ._rules import Rules

_SECONDS_BETWEEN_LOOKS = 0.02
# The moves of the first few states, and of one in so many after them, are made twice and compared.
_REPEATED_STATES = 200


@dataclass
class Graph:
    """The representatives of a game in the order in which they are found, and the moves between them."""

    places: dict[Hashable, int] = field(default_factory=dict)
    scores: array[int] = field(default_factory=lambda: array("i"))
    # Where the moves of each state end.
    ends: array[int] = field(default_factory=lambda: array("Q"))
    # Twice the place of each move's child, plus 1 if the move keeps the turn.
    moves: array[int] = field(default_factory=lambda: array("I"))
    has_symmetries: bool = False

    def explore(self, rules: Rules, limit: int) -> None:
        keys: list[Hashable] = []
        results: list[int | None] = []
        memory = _MemoryWatch()

        def place_of(state: Any) -> int:
            key = rules.key(state)
            place = self.places.get(key)
            if place is None:
                place = self.places[key] = len(keys)
                if place >= limit:
                    raise GenerateError(
                        f"stopped after finding {place + 1:,} states, since the limit is {limit:,}"
                    )
                keys.append(key)
                results.append(rules.result(rules.state(key)))
                memory.check(len(keys), len(self.moves))
            if rules.canonical is not None and key != state:
                self.has_symmetries = True
                rules.check_representative(state, key, results[place])
            return place

        place_of(rules.start)
        for place, (key, result) in enumerate(zip(keys, results, strict=True)):
            if result is None:
                state = rules.state(key)
                if place < _REPEATED_STATES or place % _REPEATED_STATES == 0:
                    rules.check_repeatable(state)
                children = rules.moves(state).values()
                self.moves.extend([2 * place_of(child) + rules.again(state, child) for child in children])
            self.ends.append(len(self.moves))
            self.scores.append(result or 0)


class Walk:
    """The states that play reaches, each image apart. It goes only as far as it is asked to, nearest first.

    A *visit* is the handle of a state, and whether the player who started is to move in it.
    """

    def __init__(self, rules: Rules) -> None:
        self._rules, self._next, self._memory = rules, 0, _MemoryWatch()
        self.visits: list[tuple[Hashable, bool]] = [(rules.handle(rules.start), True)]
        # The place of the visit before each, and the action between them.
        self._sources: dict[tuple[Hashable, bool], tuple[int, Any]] = {self.visits[0]: (0, None)}

    def finish(self) -> list[tuple[Hashable, bool]]:
        while self._step():
            pass
        return self.visits

    def actions_to(self, state: Any) -> list[Any] | None:
        """Those of a shortest game that reaches `state`, if there is any."""
        handle = self._rules.handle(state)
        ends = [(handle, True), (handle, False)]
        while ends[0] not in self._sources and ends[1] not in self._sources:
            if not self._step():
                return None
        visit = min((end for end in ends if end in self._sources), key=lambda end: self._sources[end][0])
        actions = []
        while visit != self.visits[0]:
            place, action = self._sources[visit]
            actions.append(action)
            visit = self.visits[place]
        return actions[::-1]

    def _step(self) -> bool:
        if self._next == len(self.visits):
            return False
        (handle, is_first), rules = self.visits[self._next], self._rules
        state = rules.state(handle)
        for action, child in rules.children(state).items():
            visit = (rules.handle(child), is_first == rules.again(state, child))
            if visit not in self._sources:
                self._sources[visit] = (self._next, action)
                self.visits.append(visit)
        self._memory.check(len(self.visits), 0)
        self._next += 1
        return True


class _MemoryWatch:
    """Raises `MemoryError` in good time. Linux would rather kill the process than refuse it memory."""

    def __init__(self) -> None:
        self._spare = _native.free_memory() // 4
        self._due = 0.0

    def check(self, states: int, moves: int) -> None:
        if time.monotonic() >= self._due:
            # What it takes for the dict to double, or for the graph to be solved.
            if _native.free_memory() < self._spare + 100 * states + 12 * moves:
                raise MemoryError(f"the game outgrows the memory after {states:,} states")
            self._due = time.monotonic() + _SECONDS_BETWEEN_LOOKS

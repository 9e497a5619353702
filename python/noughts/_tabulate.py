"""Makes the table of a game of one's own. The states are found here, and the library solves their graph."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from types import SimpleNamespace
from typing import Any, overload

import numpy as np

from . import _native
from ._custom import Action, CustomTable, State
from ._errors import GenerateError
from ._input import whole_number
from ._open_spiel_rules import OpenSpielRules
from ._rules import Rules, shown
from ._walk import Graph

# The place of a state must leave a bit of a 32-bit number free.
_MAX_STATES = 2**30


@overload
def tabulate(start: object, /, *, max_states: int | None = None) -> CustomTable[Any, int]: ...
@overload
def tabulate(
    start: State,
    moves: Callable[[State], Mapping[Action, State]],
    result: Callable[[State], int | None],
    canonical: Callable[[State], State] | None = None,
    again: Callable[[State, State], bool] | None = None,
    encode: Callable[[State], int] | None = None,
    *,
    name: str = "",
    max_states: int | None = None,
) -> CustomTable[State, Action]: ...
def tabulate(
    start: Any,
    moves: Callable[[Any], Mapping[Any, Any]] | None = None,
    result: Callable[[Any], int | None] | None = None,
    canonical: Callable[[Any], Any] | None = None,
    again: Callable[[Any, Any], bool] | None = None,
    encode: Callable[[Any], int] | None = None,
    *,
    name: str = "",
    max_states: int | None = None,
) -> CustomTable[Any, Any]:
    """Finds and solves every reachable state of a game for two players.

    Play may cycle, and play that never ends is a draw.

    Args:
        start: The first state, which may be any hashable value. Or an OpenSpiel game, without the functions.
        moves: Gives a dict from each action of an unfinished state to the state that it leads to.
        result: Gives None while the game goes on, and then the score of the player who would move next: 1, 0 or
            -1, or the margin of the win or the loss.
        canonical: Gives the one state that stands for all that are symmetric to this one.
        again: Takes a state and one that a move leads to, and says whether that move keeps the turn.
        encode: Gives the number below 2**64 that stands for a state in a file. States that are such numbers need none.
        name: The name that a saved table bears.
        max_states: The most states that the game may have.

    Raises:
        GenerateError: There are more states than `max_states`, or than fit the memory.
        ValueError: The rules contradict themselves, or the OpenSpiel game is not of this kind.
    """
    if moves is not None and result is not None:
        rules = Rules(start, moves, result, canonical, again, encode)
    elif hasattr(start, "new_initial_state") and {moves, result, canonical, again} == {None}:
        rules, name = OpenSpielRules(start, encode), name or str(start)
    else:
        raise TypeError(
            "tabulate takes a start with the functions moves and result, or an OpenSpiel game alone"
        )
    limit = _MAX_STATES if max_states is None else min(whole_number("max_states", max_states, 1), _MAX_STATES)
    graph = Graph()
    try:
        graph.explore(rules, limit)
        rules.check_keys(list(graph.places))
        return _solved(rules, graph, name)
    except MemoryError as error:
        # The traceback would keep all the states alive.
        cause, found = error.with_traceback(None), len(graph.places)
        del graph
        raise GenerateError(
            f"stopped after finding {found:,} states, since they outgrow the memory"
        ) from cause


def _solved(rules: Rules, graph: Graph, name: str) -> CustomTable[Any, Any]:
    start, codes = rules.code(rules.start), _codes(rules, graph.places)
    if start is None or codes is None:
        start, codes = 0, graph.places
    arrays = SimpleNamespace(
        codes=np.fromiter(codes.values(), np.uint64, len(codes)),
        ends=np.frombuffer(graph.ends, np.uint64),
        scores=np.frombuffer(graph.scores, np.int32),
        moves=np.frombuffer(graph.moves, np.uint32),
    )
    file = _native.CustomFile.solve(name, start, arrays, graph.has_symmetries)
    return CustomTable(file, rules, codes, has_codes=codes is not graph.places)


def _codes(rules: Rules, places: dict[Hashable, int]) -> dict[Hashable, int] | None:
    """The code of each key, if all have one."""
    keys: dict[int, Hashable] = {}
    for key in places:
        if (code := rules.code(rules.state(key))) is None:
            return None
        if (other := keys.setdefault(code, key)) is not key:
            raise ValueError(
                f"encode gives {code} for both {shown(rules.state(other))} and {shown(rules.state(key))}"
            )
    return {key: code for code, key in keys.items()}

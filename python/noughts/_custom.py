"""The table of a game of one's own."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, Generic, TypeVar

from . import _native
from ._input import StrPath
from ._records import CustomStats, Report, read_with_text
from ._rules import NO_START, Rules, is_whole, shown
from ._walk import Walk

State = TypeVar("State")
Action = TypeVar("Action")
# A score, and its distance unless it is 0.
Worth = tuple[int, int | None]

# How many entries of a file are checked against the rules.
_CHECKED_STATES = 200
_CHECKED_PAGES = 4


class CustomTable(Generic[State, Action]):
    """Every reachable state of a game, solved. `tabulate` makes one, and `CustomTable.open` reads one.

    It is a collection of states, with one for each class of symmetric ones. Asking about a state that is not
    reachable raises `KeyError`.
    """

    def __init__(
        self,
        file: _native.CustomFile,
        rules: Rules,
        codes: dict[Hashable, int] | None = None,
        has_codes: bool = True,
    ) -> None:
        """`codes` has the number of each key in the file. Unless it `has_codes`, they mean nothing to others."""
        self._file, self._rules, self._codes, self._has_codes = file, rules, codes, has_codes
        self._stats = self.stats()

    @staticmethod
    def open(
        path: StrPath,
        moves: Callable[[Any], Mapping[Any, Any]] | None = None,
        result: Callable[[Any], int | None] | None = None,
        canonical: Callable[[Any], Any] | None = None,
        again: Callable[[Any, Any], bool] | None = None,
        encode: Callable[[Any], int] | None = None,
        *,
        start: Any = NO_START,
    ) -> CustomTable[Any, Any]:
        """The table in a file. Its states are numbers, unless `encode` turns yours into them.

        The functions are as for `tabulate`. Lookups need only `canonical`, if the table was made with one. Whatever
        plays moves needs `moves` and `result`. A number cannot be turned back into a state, so with `encode`,
        whatever lists states or games needs the `start` too.

        Raises:
            ValueError: The rules do not agree with a sample of the entries.
            DamagedTableError: The file is damaged. A large one is checked a page at a time, when that is read.
        """
        file = _native.CustomFile.open(path)
        start = file.start() if start is NO_START and encode is None else start
        table: CustomTable[Any, Any] = CustomTable(
            file, Rules(start, moves, result, canonical, again, encode)
        )
        if table._rules.can_move and start is not NO_START:
            table._check_rules(path)
        return table

    def save(self, path: StrPath) -> None:
        """Writes it to a file, which appears whole or not at all."""
        self._coded_file().save(path)

    def matches(self, path: StrPath) -> bool:
        """Whether the file at `path` is a table of the same game, with the same states and the same results."""
        return self._coded_file().holds_the_same(_native.CustomFile.open(path))

    def stats(self) -> CustomStats:
        """The number of states, the result of the game, and more."""
        return read_with_text(CustomStats, *self._file.stats())

    def __len__(self) -> int:
        return self._stats.positions

    def __contains__(self, state: object) -> bool:
        return self._find(state) is not None

    def __iter__(self) -> Iterator[State]:
        if self._codes is None and self._rules.encode is None:
            pages: Iterable[list[Any]] = map(self._file.states, range(self._file.page_count()))
            return (state for page in pages for state in page)
        keys = self._codes or {self._rules.key(state): 0 for state in self._played()}
        return map(self._rules.state, keys)

    def __repr__(self) -> str:
        return f"<CustomTable of {self._stats}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._file.to_bytes(), self._rules, self._codes, self._has_codes)

    def value(self, state: State) -> int:
        """1 if the player to move wins under perfect play, -1 if that player loses, and 0 for a draw."""
        return max(-1, min(self.score(state), 1))

    def score(self, state: State) -> int:
        """The margin by which the player to move wins, or if negative loses. Without margins it is the value."""
        return self._worth(state)[0]

    def plies(self, state: State) -> int | None:
        """The moves of both players until the end, if the winner hurries and the loser delays. A draw has None."""
        return self._worth(state)[1]

    def best(self, state: State) -> list[Action]:
        """The actions that achieve the score and the distance. A finished state has none."""
        wanted = self._worth(state)
        return [action for action, worth in self._options(state).items() if worth == wanted]

    def witness(self, state: State) -> list[Action]:
        """The actions of a shortest game from the start to `state`.

        If the start lacks a symmetry that the rules have, the game may end in a state that is symmetric to it.
        """
        self._worth(state)
        actions = self._walk.actions_to(state)
        if actions is None:
            key = self._rules.key(state)
            images = [image for image in self._played() if self._rules.key(image) == key]
            if not images:
                raise ValueError(f"the table holds {shown(state)}, which these rules never reach")
            return self.witness(images[0])
        return actions

    def edges(self) -> Iterator[tuple[State, Action, State]]:
        """Each move as `(state, action, state)`. Both states are among those that the table lists."""
        rules = self._full_rules()
        return (
            (state, action, rules.state(rules.key(child)))
            for state in self
            for action, child in rules.children(state).items()
        )

    def _audit(self, checker: Callable[[Any], object], candidates: Iterable[Any]) -> Report:
        """Asks `checker` once about each state that play reaches, and about each of the `candidates`."""

        def cases() -> Iterator[tuple[int, Any, bool | None]]:
            seen: set[Hashable] = set()
            for states in (played, candidates):
                for state in states:
                    if (handle := self._rules.handle(state)) not in seen:
                        seen.add(handle)
                        entry, code = self._find(state), self._rules.code(state) if self._has_codes else None
                        yield len(seen) if code is None else code, state, entry and entry[2]

        played = self._played()
        fields, text, examples = self._file.audit(checker, cases())
        report = read_with_text(Report, fields, text)
        for group, example in zip(report.groups, examples, strict=True):
            group["example"] = example
        return report

    def _played(self, is_first: bool | None = None) -> Iterable[Any]:
        """The states that play reaches, each image apart. Perhaps only those in which one player is to move."""
        is_listed = self._codes is not None or self._rules.encode is None
        if is_listed and is_first is None and self._stats.up_to_symmetry is False:
            return self
        visits = self._walk.finish()
        handles = dict.fromkeys(handle for handle, mover in visits if is_first in (None, mover))
        return [self._rules.state(handle) for handle in handles]

    def _find(self, state: Any) -> tuple[int, int | None, bool] | None:
        """The score and the distance of a reachable state, and whether it is finished."""
        rules = self._rules
        if self._codes is not None:
            code = self._codes.get(rules.key(state))
            return None if code is None else self._file.get(code)
        if rules.encode is None and not is_whole(state):
            raise ValueError(
                f"the states of a file are numbers, and not {shown(state)}: open it with encode="
            )
        code = rules.code(state if rules.canonical is None else rules.canonical(state))
        entry = None if code is None else self._file.get(code)
        if entry is None and rules.canonical is None and self._stats.up_to_symmetry is not False:
            raise ValueError(
                f"cannot tell whether {shown(state)} is reachable, since the table may keep a symmetric state in its "
                "place: open it with canonical="
            )
        return entry

    def _worth(self, state: State) -> Worth:
        if (entry := self._find(state)) is None:
            raise KeyError(state)
        return entry[:2]

    def _options(self, state: State) -> dict[Action, Worth]:
        """What each move of `state` is worth to whoever makes it."""
        rules, options = self._full_rules(), {}
        for action, child in rules.children(state).items():
            score, plies = self._worth(child)
            options[action] = (
                score if rules.again(state, child) else -score,
                None if plies is None else plies + 1,
            )
        return options

    @functools.cached_property
    def _walk(self) -> Walk:
        if self._full_rules().start is NO_START:
            raise ValueError(
                "a file holds only numbers, so this needs the first state: open it with start= too"
            )
        return Walk(self._rules)

    def _full_rules(self) -> Rules:
        if not self._rules.can_move:
            raise ValueError(
                "a file holds no moves, so this needs the rules: open it with moves= and result="
            )
        return self._rules

    def _coded_file(self) -> _native.CustomFile:
        if not self._has_codes:
            raise ValueError("a file holds its states as numbers below 2**64: tabulate the game with encode=")
        return self._file

    def _check_rules(self, path: StrPath) -> None:
        """Refuses rules from which the entries near the start, and some others, do not follow."""
        rules, pages = self._rules, self._file.page_count()
        states = [rules.start]
        for state in states:
            if len(states) < _CHECKED_STATES:
                states.extend(rules.children(state).values())
        for page in range(0, pages, pages // _CHECKED_PAGES + 1) if rules.encode is None else ():
            stored = self._file.states(page)
            states.extend(stored[:: len(stored) * _CHECKED_PAGES // _CHECKED_STATES + 1])
        for state in states:
            if not self._agrees_on(state):
                raise ValueError(
                    f"{path} does not agree with these rules on the state {shown(state)}; generate it again"
                )

    def _agrees_on(self, state: Any) -> bool:
        rules, entry = self._rules, self._find(state)
        if (score := rules.result(state)) is not None:
            return entry == (score, 0 if score else None, True)
        if [child for child in rules.moves(state).values() if child not in self]:
            return False
        best = max(self._options(state).values(), key=lambda it: (it[0], -it[0] * (it[1] or 0)))
        return entry == (*best, False)


def _unpickled(file: bytes, *fields: Any) -> CustomTable[Any, Any]:
    return CustomTable(_native.CustomFile.from_bytes(file), *fields)

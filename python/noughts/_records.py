"""The results. The library decides what they hold; these classes only name and type it."""

import inspect
import json
from operator import methodcaller
from typing import Any, Literal, TypeVar

Value = Literal["x-wins", "o-wins", "draw"]
R = TypeVar("R", bound="Record")
D = TypeVar("D", bound="Described")


class Record(dict[str, Any]):
    """A JSON object of the `noughts` command, with its fields as attributes. One that it lacks is None."""

    def __init_subclass__(cls) -> None:
        for name in inspect.get_annotations(cls):
            if not name.startswith("_"):
                setattr(cls, name, property(methodcaller("get", name)))

    def to_dict(self) -> dict[str, Any]:
        """A copy in plain dicts and lists, equal to what the command prints with `--json`."""
        return dict(json.loads(json.dumps(self, default=repr)))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self.items())
        return f"{type(self).__name__}({fields})"


class Finding(Record):
    """What one rule finds on a board. `holds` is None if it rests on an earlier rule that is broken."""

    rule: str
    holds: bool | None
    finds: str


class Check(Record):
    """Whether a board can arise in a legal game. It is true if so. A move is `[row, column]`, from 1."""

    board: str
    game: str
    valid: bool
    status: Literal["ongoing", "x-won", "o-won", "draw"] | None
    to_move: Literal["x", "o", "either"] | None
    reason: str | None
    message: str | None
    winning_cells: list[list[int]] | None
    illegal_move: int | None
    source: Literal["table", "rules", "search"]
    moves: list[list[int]] | None
    explanation: list[Finding] | None

    def __bool__(self) -> bool:
        return self.valid


class MoveResult(Record):
    """What one move leads to under perfect play."""

    move: list[int]
    action: int
    value: Value
    plies: int | None


class Mistake(Record):
    """A legal move that was not the best. `number` counts from 1."""

    number: int
    player: Literal["x", "o"]
    move: list[int]
    grade: Literal["slower", "blunder"]
    before: Value
    after: Value
    plies_before: int | None
    plies_after: int | None
    better: list[list[int]]


class Solution(Check):
    """A board's check and, if it is valid, its result under perfect play."""

    value: Value | None
    plies: int | None
    best: list[list[int]] | None
    best_actions: list[int] | None
    options: list[MoveResult] | None
    unsolved: list[list[int]] | None
    grades: list[Literal["best", "slower", "blunder", "illegal"] | None] | None
    mistakes: list[Mistake] | None
    ungraded: str | None
    line: list[list[int]] | None


class Puzzle(Record):
    """A board that only `move` wins, in `plies` moves. `line` has them all, and `action` is `move` from 0."""

    board: str
    to_move: Literal["x", "o"]
    move: list[int]
    action: int
    plies: int
    line: list[list[int]]


class Split(Record):
    """A count of positions or games, by who wins."""

    x: int
    o: int
    draw: int


class Stats(Record):
    """What a table holds. Only an opening table has `kept_plies` and `plies`, and it has no `by_value`."""

    game: str
    positions: int
    by_ply: list[int]
    up_to_symmetry: int | None
    finished: Split
    by_value: Split | None
    values_by_ply: list[Split]
    value: Value
    games: Split | None
    kept_plies: int | None
    plies: int | None


class Generated(Stats):
    """A table that has been written."""

    path: str
    bytes: int


class Group(Record):
    """The boards that went wrong in the same way, and the simplest of them: a board as text, or a state."""

    kind: str
    cause: str
    count: int
    example: Any
    expected: str
    got: str
    actions: list[int] | None
    note: str | None


class Described(Record):
    """A record that the library has also put in words, which `str` gives."""

    _text: str

    def __str__(self) -> str:
        return self._text


class Counts(Record):
    """A count of states, by their value for the player to move."""

    wins: int
    losses: int
    draws: int


class CustomStats(Described):
    """What a `CustomTable` holds. `value`, `score` and `plies` are those of the start."""

    game: str
    positions: int
    up_to_symmetry: bool | None
    value: Literal["win", "loss", "draw"]
    score: int
    plies: int | None
    longest: int
    unfinished: Counts
    finished: Counts


class Evaluation(Described):
    """How well a policy plays. Its figures are exact only if it is `exhaustive`."""

    game: str
    critical_blunder_rate: float | None
    critical_error: float | None
    critical_boards: int
    by_ply: list[float | None]
    boards: int
    exhaustive: bool
    seed: int | None
    random: bool
    draws: int
    blunder_rate: float
    seat: Literal["x", "o"] | None
    worst_case: dict[str, float | None]
    perfect: dict[str, float]
    losing_line: list[int] | None
    losing_seat: Literal["x", "o"] | None
    illegal_moves: int
    illegal_example: dict[str, Any] | None


class Match(Described):
    """How a match went for its first policy. `score` is from 0 to 1, and `error` is its standard error."""

    game: str
    wins: int
    draws: int
    losses: int
    score: float
    error: float
    forfeits: list[int]


class Report(Described):
    """What an audit found. It is true if there was no disagreement, and `str` gives it in full."""

    game: str
    boards: int
    left_out: int
    left_out_plies: list[int]
    exhaustive: bool
    seed: int | None
    stopped_early: bool
    false_accepts: int
    false_rejects: int
    wrong_results: int
    failures: int
    groups: list[Group]

    def __bool__(self) -> bool:
        return not self.groups

    def __repr__(self) -> str:
        # What pytest shows of a failed assertion: it has room for one short line.
        examples = (
            f"{group.example} {group.got if group.kind == 'failure' else group.cause}"
            for group in self.groups
        )
        return f"<{'; '.join([self._text.splitlines()[0], *examples])}>"


_NESTED: dict[str, type[Record]] = {
    "options": MoveResult,
    "explanation": Finding,
    "mistakes": Mistake,
    "groups": Group,
    **dict.fromkeys(["finished", "unfinished", "by_value", "values_by_ply", "games"], Split),
}


def read(kind: type[R], text: str) -> R:
    """The record of this `kind` in the library's JSON."""
    record = kind(json.loads(text))
    for name in record.keys() & _NESTED.keys():
        nested, value = Counts if kind is CustomStats else _NESTED[name], record[name]
        if value is not None:
            record[name] = [nested(item) for item in value] if isinstance(value, list) else nested(value)
    return record


def read_with_text(kind: type[D], fields: str, text: str) -> D:
    """The record in the library's JSON, with its words for it."""
    record = read(kind, fields)
    record._text = text
    return record

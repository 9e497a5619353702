"""A player of a custom game, and the measure of any policy for it."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Mapping
from typing import Any, Generic

from ._custom import Action, CustomTable, State
from ._input import Player, whole_number
from ._records import Evaluation
from ._rules import shown

# A larger table is sampled unless told otherwise.
_MOST_STATES = 10_000_000
_DEFAULT_SAMPLE = 2_000
_SUM_TOLERANCE = 0.015


class CustomOpponent(Generic[State, Action]):
    """The policy that `player` gives for a `CustomTable`."""

    def __init__(self, table: CustomTable[State, Action], epsilon: float, seed: int) -> None:
        table._full_rules()
        if not 0 <= epsilon <= 1:
            raise ValueError(f"epsilon is a chance from 0 to 1, not {epsilon!r}")
        self._table, self._epsilon = table, epsilon
        self._random = random.Random(int(whole_number("seed", seed, 0)))

    def __call__(self, state: State) -> Action:
        chances = self.probabilities(state)
        return self._random.choices(list(chances), list(chances.values()))[0]

    def probabilities(self, state: State) -> dict[Action, float]:
        """The chance of each legal action."""
        if state not in self._table:
            raise ValueError(f"the state {shown(state)} is not reachable")
        best, legal = self._table.best(state), self._table._rules.children(state)
        if not legal:
            raise ValueError(f"the state {shown(state)} is finished")
        share = (1 - self._epsilon) / len(best)
        return {action: self._epsilon / len(legal) + share * (action in best) for action in legal}


def evaluate_on(
    table: CustomTable[Any, Any],
    policy: Callable[[Any], Any],
    seat: Player | None,
    sample: int | None,
    seed: int,
) -> Evaluation:
    """The blunder rates of `policy`, on every unfinished state that play reaches or on a sample of them."""
    states, is_sample = _chosen(table, seat, sample, seed)
    ask = policy.probabilities if isinstance(policy, CustomOpponent) else policy
    blunders, critical, illegal, is_random = [], [], [], False
    for state in states:
        values = {action: max(-1, min(score, 1)) for action, (score, _) in table._options(state).items()}
        chances, best = _chances(ask(state), state), max(values.values())
        is_random = is_random or _chances(ask(state), state) != chances
        # An illegal move counts as a loss.
        blunders.append(sum(chance for action, chance in chances.items() if values.get(action, -1) < best))
        if min(values.values()) < best:
            critical.append(blunders[-1])
        illegal.extend([{"board": state, "action": it} for it in chances if it not in values][:1])

    is_exact = not is_sample and not is_random
    rate = math.fsum(critical) / len(critical) if critical else None
    result = Evaluation(
        game=table._stats.game,
        critical_blunder_rate=rate,
        critical_error=None
        if rate is None
        else 0.0
        if is_exact
        else math.sqrt(rate * (1 - rate) / len(critical)),
        critical_boards=len(critical),
        blunder_rate=math.fsum(blunders) / len(blunders),
        boards=len(blunders),
        exhaustive=is_exact,
        seed=seed if is_sample else None,
        random=is_random,
        draws=1,
        seat=seat,
        worst_case=None,
        illegal_moves=len(illegal),
        illegal_example=illegal[0] if illegal else None,
    )
    result._text = _described(result)
    return result


def _chosen(
    table: CustomTable[Any, Any], seat: Player | None, sample: int | None, seed: int
) -> tuple[list[Any], bool]:
    """The unfinished states to ask about, and whether they are a sample."""
    if seat not in (None, "x", "o"):
        raise ValueError(f'seat is "x" for the player who starts, or "o" for the other, not {seat!r}')
    rules, rng = table._full_rules(), random.Random(int(whole_number("seed", seed, 0)))
    size = None if sample is None else whole_number("sample", sample, 1)
    if len(table) > _MOST_STATES and seat is None and table._codes is None and rules.encode is None:
        # Too many to play through, so the sample is of those that the file holds.
        page_states, drawn = len(table._file.states(0)), list[int]()
        while len(drawn) < (size or _DEFAULT_SAMPLE):
            page, place = divmod(rng.randrange(len(table)), page_states)
            if rules.result(state := table._file.states(page)[place]) is None:
                drawn.append(state)
        return drawn, True
    states = [
        state for state in table._played(None if seat is None else seat == "x") if rules.result(state) is None
    ]
    if not states:
        raise ValueError("the policy never gets a move in this game")
    return (states, False) if size is None or size >= len(states) else (rng.sample(states, size), True)


def _chances(answer: Any, state: Any) -> dict[Any, float]:
    """The actions that `answer` gives a chance."""
    if not isinstance(answer, Mapping):
        return {tuple(answer) if isinstance(answer, list) else answer: 1.0}
    total = math.fsum(answer.values())
    if not (abs(total - 1) <= _SUM_TOLERANCE and min(answer.values()) >= 0):
        raise ValueError(
            f"the policy gave {shown(answer)} for the state {shown(state)}, which are no probabilities"
        )
    return {action: chance / total for action, chance in answer.items() if chance > 0}


def _described(result: Evaluation) -> str:
    rate, error = result.critical_blunder_rate, result.critical_error
    figure = "not known" if rate is None else f"{rate:.4f}" + (f" ± {error:.4f}" if error else "")
    among = "all" if result.seed is None else "a sample of"
    lines = [
        f"critical blunder rate {figure}, on {result.critical_boards:,} critical states",
        f"blunder rate  {result.blunder_rate:.4f}, on {among} {result.boards:,} states",
    ]
    if result.random:
        lines.append("it moves at random, so its chances are estimated from 1 draw a state")
    if example := result.illegal_example:
        action, state = shown(example["action"]), shown(example["board"])
        lines.append(f"illegal moves in {result.illegal_moves:,} states, such as {action} in {state}")
    return "\n  ".join(lines)

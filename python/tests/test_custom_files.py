"""A table of one's own: stored, validated against, audited against and played."""

import functools
import itertools
import json
import os
import pickle
import subprocess
from pathlib import Path

import pytest

import noughts

FORMATS = Path(__file__).parents[2] / "tests" / "data" / "formats"
START = (3, 3, 3)
CANDIDATES = list(itertools.product(range(5), repeat=3))


def moves(heaps):
    """Nim."""
    takes = [(at, left) for at, heap in enumerate(heaps) for left in range(heap)]
    return {(at, left): (*heaps[:at], left, *heaps[at + 1 :]) for at, left in takes}


def result(heaps):
    return None if any(heaps) else -1


def canonical(heaps):
    return tuple(sorted(heaps))


def encode(heaps):
    return heaps[0] << 8 | heaps[1] << 4 | heaps[2]


def is_won(heaps):
    """Bouton's theorem."""
    return heaps[0] ^ heaps[1] ^ heaps[2] != 0


RULES = {"moves": moves, "result": result, "canonical": canonical, "encode": encode}
CHAIN = {"moves": lambda it: {"up": it + 1}, "result": lambda it: -1 if it == 70_000 else None}


@pytest.fixture
def path(tmp_path):
    noughts.tabulate(START, **RULES).save(tmp_path / "nim.table")
    return tmp_path / "nim.table"


@pytest.fixture(params=["tabulated", "without codes", "without symmetry", "opened"])
def table(request, path):
    if request.param == "opened":
        return noughts.CustomTable.open(path, start=START, **RULES)
    lacking = {"without codes": "encode", "without symmetry": "canonical"}.get(request.param)
    return noughts.tabulate(START, **{name: it for name, it in RULES.items() if name != lacking})


def test_python_and_rust_write_the_same_file_and_read_each_others():
    table = noughts.tabulate(0, **CHAIN, name="plain")
    assert table.matches(FORMATS / "v4-chain.table") and table.matches(FORMATS / "v3-chain.table")
    assert not table.matches(FORMATS / "v3-notakto.table")
    for name in ("v3-chain.table", "v4-chain.table"):
        opened = noughts.CustomTable.open(FORMATS / name, **CHAIN)
        assert (list(opened), opened.plies(1), opened.best(1)) == (list(range(70_001)), 69_999, ["up"])


def test_the_command_reads_what_python_has_saved(path):
    ran = subprocess.run(
        [os.environ.get("NOUGHTS", "noughts"), "stats", "--json", "--table", path],
        capture_output=True,
        check=True,
    )
    table = noughts.CustomTable.open(path)
    assert json.loads(ran.stdout) == table.stats() == noughts.stats(table)
    assert (table.stats().positions, table.stats().finished.losses, table.stats().up_to_symmetry) == (
        20,
        1,
        True,
    )


def test_a_changed_rule_is_noticed(path):
    misere = RULES | {"result": lambda heaps: None if any(heaps) else 1}
    assert noughts.tabulate(START, **RULES).matches(path)
    assert not noughts.tabulate(START, **misere).matches(path)
    with pytest.raises(ValueError, match="does not agree with these rules on the state"):
        noughts.CustomTable.open(path, start=START, **misere)


def test_without_canonical_a_missing_state_is_not_called_unreachable(path):
    table = noughts.CustomTable.open(path)
    assert table.value(0x123) == -1
    with pytest.raises(ValueError, match=r"cannot tell whether 801 is reachable.*canonical="):
        _ = 0x321 in table
    assert 70_001 not in noughts.CustomTable.open(FORMATS / "v4-chain.table")


def test_lookups_and_witnesses(table):
    table = pickle.loads(pickle.dumps(table))
    for heaps in CANDIDATES:
        assert (heaps in table) == (max(heaps) <= 3)
        if heaps in table:
            assert (table.value(heaps) == 1) == is_won(heaps)
            actions = table.witness(heaps)
            assert functools.reduce(lambda state, action: moves(state)[action], actions, START) == heaps
            assert len(actions) == 3 - heaps.count(3)


def test_an_audit_asks_once_about_every_image_and_every_candidate(table):
    asked = []
    report = noughts.audit(lambda it: asked.append(it) or max(it) <= 3, table, states=[(4, 0, 0), START] * 2)
    assert report and report.exhaustive and report.boards == 65
    assert sorted(asked) == sorted([(4, 0, 0), *itertools.product(range(4), repeat=3)])


def test_an_audit_gives_counts_and_the_smallest_examples(table):
    def is_valid(heaps):
        return heaps[2] <= 3 and heaps != (3, 2, 1) and 1 // (heaps != (1, 1, 0))

    report = noughts.audit(is_valid, table, states=CANDIDATES)
    assert not report
    assert [(it.kind, it.count, it.example) for it in report.groups] == [
        ("false-accept", 36, (0, 4, 0)),
        ("false-reject", 1, (3, 2, 1)),
        ("failure", 1, (1, 1, 0)),
    ]
    assert str(report).startswith("125 states, 36 false accepts, 1 false reject, 1 failure\n")


def test_blunder_rates_are_those_of_the_theory(table):
    states = [heaps for heaps in itertools.product(range(4), repeat=3) if any(heaps)]
    shares = {it: sum(map(is_won, moves(it).values())) / len(moves(it)) for it in states if is_won(it)}
    critical = [share for share in shares.values() if share]
    measured = noughts.evaluate(noughts.player(table, epsilon=1.0), table)
    assert (measured.boards, measured.critical_boards, measured.exhaustive) == (63, len(critical), True)
    assert measured.critical_blunder_rate == pytest.approx(sum(critical) / len(critical))
    assert measured.blunder_rate == pytest.approx(sum(critical) / 63) and measured.worst_case is None

    perfect, sloppy = noughts.player(table), noughts.player(table, epsilon=0.5)
    assert noughts.evaluate(lambda it: perfect(it), table).blunder_rate == 0
    drawn = noughts.evaluate(lambda it: sloppy(it), table)
    assert drawn.random and not drawn.exhaustive and drawn.critical_error > 0
    illegal = noughts.evaluate(lambda it: "resign", table)
    assert (illegal.illegal_moves, illegal.critical_blunder_rate) == (63, 1)


def test_a_policy_that_plays_one_seat_is_shown_only_that_seats_states():
    table, asked = noughts.tabulate(0, lambda it: {1: it + 1}, {5: -1}.get), set()
    assert noughts.evaluate(lambda it: asked.add(it) or 1, table, seat="o").boards == 2
    assert asked == {1, 3}


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda path: noughts.Table.open(path), "noughts.CustomTable.open"),
        (lambda _: noughts.CustomTable.open(FORMATS / "v1-3x3k3.table"), "noughts.Table.open"),
        (lambda path: noughts.CustomTable.open(path).best(0x123), "moves= and result="),
        (lambda path: noughts.CustomTable.open(path).value(START), "encode="),
        (lambda path: noughts.CustomTable.open(path, **RULES).witness(START), "start="),
        (lambda path: noughts.tabulate(START, moves, result).save(path), "encode="),
        (
            lambda path: noughts.player(noughts.CustomTable.open(path), level="easy"),
            "level is for the built-in",
        ),
        *[
            (lambda path, call=call: call(game=noughts.CustomTable.open(path)), "goes with audit, evaluate")
            for call in (
                functools.partial(noughts.check, START),
                functools.partial(noughts.solve, START),
                functools.partial(noughts.label, []),
                functools.partial(noughts.match, min, max),
                functools.partial(noughts.audit_env, None),
                noughts.positions,
                noughts.puzzles,
                noughts.generate,
                noughts.Table.for_game,
            )
        ],
    ],
)
def test_a_call_that_cannot_serve_it_says_what_can(path, call, advice):
    with pytest.raises(ValueError, match=advice):
        call(path)

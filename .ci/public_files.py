"""Checks the command against three public data files that other people labelled.

Usage: public_files.py FOLDER NOUGHTS_BINARY

FOLDER holds cloudwalk-dataset.json (cloudwalk/tictactoe-dataset), uci-endgames.csv (David W. Aha's Tic-Tac-Toe
Endgame set) and exercism-canonical-data.json (Exercism's state-of-tic-tac-toe).
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Optional

Json = dict[str, Any]
# A cell from 1 to 9 or None for a finished board, the value for the player to move, and the marks at the end.
Score = tuple[Optional[int], int, int]


class Mismatch(Exception):
    """The command and a file disagree."""


def expect(what: str, got: object, expected: object) -> None:
    if got != expected:
        raise Mismatch(f"{what}: expected {expected}, got {got}")


def run(binary: Path, *args: str, stdin: str = "", status: int = 0) -> list[Json]:
    """The lines of JSON from a run that sees none of the user's tables."""
    with tempfile.TemporaryDirectory() as tables:
        done = subprocess.run(
            [binary, *args, "--json"],
            input=stdin,
            capture_output=True,
            text=True,
            env={**os.environ, "NOUGHTS_TABLES": tables},
            timeout=120,
            check=False,
        )
    expect(f"the exit status of {' '.join(args)} ({done.stderr.strip()})", done.returncode, status)
    return [json.loads(line) for line in done.stdout.splitlines()]


def scores_of(answer: Json) -> list[Score]:
    """An answer of `solve` in CloudWalk's terms."""
    marks = sum(cell in "XO" for cell in answer["board"])
    sign = -1 if marks % 2 else 1

    def score(cell: Optional[int], result: Json) -> Score:
        return cell, sign * {"x-wins": 1, "draw": 0, "o-wins": -1}[result["value"]], marks + result["plies"]

    moves = [score(3 * (option["move"][0] - 1) + option["move"][1], option) for option in answer["options"]]
    return moves or [score(None, answer)]


def cloudwalk(folder: Path, binary: Path) -> str:
    labelled = json.loads((folder / "cloudwalk-dataset.json").read_text())["boards"]
    boards = ["".join(cell if cell in "XO" else "." for cell in key) for key in labelled]
    answers = run(binary, "solve", stdin="\n".join(boards))
    expect("boards and answers", (len(boards), len(answers)), (5478, 5478))
    for board, entry, answer in zip(boards, labelled.values(), answers):
        expect("the board answered", answer["board"].replace("/", ""), board)
        scores = [(score["move"], score["value"], score["depth"]) for score in entry["scores"]]
        expect(f"the moves of {board}", scores_of(answer), sorted(scores))
    moves = sum(len(answer["options"]) for answer in answers)
    return f"{len(boards):,} boards and {moves:,} moves agree in value and depth"


def uci(folder: Path, binary: Path) -> str:
    path = str(folder / "uci-endgames.csv")
    statuses = [answer["status"] for answer in run(binary, "check", "--file", path)]
    counts = len(statuses), statuses.count("ongoing"), statuses.count("x-won")
    expect("valid boards, those ongoing and those won by X", counts, (958, 0, 626))
    [report] = run(binary, "audit", "cases", path)
    expect("cases, and the wrong ones", (report["cases"], report["wrong"]), (958, []))
    return "958 valid finished boards, 626 won by X, no wrong label"


def exercism(folder: Path, binary: Path) -> str:
    [report] = run(binary, "audit", "cases", str(folder / "exercism-canonical-data.json"), status=1)
    expect("the wrong cases", [case["board"] for case in report["wrong"]], ["O.O/XXX/.O."])
    return f"exactly one of {report['cases']} cases is wrong"


def main() -> int:
    parser = argparse.ArgumentParser(description="Checks the command against three public data files.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("binary", type=Path)
    args = parser.parse_args()
    status = 0
    for check in cloudwalk, uci, exercism:
        try:
            print(f"{check.__name__}: {check(args.folder, args.binary.resolve())}")
        except (Mismatch, OSError, subprocess.TimeoutExpired) as error:
            print(f"{check.__name__}: FAILED: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())

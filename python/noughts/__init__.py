"""Every reachable position of tic-tac-toe and its relatives, with its result under perfect play.

>>> import noughts
>>> noughts.check("O.O/XXX/.O.").reason
'played-after-win'
>>> noughts.Table.for_game("3x3k3").solve(".../XOO/.X.").best
[[3, 1]]
"""

import importlib
from typing import TYPE_CHECKING

from . import _native
from ._custom import CustomTable
from ._environments import Environment, audit_env
from ._errors import (
    ClusterError,
    DamagedTableError,
    GenerateError,
    MissingTableError,
    NoughtsError,
    SearchError,
)
from ._functions import audit, check, generate, solve, stats
from ._measures import evaluate, match
from ._open_spiel_players import from_open_spiel
from ._oracle import Labels, label, positions, puzzles
from ._players import Opponent, player
from ._records import (
    Check,
    CustomStats,
    Evaluation,
    Finding,
    Generated,
    Group,
    Match,
    Mistake,
    MoveResult,
    Puzzle,
    Report,
    Solution,
    Split,
    Stats,
)
from ._table import UNREACHABLE, Table
from ._tabulate import tabulate

__version__ = _native.VERSION

__all__ = [
    "UNREACHABLE",
    "Check",
    "ClusterError",
    "CustomStats",
    "CustomTable",
    "DamagedTableError",
    "Environment",
    "Evaluation",
    "Finding",
    "GenerateError",
    "Generated",
    "Group",
    "Labels",
    "Match",
    "MissingTableError",
    "Mistake",
    "MoveResult",
    "NoughtsError",
    "Opponent",
    "Puzzle",
    "Report",
    "SearchError",
    "Solution",
    "Split",
    "Stats",
    "Table",
    "audit",
    "audit_env",
    "check",
    "evaluate",
    "from_open_spiel",
    "generate",
    "label",
    "match",
    "player",
    "positions",
    "puzzles",
    "solve",
    "stats",
    "tabulate",
]

# Tracebacks and pickles would otherwise name the private modules.
for _name in __all__:
    if isinstance(_exported := globals()[_name], type):
        _exported.__module__ = __name__

if TYPE_CHECKING:
    from . import dask as dask
else:

    def __getattr__(name: str) -> object:
        # Dask is optional, and slow to import.
        if name == "dask":
            return importlib.import_module(".dask", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

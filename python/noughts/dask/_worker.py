"""What runs on a Dask worker."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TypeAlias, TypeVar

import distributed

import noughts

from .. import _native
from .._errors import ClusterError, GenerateError
from ._graph import Task

Run: TypeAlias = tuple[str, str, str, int]
"""The client's version, the game, the shared folder and the token. Any version can unpickle a tuple."""

T = TypeVar("T")

# Dask pauses a worker at 80% of its limit, and its own objects need some of that.
_SHARE_OF_MEMORY_LIMIT = 0.75

_joined: dict[Run, _native.Worker] = {}
_joining = threading.Lock()


def run_tasks(run: Run, tasks: tuple[Task, ...], _needs: list[None]) -> None:
    """Works out some blocks. They go to the shared folder, so there is nothing to return."""
    with _joining:
        member = _joined.get(run)
        if member is None:
            # A client that was killed has not released its run.
            for other, earlier in list(_joined.items()):
                if earlier.is_obsolete():
                    release(other)
            member = _joined[run] = _admit(_native.Worker, run, distributed.get_worker())
            # Joining takes a while, and the client's release may have come meanwhile.
            if member.is_obsolete():
                release(run)
    for task in tasks:
        member.run(*task)


def check(run: Run, worker: distributed.Worker) -> None:
    """Raises what joining `run` would."""
    _admit(_native.Worker.check, run, worker)


def release(run: Run) -> None:
    """Frees the memory of `run`, as soon as its last task here has ended."""
    _joined.pop(run, None)


def _admit(step: Callable[[str, str, int, int, int | None], T], run: Run, worker: distributed.Worker) -> T:
    version, game, folder, token = run
    if noughts.__version__ != version:
        raise ClusterError(f"a worker has noughts version {noughts.__version__}, not {version}")
    limit = worker.memory_manager.memory_limit
    memory = int(limit * _SHARE_OF_MEMORY_LIMIT) if limit else None
    try:
        return step(game, folder, token, worker.state.nthreads, memory)
    except OSError as error:
        raise ClusterError(f"a worker cannot see, or cannot write to, the shared folder: {error}") from None
    except GenerateError as error:
        raise ClusterError(f"on a worker with {worker.state.nthreads} thread(s), {error}") from None

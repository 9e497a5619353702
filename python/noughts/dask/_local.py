"""A cluster on this machine."""

import contextlib
import logging
from collections.abc import Iterator

import dask.config
import distributed

_LOOPBACK = "127.0.0.1"


@contextlib.contextmanager
def local_cluster(workers: int | None) -> Iterator[distributed.LocalCluster]:
    """One-thread worker processes, by default one for each core, that listen on loopback only."""
    settings = {
        # By default Dask gives up on a worker that takes 15 s to restart, as one does on a busy machine.
        "distributed.deploy.lost-worker-timeout": "10 minutes",
        # Only the dashboard would show the profile.
        "distributed.worker.profile.enabled": False,
    }
    with (
        dask.config.set(settings),
        distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host=_LOOPBACK,
            dashboard_address=None,
            # Even with no dashboard the scheduler serves its health over HTTP.
            scheduler_kwargs={"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"},
            silence_logs=logging.ERROR,
        ) as cluster,
    ):
        yield cluster

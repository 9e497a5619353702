"""Two one-thread Dask workers against two threads of `generate`. They should take at most twice as long."""

import argparse
import hashlib
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import distributed

import noughts
from noughts.dask._local import local_cluster

TARGET = 2


def measure(generate: Callable[[], noughts.Generated]) -> tuple[float, str]:
    """The seconds that it takes and the table's hash. The table goes, since on a RAM disk it takes memory."""
    started = time.monotonic()
    path = Path(generate().path)
    seconds, digest = time.monotonic() - started, hashlib.sha1()
    with path.open("rb") as file:
        while piece := file.read(1 << 20):
            digest.update(piece)
    path.unlink()
    return seconds, digest.hexdigest()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="5x5k4")
    parser.add_argument("--folder", help="where to write; it needs room for twice the table")
    parser.add_argument("--rounds", type=int, default=3, help="how often the two take turns")
    args = parser.parse_args()

    ratios = []
    with (
        tempfile.TemporaryDirectory(dir=args.folder) as folder,
        local_cluster(2) as cluster,
        distributed.Client(cluster) as client,
    ):
        path = Path(folder, "table")
        # Untimed, so that each timed run follows the deletion of a table. Fresh pages can cost much more.
        _, expected = measure(lambda: noughts.generate(args.game, path, threads=2))
        for _ in range(args.rounds):
            threads, _ = measure(lambda: noughts.generate(args.game, path, threads=2))
            workers, found = measure(lambda: noughts.dask.generate(args.game, path, client))
            if found != expected:
                sys.exit("the tables differ")
            ratios.append(workers / threads)
            print(f"{args.game}: generate {threads:.1f} s, Dask {workers:.1f} s, {ratios[-1]:.2f} times")
    sys.exit(statistics.median(ratios) > TARGET)


if __name__ == "__main__":
    main()

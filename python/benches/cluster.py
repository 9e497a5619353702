"""Two one-thread Dask workers against two threads of `generate`. They should take at most twice as long."""

import argparse
import filecmp
import sys
import tempfile
import time
from pathlib import Path

import distributed

import noughts
from noughts._command import local_cluster

TARGET = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="5x5k4")
    parser.add_argument("--folder", help="where to write; it needs room for three tables")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory(dir=args.folder) as folder:
        alone, shared = Path(folder, "alone"), Path(folder, "shared")
        started = time.monotonic()
        noughts.generate(args.game, alone, threads=2)
        threads = time.monotonic() - started
        with local_cluster(2) as cluster, distributed.Client(cluster) as client:
            started = time.monotonic()
            noughts.dask.generate(args.game, shared, client)
            workers = time.monotonic() - started
        if not filecmp.cmp(alone, shared, shallow=False):
            sys.exit("the tables differ")
    print(f"{args.game}: generate {threads:.1f} s, Dask {workers:.1f} s, {workers / threads:.2f} times")
    sys.exit(workers > TARGET * threads)


if __name__ == "__main__":
    main()

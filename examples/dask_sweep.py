"""A sweep on a Dask cluster. With no scheduler's address, it starts a local one.

python3 examples/dask_sweep.py [ADDRESS]
"""

import sys
from collections import Counter

import gridproof
from dask.distributed import Client


def solve(puzzle: gridproof.Puzzle, n: int, seed: int) -> gridproof.Result:
    return puzzle.generate(seed, n=n).solve(time_limit=60)


def sweep(client: Client) -> list[gridproof.Result]:
    knights = gridproof.Puzzle("knights", knight=0.7)
    futures = [client.submit(solve, knights, n, seed) for n in (20, 40, 80) for seed in range(10)]
    return list(client.gather(futures))


if __name__ == "__main__":
    with Client(sys.argv[1]) if len(sys.argv) > 1 else Client(dashboard_address=None) as cluster:
        print(Counter((result.board.rows, result.status) for result in sweep(cluster)))

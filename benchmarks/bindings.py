"""Times the Python batch beside the C++ call on the same queries, and Dask beside local runs.

usage: bindings.py build/release/osculate_benchmark
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from distributed import Client

import osculate as osc
import osculate.dask
from osculate import testing

COMMAND = str(Path(sys.executable).with_name("osculate"))


def frame_queries(count: int, shapes: int) -> osc.Queries:
    """Polygons of 3 to 8 vertices, one thrown near the other. Each turns by up to half a radian."""
    random = np.random.default_rng(1)

    def polygon() -> osc.Shape:
        sides = random.integers(3, 9)
        angles = (np.arange(sides) + random.uniform(0, 0.8, sides)) * 2 * np.pi / sides
        return osc.Shape.polygon(
            np.column_stack([np.cos(angles), np.sin(angles)]) * random.uniform(0.2, 0.7, 2)
        )

    def bodies(x: float) -> osc.Bodies:
        return osc.Bodies(
            [polygon() for _ in range(shapes)],
            index=np.arange(count) % shapes,
            position=np.tile((x, 0), (count, 1)),
            velocity=random.uniform(-1, 1, (count, 2)) - (1.5 * x, 0),
            angle=random.uniform(-3, 3, count),
            angular_velocity=random.uniform(-0.5, 0.5, count),
        )

    return osc.Queries(bodies(0), bodies(2))


def seconds(work: Callable[[], object]) -> Callable[[], float]:
    def timed() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return timed


def print_row(name: str, base: Callable[[], float], other: Callable[[], float], rounds: int) -> None:
    """They take turns, and each gets its median."""
    first, second = map(statistics.median, zip(*[(base(), other()) for _ in range(rounds)], strict=True))
    print(f"| {name} | {1e3 * first:.1f} | {1e3 * second:.1f} | {second / first:.2f}× |", flush=True)


def against_cpp(queries: osc.Queries, file: str, threads: int) -> None:
    flags = [sys.argv[1], "--batch", file, str(threads)]
    with subprocess.Popen(flags, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as program:

        def in_cpp() -> float:
            assert program.stdin and program.stdout
            program.stdin.write(b"\n")
            return float(program.stdout.readline())

        print_row(
            str(threads), in_cpp, seconds(lambda: osc.time_of_impact_batch(queries, threads=threads)), 101
        )


def against_local(client: Client) -> None:
    many = frame_queries(1_000_000, 100)
    some = many[:100_000]
    campaign = testing.Campaign(f"{COMMAND} toi - --json", count=20_000)
    print_row(
        "1,000,000 plain queries",
        seconds(lambda: osc.time_of_impact_batch(many)),
        seconds(lambda: osculate.dask.time_of_impact_batch(many, client=client)),
        3,
    )
    print_row(
        "100,000 without the filter",
        seconds(lambda: osc.time_of_impact_batch(some, method="spectral")),
        seconds(
            lambda: osculate.dask.time_of_impact_batch(
                some, client=client, chunk_size=5000, method="spectral"
            )
        ),
        3,
    )
    print_row(
        "a campaign of 20,000",
        seconds(lambda: testing.fuzz(campaign)),
        seconds(lambda: osculate.dask.fuzz(campaign, client=client, chunk_size=2500)),
        3,
    )


def main() -> None:
    queries = frame_queries(100_000, 100_000)
    print("| threads | C++, ms | Python, ms | ratio |\n|---|---|---|---|")
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(query.to_json() + "\n" for query in map(queries.__getitem__, range(len(queries))))
        file.flush()
        for threads in (1, 2):
            against_cpp(queries, file.name, threads)
    del queries
    print("\n| work | local, ms | Dask, ms | ratio |\n|---|---|---|---|")
    with Client(n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0") as client:
        against_local(client)


if __name__ == "__main__":
    main()

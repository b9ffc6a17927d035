#!/usr/bin/env python3
"""Measures the real window under Xvfb, at 1920×1000 with the cairo renderer, and prints milliseconds.

    window.py WINDOW EMPTY_WINDOW MAKE_TRACE SMALL_TRACE [FILE…]

With files, those are measured instead of the generated ones. SPANLANE_BENCH_HUGE=1 adds the 20 GiB profile.
"""
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import inputs

RUNS = 5
FILTER = "detail:1"
Figures = dict[str, float]


def launch(command: list[str]) -> float:
    start = time.perf_counter()
    with (tempfile.TemporaryDirectory() as folder,
          subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"XDG_STATE_HOME": folder}) as process):
        process.stdout.readline()
        elapsed = time.perf_counter() - start
    if process.returncode != 0:
        sys.exit(f"{' '.join(command)} failed")
    return elapsed * 1000


def print_launch(window: str, empty_window: str, trace: str) -> None:
    turns = [(launch([empty_window]), launch([window, trace])) for _ in range(RUNS)]
    empty, ours = (statistics.median(times) for times in zip(*turns))
    print(f"Launch to `{Path(trace).name}` on screen: {ours:.0f} ms, and {empty:.0f} ms to an empty window.\n", flush=True)


def run_through(window: str, trace: Path) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        lines = subprocess.check_output([window, trace, FILTER, Path(folder) / "export"], text=True,
                                        env=os.environ | {"XDG_STATE_HOME": folder}).splitlines()
    return {name: float(number) for name, number in (line.split("\t") for line in lines)}


def measure(window: str, trace: Path, runs: int = RUNS) -> Figures:
    results = [run_through(window, trace) for _ in range(runs)]
    return {name: statistics.median(figures[name] for figures in results) for name in results[0]}


def print_table(columns: dict[str, Figures]) -> None:
    print(f"| Milliseconds | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for name in next(iter(columns.values())):
        cells = (f"{figures[name]:,.{1 if figures[name] < 20 else 0}f}" for figures in columns.values())
        print(f"| {name} | {' | '.join(cells)} |")


def measure_generated(window: str, generator: str) -> dict[str, Figures]:
    columns = {}
    with inputs.generated(generator, "rustc 1000") as (path, _):
        columns["`rustc 1000`"] = measure(window, path)
    with inputs.generated(generator, "clang 500") as (path, _):
        columns["`clang 500`"] = measure(window, path)
    with inputs.many_tracks(10_000) as path:
        columns["10,000 tracks"] = measure(window, path)
    if inputs.wants_huge():
        with inputs.generated(generator, inputs.HUGE) as (path, _):
            with path.open("rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            columns[f"`{inputs.HUGE}`"] = measure(window, path, runs=1)
    return columns


def main() -> None:
    window, empty_window, generator, small_trace, *files = sys.argv[1:]
    server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1000x24", "-noreset", "-nolisten", "tcp",
                               "-extension", "GLX"], stdout=subprocess.PIPE, text=True)
    try:
        os.environ.update(DISPLAY=":" + server.stdout.readline().strip(), GDK_BACKEND="x11", GSK_RENDERER="cairo",
                          GSETTINGS_BACKEND="memory", GTK_A11Y="none", DBUS_SESSION_BUS_ADDRESS="disabled:")
        print_launch(window, empty_window, small_trace)
        print_table({Path(file).name: measure(window, Path(file)) for file in files} or measure_generated(window, generator))
    finally:
        server.terminate()


if __name__ == "__main__":
    main()

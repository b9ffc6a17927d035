#!/usr/bin/env python3
"""Prints how many times the time and the memory of each command grow with ten times the input.

    scaling.py SPANLANE_CLI MAKE_TRACE
"""
import statistics
import sys
from pathlib import Path

import inputs
from commands import RUNS, measure

MEGABYTES = {"miri": 50, "clang": 50, "rustc": 100}
COMMANDS = ["info", "spans", "summary", "gaps", "counters", "report", "keys", "flamegraph", "timeline --format png",
            "diff {}", "convert"]


def growth(cli: str, command: str, small: Path, large: Path) -> str:
    """The two sizes run in turns, so that a change in the machine's speed meets both."""
    turns = [[measure([cli, *command.format(path).split(), str(path)]) for path in (small, large)] for _ in range(RUNS)]
    before, after = ((statistics.median(seconds for seconds, _ in runs), max(peak for _, peak in runs)) for runs in zip(*turns))
    return f"{after[0] / before[0]:.1f}×, {after[1] / before[1]:.1f}× ({after[0]:.1f} s)"


def column(cli: str, generator: str, shape: str) -> list[str]:
    with inputs.generated(generator, f"{shape} {MEGABYTES[shape]}") as (small, _), \
            inputs.generated(generator, f"{shape} {10 * MEGABYTES[shape]}") as (large, _):
        return [growth(cli, command, small, large) for command in COMMANDS]


def main() -> None:
    cli, generator = sys.argv[1:]
    columns = [column(cli, generator, shape) for shape in MEGABYTES]
    headings = (f"`{shape}` {size} to {10 * size}" for shape, size in MEGABYTES.items())
    print(f"| Time, memory | {' | '.join(headings)} |\n|---|{'---|' * len(MEGABYTES)}")
    for command, *cells in zip(COMMANDS, *columns):
        print(f"| `{command.split()[0]}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Times spanlane-cli against md5sum of the same generated file, and checks its totals against the generator's.

    commands.py SPANLANE_CLI MAKE_TRACE SERIAL [FILE…]

With files, `info` and `summary` are timed on those instead. SPANLANE_BENCH_HUGE=1 adds the 20 GiB profile.
SPANLANE_BENCH_BASE names the spanlane-cli of an earlier release, to time in turns with this one.
"""
import json
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import inputs

RUNS = 5
BASE = os.environ.get("SPANLANE_BENCH_BASE")


@dataclass(frozen=True)
class Work:
    command: str
    ratio: float | None = None
    mebibytes: int | None = None
    speed_up: float | None = None


@dataclass(frozen=True)
class Budgeted:
    """Runs with `--memory`, under a `ulimit -d` of the same size. Its target is twice the time without, or of md5sum."""
    command: str
    mebibytes: int
    against_md5sum: bool = False


GENERATED: dict[str, list[Work]] = {
    "miri 500": [Work("info", 0.75, 150, 1.5)],
    "clang 500": [Work("info", 0.75, 220, 1.5)],
    "rustc 1000": [Work("info", 2), Work("summary", 0.85, 450, 1.7), Work("flamegraph", 1.5, 550, 1.5)],
}
HUGE = {inputs.HUGE: [Work("summary", 2, 17 * 1024)]}
BUDGETED: dict[str, list[Budgeted]] = {
    "clang 500": [Budgeted("summary", 128), Budgeted("flamegraph", 128)],
    "rustc 1000": [Budgeted("summary", 128), Budgeted("flamegraph", 128)],
    inputs.HUGE: [Budgeted("summary", 2048, against_md5sum=True)],
}


def measure(command: list[str]) -> tuple[float, float]:
    """The seconds and the peak resident MiB of one whole process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def runs_for(path: Path) -> int:
    return RUNS if path.stat().st_size < 10e9 else 1


def against_base(command: list[str], path: Path) -> float | None:
    """How many times as fast it is as the earlier release, if that is given and reads the file."""
    if not BASE or runs_for(path) < RUNS or subprocess.run([BASE, "info", str(path)], capture_output=True).returncode:
        return None
    turns = [(measure([BASE, *command[1:]])[0], measure(command)[0]) for _ in range(2 * RUNS + 1)]
    before, now = (statistics.median(each) for each in zip(*turns))
    return before / now


def times(ratio: float | None) -> str:
    return f"{ratio:.2f}×" if ratio else ""


def against_md5sum(command: list[str], path: Path) -> tuple[float, float, float]:
    """The median seconds, their ratio to md5sum's in turns with it, and the peak MiB."""
    turns = [(measure(["md5sum", str(path)]), measure(command)) for _ in range(runs_for(path))]
    seconds = statistics.median(ours[0] for _, ours in turns)
    return seconds, seconds / statistics.median(md5[0] for md5, _ in turns), max(ours[1] for _, ours in turns)


def print_row(cli: str, work: Work, label: str, path: Path) -> None:
    seconds, ratio, peak = against_md5sum([cli, work.command, str(path)], path)
    gain = against_base([cli, work.command, str(path)], path)
    targets = ((work.ratio, f"{work.ratio}×", ratio > (work.ratio or 0)),
               (work.speed_up, f"{work.speed_up}× as fast", gain is not None and gain < (work.speed_up or 0)),
               (work.mebibytes, f"{work.mebibytes} MiB", peak > (work.mebibytes or 0)))
    target = ", ".join(text + (" (missed)" if missed else "") for limit, text, missed in targets if limit)
    print(f"| `{work.command}` | `{label}` | {seconds:.2f} s | {ratio:.2f}× | {times(gain)} | {peak:,.0f} MiB | {target} |", flush=True)


def budget_options(work: Budgeted) -> list[str]:
    return ["--memory", f"{work.mebibytes}M"]


def budgeted_row(cli: str, work: Budgeted, label: str, path: Path, totals: dict[str, int]) -> str:
    plain = [cli, work.command, str(path)]
    capped = ["prlimit", f"--data={work.mebibytes << 20}", *plain, *budget_options(work)]
    if work.against_md5sum:
        check_totals(cli, path, totals, *budget_options(work))
    elif subprocess.check_output(capped) != subprocess.check_output(plain):
        sys.exit(f"{' '.join(capped)} gives another result than without the budget")
    other = ["md5sum", str(path)] if work.against_md5sum else plain
    turns = [(measure(other)[0], measure(capped)[0]) for _ in range(runs_for(path))]
    base, seconds = (statistics.median(each) for each in zip(*turns))
    return (f"| `{work.command}` | `{label}` | {work.mebibytes} MiB | {seconds:.2f} s | {seconds / base:.2f}× "
            f"{'`md5sum`' if work.against_md5sum else 'without'} | 2×{' (missed)' if seconds > 2 * base else ''} |")


def during_cost(cli: str, path: Path) -> float:
    """What a `during` key adds to a summary, as a share of md5sum's time."""
    commands = ["md5sum"], [cli, "summary", "--by", "name"], [cli, "summary", "--by", "during.frame"]
    turns = [[measure([*command, str(path)])[0] for command in commands] for _ in range(RUNS)]
    md5, plain, during = (statistics.median(each) for each in zip(*turns))
    return (during - plain) / md5


def speed_up(command: list[str]) -> float:
    """How many times faster all cores are than one."""
    turns = [(measure(["env", "SPANLANE_THREADS=1", *command])[0], measure(command)[0]) for _ in range(RUNS)]
    alone, together = (statistics.median(each) for each in zip(*turns))
    return alone / together


def serial_row(serial: str, label: str, path: Path) -> str:
    runs = [map(int, subprocess.check_output([serial, str(path)]).split()) for _ in range(RUNS)]
    return f"| `{label}` | {' | '.join(f'{statistics.median(shares)}%' for shares in zip(*runs))} |"


def uncached(command: list[str], path: Path) -> float:
    """The seconds that it takes when the file must come from the disk."""
    with path.open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    return measure([*command, str(path)])[0]


def from_disk(cli: str, label: str, path: Path) -> str:
    turns = [(uncached(["cat"], path), uncached([cli, "info"], path)) for _ in range(RUNS)]
    reading, loading = (statistics.median(each) for each in zip(*turns))
    return f"{loading:.2f} s for `{label}` (`cat`: {reading:.2f} s)"


def check_totals(cli: str, path: Path, wanted: dict[str, int], *options: str) -> None:
    rows = json.loads(subprocess.check_output([cli, "summary", "--format", "json", *options, str(path)]))
    found = {
        "thread_spans": sum(row["count"] for row in rows if row["kind"] == "thread"),
        "async_spans": sum(row["count"] for row in rows if row["kind"] == "async"),
        "thread_self_ns": sum(row["self_ns"] for row in rows if row["kind"] == "thread"),
    }
    if found != wanted:
        sys.exit(f"{path}: the generator wrote {wanted}, and Spanlane read {found}")


def main() -> None:
    cli, generator, serial, *files = sys.argv[1:]
    generated = GENERATED | (HUGE if inputs.wants_huge() else {})
    print("| Command | Input | Time | ÷ `md5sum` | As fast as the base | Peak memory | Target |\n|---|---|---|---|---|---|---|")
    for file in files:
        for command in ("info", "summary"):
            print_row(cli, Work(command), Path(file).name, Path(file))
    speed_ups, disk_times, budgeted_rows, serial_rows = [], [], [], []
    for label, works in ({} if files else generated).items():
        with inputs.generated(generator, label) as (path, totals):
            check_totals(cli, path, totals)
            for work in works:
                print_row(cli, work, label, path)
            budgeted_rows += [budgeted_row(cli, work, label, path, totals) for work in BUDGETED.get(label, [])]
            if label == "miri 500":
                during = during_cost(cli, path)
            if label in GENERATED:
                speed_ups.append(f"{speed_up([cli, 'info', str(path)]):.1f}× for `{label}`")
                disk_times.append(from_disk(cli, label, path))
                serial_rows.append(serial_row(serial, label, path))
    if budgeted_rows:
        print("\n| Command | Input | `--memory` | Time | Ratio | Target |\n|---|---|---|---|---|---|", *budgeted_rows, sep="\n")
    if speed_ups:
        print("\n| Input | Serial share | Fetching | Merging |\n|---|---|---|---|", *serial_rows, sep="\n")
        print(f"\nAll cores against one, in `info`: {', '.join(speed_ups)}.")
        print(f"`--by during.frame` adds {during:.2f}× `md5sum` to `summary` of `miri 500`.")
        print(f"From the disk, `info` takes {', '.join(disk_times)}.")


if __name__ == "__main__":
    main()

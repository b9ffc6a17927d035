#!/usr/bin/env python3
"""Times `report` on a ninja log of 100,000 steps with its graph, and on 5,000 of clang's traces.

    builds.py SPANLANE_CLI CLANG_TRACE
"""
import gzip
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from commands import RUNS, measure

DATE = 1_800_000_000 * 10**9


def write_log(folder: Path, n_steps: int) -> int:
    """Libraries of 99 objects each, on 64 cores; each links an earlier one. Gives the critical path's milliseconds."""
    chance = random.Random(1)
    manifest, lines, cores, ends, chains = ["rule cc\n  command = cc $in\n"], [], [0] * 64, {}, {}

    def add(output: str, sources: list[str], needs: list[str]) -> None:
        core = cores.index(min(cores))
        start, length = max([cores[core], *(ends[need] for need in needs)]), chance.randrange(100, 5000)
        cores[core] = ends[output] = start + length
        chains[output] = length + max((chains[need] for need in needs), default=0)
        manifest.append(f"build {output}: cc {' '.join(sources + needs)}\n  FLAGS = -O2 -Iinclude -DNAME={len(lines)}\n")
        lines.append((start + length, f"{start}\t{start + length}\t{DATE + (start + length) * 10**6}\t{output}\t{len(lines):x}\n"))

    for library in range(n_steps // 100):
        objects = [f"obj/part{library}/file{i}.cpp.o" for i in range(99)]
        for name in objects:
            add(name, [f"../src/{name[4:-2]}"], [])
        add(f"lib/{library}.so", [], objects + ([f"lib/{chance.randrange(library)}.so"] if library else []))
    (folder / "build.ninja").write_text("".join(manifest))
    (folder / ".ninja_log").write_text("# ninja log v5\n" + "".join(line for _, line in sorted(lines)))
    return max(chains.values())


def write_traces(folder: Path, model: Path, n_traces: int) -> None:
    """Copies of one recording, each with a date of its own."""
    text = gzip.decompress(model.read_bytes())
    for i in range(n_traces):
        (folder / f"file{i}.cpp.json").write_bytes(re.sub(rb'("beginningOfTime":)\d+', rb"\g<1>%d" % (DATE // 1000 + i * 10**5), text))


def main() -> None:
    cli, model = sys.argv[1:]
    print("| Command | Input | Time | ÷ `md5sum` | Peak memory | Target |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        wanted = write_log(Path(folder), 100_000)
        command = [cli, "report", "--table", "critical_path", "--format", "json", folder]
        if sum(row["duration_ns"] for row in json.loads(subprocess.check_output(command))["critical_path"]) != wanted * 10**6:
            sys.exit("the critical path is not the generator's")
        seconds, peak = (statistics.median(each) for each in zip(*(measure(command) for _ in range(RUNS))))
        print(f"| `report --table critical_path` | 100,000 steps | {seconds:.2f} s | | {peak:,.0f} MiB | 1 s |", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        write_traces(Path(folder), Path(model), 5000)
        files = list(Path(folder).iterdir())
        turns = [(measure(["md5sum", *map(str, files)])[0], *measure([cli, "report", folder])) for _ in range(RUNS)]
        md5, seconds, peak = (statistics.median(each) for each in zip(*turns))
        size = sum(file.stat().st_size for file in files) / 1e6
        print(f"| `report` | 5,000 traces, {size:,.0f} MB | {seconds:.2f} s | {seconds / md5:.2f}× | {peak:,.0f} MiB | 1× |")


if __name__ == "__main__":
    main()

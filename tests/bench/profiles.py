#!/usr/bin/env python3
"""Times 500 MB of `perf script` text and a pprof profile, beside the usual tools where those are on the PATH.

    profiles.py SPANLANE_CLI
"""
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from commands import RUNS, measure


def write_script(path: Path, size: int) -> None:
    """Eight threads, each at 1 kHz, over 20,000 stacks of 2,000 functions, 5 to 40 deep, of which a few are hot."""
    chance = random.Random(1)
    frames = [f"\t    {0x400000 + i * 256:x} engine::Part{i % 97}::step{i}+0x{i % 200:x} (/usr/lib/libengine{i % 7}.so)\n" for i in range(2000)]
    stacks = [chance.sample(frames, 5)]
    while len(stacks) < 20_000:
        base = chance.choice(stacks)
        stacks.append(chance.sample(frames, chance.randint(1, 5)) + base[-chance.randint(4, 35):])
    texts = ["".join(stack) for stack in stacks]
    with path.open("w") as out:
        for i in range(size):
            if i % 1000 == 0 and out.tell() > size:
                break
            out.write(f"engine 70/{70 + i % 8} [00{i % 8}] {100 + i / 8000:.6f}:    1000000 cpu-clock: \n{texts[int(20_000 * chance.random() ** 4)]}\n")


def compare(title: str, ours: list[str], name: str, theirs: list[str], n_runs: int = RUNS) -> None:
    turns = [(measure(theirs)[0], *measure(ours)) for _ in range(n_runs)]
    other, seconds, peak = (statistics.median(each) for each in zip(*turns))
    print(f"| {title} | {seconds:.2f} s | {peak:,.0f} MiB | {name} | {other:.2f} s |", flush=True)


def main() -> None:
    cli = sys.argv[1]
    print("| Command | Time | Peak memory | Beside | Its time |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        script, pprof = f"{folder}/perf.txt", f"{folder}/cpu.pprof"
        write_script(Path(script), 500_000_000)
        compare("`info`, 500 MB of `perf script`", [cli, "info", script], "`md5sum`", ["md5sum", script])
        if shutil.which("stackcollapse-perf.pl") and shutil.which("flamegraph.pl"):
            compare("`flamegraph` of the same", [cli, "flamegraph", script], "`stackcollapse-perf.pl` and `flamegraph.pl`",
                    ["sh", "-c", 'stackcollapse-perf.pl "$1" | flamegraph.pl', "sh", script], 1)
        elif shutil.which("perl"):
            compare("`flamegraph` of the same", [cli, "flamegraph", script], "Perl, only picking out the function of each line",
                    ["perl", "-ne", r"$name = $1 if /^\s+\w+ (.+) \(/", script])
        if shutil.which("go"):
            subprocess.run([cli, "convert", "-o", pprof, script], check=True)
            compare("`summary` of the same as pprof", [cli, "summary", pprof], "`go tool pprof -top`",
                    ["go", "tool", "pprof", "-symbolize=none", "-top", pprof])


if __name__ == "__main__":
    main()

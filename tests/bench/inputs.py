"""The benchmarks' inputs, each written under TMPDIR and deleted after use."""
import contextlib
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

HUGE = "rustc 21500"


def wants_huge() -> bool:
    return bool(os.environ.get("SPANLANE_BENCH_HUGE"))


@contextlib.contextmanager
def generated(generator: str, label: str) -> Iterator[tuple[Path, dict[str, int]]]:
    """A trace from make-trace, for a label such as "miri 500", and the totals that it must give."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "trace"
        totals = json.loads(subprocess.check_output([generator, *label.split(), str(path)]))
        os.sync()
        yield path, totals


@contextlib.contextmanager
def many_tracks(n_tracks: int) -> Iterator[Path]:
    """So many threads, each with 100 spans that have a child."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "trace"
        with path.open("w") as file:
            for tid in range(n_tracks):
                for i in range(200):
                    event = {"ph": "X", "pid": tid // 100, "tid": tid, "name": f"task {(tid + i) % 37}", "cat": f"c{i % 3}",
                             "ts": i // 2 * 1000 + tid % 400, "dur": 500 - i % 2 * 200, "args": {"detail": str(i)}}
                    file.write(json.dumps(event) + "\n")
        yield path

#!/usr/bin/env python3
"""Records large traces with real producers, and times `summary` on them as commands.py does.

    recorded.py SPANLANE_CLI [FOLDER]

It needs clang++, uftrace, Chromium, jq and rustc, and names a recording that it cannot make. The
traces are deleted afterwards, unless a folder is given to keep them in.
"""
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from commands import against_base, against_md5sum, times

sys.path.append(str(Path(__file__).resolve().parent.parent / "browser"))
import chromium

BUSY_PAGE = """<!doctype html><div id=box></div><script>
let n = 0;
const channel = new MessageChannel();
channel.port1.onmessage = () => {
  box.innerHTML = Array.from({length: 20}, (_, i) => `<p style="width:${(n + i) % 300}px">row ${n + i}</p>`).join("");
  n += 1 + box.offsetHeight % 2;
  channel.port2.postMessage(0);
};
channel.port2.postMessage(0);
</script>"""


def run(folder: Path, *command: str, output: Path | None = None) -> None:
    with open(output or folder / "log", "wb") as file:
        subprocess.run(command, cwd=folder, stdout=file, check=True)


def gzipped(path: Path) -> Path:
    run(path.parent, "gzip", "--keep", "--force", path.name)
    return path.with_name(path.name + ".gz")


def record_clang(folder: Path) -> Iterator[tuple[str, Path]]:
    uses = "".join(f"struct T{i} {{ int a; bool operator<(const T{i} &o) const {{ return a < o.a; }} }};\n"
                   f"int f{i}(std::map<T{i}, std::vector<T{i}>> &m) {{ auto &v = m[{{1}}]; v.push_back({{2}});"
                   " std::sort(v.begin(), v.end()); return v.size(); }\n" for i in range(150))
    (folder / "clang.cpp").write_text("#include <algorithm>\n#include <map>\n#include <vector>\n" + uses)
    run(folder, "clang++", "-c", "-O1", "-ftime-trace", "-ftime-trace-granularity=0", "clang.cpp")
    yield "clang with `-ftime-trace-granularity=0`", folder / "clang.json"
    run(folder, "jq", ".", "clang.json", output=folder / "pretty.json")
    yield "the same through `jq .`", folder / "pretty.json"
    yield "the same in gzip", gzipped(folder / "clang.json")


def record_rustc(folder: Path) -> Iterator[tuple[str, Path]]:
    items = "".join(f"#[derive(Clone, Debug, PartialEq)] pub struct S{i} {{ pub a: u32, pub b: String }}\n"
                    f"pub fn f{i}(v: &[S{i}]) -> Vec<S{i}> {{ v.iter().filter(|s| s.a > {i}).cloned().collect() }}\n"
                    for i in range(1500))
    (folder / "big.rs").write_text(items)
    run(folder, "env", "RUSTC_BOOTSTRAP=1", "rustc", "--crate-type=lib", "--crate-name=big", "-Zself-profile",
        "-Zself-profile-events=default,args", "big.rs")
    profile = next(folder.glob("big-*.mm_profdata")).rename(folder / "rustc.mm_profdata")
    yield "rustc with `default,args`", profile
    yield "the same in gzip", gzipped(profile)


def record_uftrace(folder: Path) -> Iterator[tuple[str, Path]]:
    (folder / "fib.c").write_text("int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
                                  "int main(void) { return fib(31) == 0; }\n")
    run(folder, "cc", "-pg", "-o", "fib", "fib.c")
    run(folder, "uftrace", "record", "--no-event", "./fib")
    run(folder, "uftrace", "dump", "--chrome", output=folder / "uftrace.json")
    yield "uftrace, on a recursive function", folder / "uftrace.json"


def record_chromium(folder: Path) -> Iterator[tuple[str, Path]]:
    """Every category for 70 s, which gives about 200 MB on two idle cores. The file appears once it is complete."""
    trace, page, config = folder / "chromium.pftrace", folder / "busy.html", folder / "chromium-config.json"
    if not chromium.find():
        raise OSError("Chromium is not installed")
    trace.unlink(missing_ok=True)
    page.write_text(BUSY_PAGE)
    config.write_text(json.dumps({"startup_duration": 70, "result_file": str(trace), "trace_config": {
        "record_mode": "record-as-much-as-possible", "trace_buffer_size_in_kb": 400_000, "included_categories": ["*"]}}))
    browser = chromium.Browser(f"--trace-config-file={config}", "--trace-startup-format=proto")
    try:
        browser.open(page)
        deadline = time.monotonic() + 70 + chromium.PATIENCE_SECONDS
        while not trace.exists() and time.monotonic() < deadline:
            time.sleep(1)
    finally:
        browser.close()
    if not trace.exists():
        raise OSError("Chromium wrote no trace")
    yield "Chromium's protobuf, with every category", trace


def write_distinct(folder: Path) -> Iterator[tuple[str, Path]]:
    with (folder / "distinct.json").open("w") as file:
        for i in range(3_000_000):
            file.write(f'{{"ph":"X","pid":1,"tid":{i % 4},"ts":{i * 10},"dur":7,"name":"step {i % 50}",'
                       f'"args":{{"detail":"item number {i}","address":"{i * 2654435761 % 2**48:#x}"}}}}\n')
    yield "generated, with no two sets of arguments alike", folder / "distinct.json"


def print_row(cli: str, label: str, path: Path) -> None:
    rows = json.loads(subprocess.check_output([cli, "summary", "--by", "cat", "--format", "json", str(path)]))
    seconds, ratio, peak = against_md5sum([cli, "summary", str(path)], path)
    print(f"| {label} | {path.stat().st_size / 1e6:,.0f} MB | {sum(row['count'] for row in rows) / 1e6:.1f} M | "
          f"{seconds:.2f} s | {'' if path.suffix == '.gz' else f'{ratio:.2f}×'} | "
          f"{times(against_base([cli, 'summary', str(path)], path))} | {peak:,.0f} MiB |", flush=True)


def main() -> None:
    cli, *kept = sys.argv[1:]
    print("| Input | Size | Spans | `summary` | ÷ `md5sum` | As fast as the base | Peak memory |\n|---|---|---|---|---|---|---|")
    for record in (record_clang, record_rustc, record_uftrace, record_chromium, write_distinct):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(kept[0] if kept else scratch).resolve()
            folder.mkdir(parents=True, exist_ok=True)
            try:
                traces = list(record(folder))
            except (OSError, subprocess.CalledProcessError) as error:
                print(f"| not recorded: {error} |", flush=True)
                continue
            os.sync()
            for label, path in traces:
                print_row(cli, label, path)


if __name__ == "__main__":
    main()

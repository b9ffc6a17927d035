"""Writes the files of small builds, for the tests of the commands and of the window."""
import json
import struct

DATE = 1_800_000_000_123_000_000
MS = 10**6

MANIFEST = """rule cc
  command = false
rule link
  command = false
o = obj
build gen.h | gen.txt: cc gen.py
build headers: phony gen.h
build $o/a.o: cc ./a.cpp || headers
build ${o}/b$ c.o: cc b$ c.cpp
build app: link obj/a.o $
    obj/b$ c.o |@ checked
build checked: cc app
"""
STEPS = [(0, 200, "gen.h", 1), (0, 200, "gen.txt", 1), (200, 900, "obj/a.o", 2), (0, 1000, "obj/b c.o", 3), (1000, 1300, "app", 4),
         (1300, 1310, "checked", 5)]


def log_lines(steps, date=DATE, version=5):
    return "".join(f"{start}\t{end}\t{date and date + (end if version == 5 else start) * MS}\t{output}\t{command:x}\n"
                   for start, end, output, command in steps)


def deps_file(deps):
    numbers, out = {}, b"# ninjadeps\n" + struct.pack("<I", 4)
    for output, inputs in deps.items():
        for path in output, *inputs:
            if path not in numbers:
                padded = path.encode() + b"\0" * (-len(path) % 4)
                out += struct.pack("<I", len(padded) + 4) + padded + struct.pack("<i", ~len(numbers))
                numbers[path] = len(numbers)
        words = [numbers[output], 0, 0, *(numbers[path] for path in inputs)]
        out += struct.pack(f"<{len(words) + 1}I", 1 << 31 | 4 * len(words), *words)
    return out


def span(name, start, length, detail=None):
    """Times are in milliseconds."""
    return {"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": start * 1000, "dur": length * 1000, "args": {"detail": detail} if detail else {}}


def write_clang(path, date, length, events=(), source=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    backend = [span("OptModule", length - 1, 1, source)] if source else []
    path.write_text(json.dumps({"beginningOfTime": date // 1000, "traceEvents": [
        span("ExecuteCompiler", 0, length), *events, *backend, {"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "clang"}}]}))


def write_ninja(folder, version=5):
    """An earlier run made old.o. In the last one, b c.o, app and checked are the critical path."""
    folder.mkdir(exist_ok=True)
    earlier = log_lines([(0, 5000, "obj/old.o", 9)], DATE - 60000 * MS, version)
    (folder / ".ninja_log").write_text(f"# ninja log v{version}\n" + earlier + log_lines(STEPS, DATE, version))
    (folder / "build.ninja").write_text(MANIFEST + "build obj/old.o: cc old.cpp\n")
    (folder / ".ninja_deps").write_bytes(deps_file({"obj/a.o": ["a.cpp", "gen.h", "all.h"], "obj/b c.o": ["b c.cpp", "all.h", "x/../all.h"],
                                                    "obj/old.o": ["old.cpp", "all.h"]}))
    headers = [span("Source", 10, 300, "all.h"), span("Source", 20, 200, "/usr/include/regex")]
    write_clang(folder / "obj/a.json", DATE + 210 * MS, 680, headers)
    write_clang(folder / "obj/b c.json", DATE + 10 * MS, 980, headers)
    write_clang(folder / "obj/old.json", DATE - 59990 * MS, 4900)
    (folder / "obj/a.o").write_bytes(b"\x7fELF" + bytes(range(60)))
    (folder / "compile_commands.json").write_text('[{"file": "a.cpp"}]')
    return folder


def cargo_page(units, date="2027-01-15T08:00:00Z"):
    return (f"<html><head><title>Cargo Build Timings — x</title></head><td>Build start:</td><td>{date}</td>\n<script>\n"
            f"const UNIT_DATA = {json.dumps(units, indent=2)};\nconst CONCURRENCY_DATA = [];\n</script>")

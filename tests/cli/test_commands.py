"""The commands' options, formats and exit statuses."""
import csv
import gzip
import io
import json
import struct
import unittest

from support import CLANG, DATA, MIRI, CliTest

BEFORE, AFTER = DATA / "traces/clang-before.json.gz", DATA / "traces/clang-after.json.gz"


class Commands(CliTest):
    def test_help_and_version(self):
        self.assertRegex(self.cli("--version").stdout, r"^spanlane-cli \d")
        self.assertIn("  summary ", self.cli("--help").stdout)
        self.assertIn("--fail-above", self.cli("diff", "--help").stdout)

    def test_wrong_usage(self):
        for arguments in ([], ["sumary"], ["summary"], ["views", MIRI], ["diff", MIRI], ["timeline", MIRI],
                          ["timeline", MIRI, "-o", "x.gif"], ["report", "--format", "csv", MIRI],
                          ["report", "--table", "none", MIRI], ["flamegraph", "--weight", "size", MIRI],
                          ["diff", "--fail-above", "much", MIRI, MIRI], ["flamegraph", MIRI, "-o", "x.png"],
                          ["diff", "--fail-above", "5", "--counters", MIRI, MIRI], ["convert", MIRI, "-o", "x.json.gz"],
                          ["diff", "--fail-above", "5", "--filter", "name=none", MIRI, MIRI],
                          ["flamegraph", "--focus", "none", MIRI]):
            with self.subTest(arguments):
                self.assertEqual(self.cli(*arguments, status=2).stdout, "")
        for options in (["--odd"], ["--by", "size"], ["--from", "soon"], ["--from", "2s", "--to", "1s"],
                        ["--format", "svg"], ["--limit", "-1"], ["--sort", "size"]):
            with self.subTest(options):
                self.assertEqual(self.cli("summary", MIRI, *options, status=2).stdout, "")

    def test_a_regular_expression_that_gives_up_is_no_mismatch(self):
        trace = self.write_trace([{"ph": "X", "name": "a" * 40 + "!b", "ts": 0, "dur": 1}])
        self.assertIn("too many steps", self.cli("spans", "--filter", 'name~"(a+)+$|b"', trace, status=2).stderr)

    def test_a_header_is_one_row_by_whatever_path(self):
        paths = ["src/a.h", "src/x/../a.h", "./src/a.h", "src/x/a.h"]
        events = [{"ph": "X", "name": "Source", "ts": 100 * i, "dur": 10 + i, "args": {"detail": path}}
                  for i, path in enumerate(paths)]
        events += [{"ph": "X", "name": name, "ts": 0, "dur": 500} for name in ("Frontend", "ExecuteCompiler")]
        trace = self.write_trace({"traceEvents": events, "beginningOfTime": 1})
        rows = self.result("report", "--table", "headers", trace)["headers"]
        self.assertEqual([(row["detail"], row["count"], row["total_ns"]) for row in rows],
                         [("./src/a.h", 3, 33_000), ("src/x/a.h", 1, 13_000)])

    def test_convert_escapes_control_characters_at_any_depth(self):
        trace = self.folder / "trace.json"
        trace.write_text('{"x": "\x9b", "traceEvents": [{"ph":"X", "ts":0, "dur":1, "args": {"a": {"b": "\x9b"}}}]}', "utf-8")
        self.assertEqual(self.cli("convert", trace).stdout.count("\\u009b"), 2)

    def test_missing_file(self):
        self.assertIn("none.json", self.cli("info", "none.json", status=1).stderr)

    def test_wrong_filter_is_pointed_at(self):
        lines = self.cli("spans", "--filter", "é dur>soon", "none.json", status=2).stderr.splitlines()
        self.assertEqual(lines[1:], ["  é dur>soon", "        ^^^^"])

    def test_table_fits_and_counts_the_rest(self):
        n_rows = len(self.result("summary", "--by", "name,detail", CLANG))
        for width in (40, 80, 150):
            text = self.cli("summary", "--by", "name,detail", CLANG, env={**self.env, "COLUMNS": str(width)}).stdout
            self.assertLessEqual(max(map(len, text.splitlines())), width)
            self.assertEqual(text.splitlines()[31:], [f"… and {n_rows - 30:,} more rows"])

    def test_sort_reverse_limit(self):
        rows = self.result("spans", CLANG)
        self.assertEqual(self.result("spans", CLANG, "--reverse", "--limit", "5"), rows[:-6:-1])
        for column, descending in (("self_ns", True), ("start_ns", False), ("name", False)):
            for options in ([], ["--reverse"]):
                self.assertEqual(self.result("spans", CLANG, "--sort", column, *options),
                                 sorted(rows, key=lambda row: row[column], reverse=descending != bool(options)))

    def test_csv_has_the_columns_of_json(self):
        for command in ("spans", "summary", "gaps", "keys"):
            rows = self.result(command, MIRI)
            lines = list(csv.reader(io.StringIO(self.cli(command, MIRI, "--format", "csv").stdout)))
            self.assertEqual((lines[0], len(lines)), (list(rows[0]), len(rows) + 1))

    def test_empty_result(self):
        for command in ("spans", "summary", "gaps", "keys"):
            self.assertEqual(self.result(command, MIRI, "--filter", "name=none"), [])
            self.assertEqual(self.result(command, MIRI, "--from", "1000s"), [])

    def test_totals_need_asking_for(self):
        self.assertEqual(self.result("summary", "--filter", '"Total Source"', CLANG), [])
        self.assertEqual(len(self.result("summary", "--filter", 'kind=total name="Total Source"', CLANG)), 1)

    def test_keys_count_spans_and_values(self):
        spans = self.result("spans", MIRI)
        values = [span["args"][".line"] for span in spans if ".line" in span["args"]]
        self.assertIn({"key": 'arg.".line"', "spans": len(values), "values": len(set(values))},
                      self.result("keys", MIRI))

    def test_ascii_locale_and_standard_input(self):
        with self.write_trace([{"ph": "X", "name": "café", "ts": 0, "dur": 1}]).open() as trace:
            rows = self.result("spans", "--filter", "CAFÉ", "-", stdin=trace, env={**self.env, "LC_ALL": "C"})
        self.assertEqual([row["name"] for row in rows], ["café"])

    def test_notes_go_to_stderr(self):
        self.assertIn("truncated", self.cli("summary", DATA / "cases/object-cut-mid-event.json").stderr)

    def test_deep_stack(self):
        depth = 100_000
        trace = self.write_trace([{"ph": "X", "name": "f", "ts": i, "dur": 2 * (depth - i)} for i in range(depth)])
        (row,) = self.result("summary", "--filter", "under=f self>0", trace)
        self.assertEqual((row["count"], row["total_ns"]), (depth - 1, 2000 * (depth - 1)))

    def test_fail_above(self):
        self.cli("diff", BEFORE, AFTER, "--fail-above", "5")
        self.assertTrue(self.result("diff", AFTER, BEFORE, "--fail-above", "5%", status=3))

    def test_pictures(self):
        for command, name, start in (("timeline", "t.png", b"\x89PNG"), ("timeline", "t.PDF", b"%PDF"),
                                     ("flamegraph", "f.svg", b"<"), ("convert", "c.json", b"{")):
            self.cli(command, MIRI, "-o", name)
            self.assertTrue((self.folder / name).read_bytes().startswith(start), name)


def measureme_profile(command: str, spans: list) -> bytes:
    """Version 9, of one thread. A span is its kind, name, start and end."""
    metadata_id, first_concrete_id, version = 100_000_001, 100_000_003, struct.pack("<I", 9)
    strings, ids = b"MMSD" + version, {}
    for text in [json.dumps({"process_id": 7, "cmd": command}), *(text for span in spans for text in span[:2])]:
        if text not in ids:
            ids[text] = first_concrete_id + len(strings)
            strings += text.encode() + b"\xff"
    events = b"".join(struct.pack("<QQIIII", ids[kind], ids[name], 0, *times, 0) for kind, name, *times in spans)
    streams = b"MMES" + version + events, strings, b"MMSI" + version + struct.pack("<QQ", metadata_id, 8)
    return b"MMPD" + version + b"".join(struct.pack("<BI", tag, len(page)) + page for tag, page in enumerate(streams))


class MiriProfiles(CliTest):
    """Miri gives a call the name of its function as both kind and name."""

    CARGO_MIRI = "/rust/bin/miri --sysroot /std --crate-name shop src/main.rs -Zmiri-measureme=profile -- "
    CALLS = [(name, name, start, end) for name, start, end in
             (("fib", 20, 50), ("fib", 10, 70), ("link", 75, 90), ("main", 0, 100))]

    def write_profile(self, command: str = CARGO_MIRI, spans: list = CALLS):
        path = self.folder / "shop-0000007.mm_profdata"
        path.write_bytes(measureme_profile(command, spans))
        return path

    def test_report(self):
        profile = self.write_profile()
        report = self.result("report", profile)
        self.assertEqual(list(report), ["interpreted", "crates", "queries"])
        functions = [(row["name"], row["count"], row["self_ns"], row["total_ns"]) for row in report["interpreted"]]
        self.assertEqual(functions, [("fib", 2, 60, 60), ("main", 1, 25, 100), ("link", 1, 15, 15)])
        self.assertEqual(report["crates"], [{"crate": "shop", "wall_ns": 100, "self_ns": 100, "start_ns": 0, "pid": "7",
                                             "work_ns": 100, "waiting_ns": 0,
                                             **dict.fromkeys(["frontend_ns", "codegen_ns", "llvm_ns", "link_ns"])}])
        self.assertEqual([(row["name"], row["time_ns"]) for row in report["queries"]],
                         [("fib", 90), ("main", 100), ("link", 15)])
        self.assertEqual(self.cli("report", profile).stderr, "")
        for table in "items", "artifacts":
            self.assertEqual(self.result("report", "--table", table, profile), {table: []})

    def test_packed_and_converted_profiles_have_the_same_report(self):
        profile = self.write_profile()
        (self.folder / "packed.gz").write_bytes(gzip.compress(profile.read_bytes()))
        self.cli("convert", profile, "-o", "converted.json")
        for other in "packed.gz", "converted.json":
            self.assertEqual(self.result("report", other), self.result("report", profile))

    def test_producer(self):
        compiling = [("Query", "typeck", 1, 2), ("GenericActivity", "analysis", 0, 3)]
        for command, spans, producer in (
                (self.CARGO_MIRI, self.CALLS, "miri-measureme"),
                ("miri @arguments ", self.CALLS, "miri-measureme"),
                ("C:\\rust\\miri.exe @arguments ", self.CALLS, "miri-measureme"),
                ("/my tools/interpreter a.rs -Zmiri-measureme=out ", self.CALLS, "miri-measureme"),
                ("miri a.rs -Zself-profile -Zmiri-measureme=out ", compiling, "rustc"),
                ("/miri/rustc --crate-name miri src/bin/miri.rs ", compiling[:1], "rustc")):
            with self.subTest(command):
                self.assertEqual(self.result("info", self.write_profile(command, spans))["producer"], producer)


class Bazel(CliTest):
    """Recorded by Debian's Bazel 4.2.3 with `build --profile=t.json.gz //...` on three genrules. Only `output_base` is
    edited."""

    TRACE = DATA / "traces/bazel.json.gz"

    def setUp(self):
        super().setUp()
        self.events = json.loads(gzip.decompress(self.TRACE.read_bytes()))["traceEvents"]
        self.spans = [event for event in self.events if event["ph"] == "X"]

    def test_spans_with_their_threads_and_self_times(self):
        threads = {event["tid"]: event["args"]["name"] for event in self.events if event["ph"] == "M"}
        origin = min(span["ts"] for span in self.spans)

        def self_time(place: int, span: dict) -> int:
            # Of two spans with the same times, Bazel writes the inner one first.
            inner = sorted((other["ts"], other["ts"] + other["dur"]) for index, other in enumerate(self.spans)
                           if other["tid"] == span["tid"] and (other["dur"], index) < (span["dur"], place)
                           and span["ts"] <= other["ts"] <= span["ts"] + span["dur"] - other["dur"])
            left, reached = span["dur"], span["ts"]
            for start, end in inner:
                left -= max(end - max(start, reached), 0)
                reached = max(reached, end)
            return left

        rows = self.result("spans", "--filter", "kind=thread", self.TRACE)
        self.assertCountEqual(
            [(row["thread"], row["name"], row["start_ns"], row["duration_ns"], row["self_ns"]) for row in rows],
            [(threads[span["tid"]], span["name"], 1000 * (span["ts"] - origin), 1000 * span["dur"],
              1000 * self_time(place, span)) for place, span in enumerate(self.spans)])

    def test_launch_before_zero_and_quoted_counters(self):
        info = self.result("info", self.TRACE)
        self.assertEqual((info["origin_ns"], info["spans"]["instant"], info["notes"]), (-2_062_000_000, 7, []))
        counters = self.result("counters", self.TRACE)
        self.assertEqual([(row["counter"], row["samples"], round(row["max"], 3)) for row in counters],
                         [("action counters", 2, 0.945), ("cpu counters", 3, 1.538)])


if __name__ == "__main__":
    unittest.main()

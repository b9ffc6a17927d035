"""The commands' options, formats and exit statuses."""
import csv
import io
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


if __name__ == "__main__":
    unittest.main()

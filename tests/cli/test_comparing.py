"""`diff`, `report --base` and `flamegraph --base`: by self or total time, by shares, and only what is new or gone."""
import json
import unittest

from support import DATA, CliTest


def span(name, start, length, detail=None):
    return {"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": start, "dur": length, "args": {"detail": detail} if detail else {}}


def compile_of(with_regex, slowdown=1):
    """<regex> does next to nothing itself, and brings in 60 headers that each do more."""
    events = [span("ExecuteCompiler", 0, 9000 if with_regex else 2990), span("Source", 0, 1000, "/usr/include/map")]
    if with_regex:
        events += [span("Source", 2000, 6010, "/usr/include/regex")]
        events += [span("Source", 2005 + 100 * i, 100, f"/usr/include/bits/part{i}.h") for i in range(60)]
    else:
        events += [span("Source", 2000, 50, "/usr/include/charconv")]
    return [{**event, "ts": event["ts"] * slowdown, "dur": event["dur"] * slowdown} for event in events] + [
        {"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "clang"}}]


class Comparing(CliTest):
    def setUp(self):
        super().setUp()
        for name, events in ("before", compile_of(True)), ("after", compile_of(False)), ("loaded", compile_of(True, 2)):
            (self.folder / name).mkdir()
            (self.folder / name / "main.json").write_text(json.dumps({"traceEvents": events, "beginningOfTime": 1}))

    def headers(self, *options):
        return self.result("report", "--base", "before", "--table", "headers", *options, "after")["headers"]

    def test_the_removed_header_is_first(self):
        first = self.headers()[0]
        self.assertEqual((first["detail"], first["change_ns"], first["self_change_ns"], first["status"]),
                         ("/usr/include/regex", -6010000, -10000, "gone"))
        self.assertEqual(self.headers("--measure", "self")[0]["change_ns"], -100000)

    def test_only_new_or_gone(self):
        self.assertEqual([row["detail"] for row in self.headers("--only", "new")], ["/usr/include/charconv"])
        self.assertEqual(len(self.headers("--only", "gone")), 61)
        self.assertEqual([row["detail"] for row in self.result("diff", "--by", "detail", "--only", "new", "before", "after")],
                         ["/usr/include/charconv"])

    def test_diff_by_total(self):
        rows = self.result("diff", "--by", "name,detail", "--measure", "total", "before", "after")
        self.assertEqual({row["detail"]: row["change_ns"] for row in rows[:2]}, {"": -6010000, "/usr/include/regex": -6010000})

    def test_shares_ignore_a_slow_machine(self):
        self.cli("diff", "--fail-above", "5", "before", "loaded", status=3)
        rows = self.result("diff", "--shares", "before", "loaded")
        self.cli("diff", "--shares", "--fail-above", "5", "before", "loaded", status=2)
        self.cli("diff", "--shares", "--fail-above", "5", "--filter", "name=Source", "before", "loaded")
        self.cli("diff", "--shares", "--fail-above", "5", "--filter", "name=Source", "after", "loaded", status=3)
        self.assertEqual({row["change_points"] for row in rows}, {0})
        self.assertAlmostEqual(sum(row["before_percent"] for row in rows), 100, places=2)

    def test_every_table_compares(self):
        for before, after in (("rustc-before.mm_profdata.gz", "rustc-after.mm_profdata.gz"),
                              ("clang-before.json.gz", "clang-after.json.gz"), ("miri-shaped.json",) * 2, ("chromium.json.gz",) * 2):
            paths = DATA / "traces" / before, DATA / "traces" / after
            changes = self.result("report", "--base", *paths)
            self.assertEqual(changes.keys(), self.result("report", paths[1]).keys() - {"findings"})
            for rows in changes.values():
                sizes = [abs(row.get("change_ns", row.get("change"))) for row in rows]
                self.assertEqual(sizes, sorted(sizes, reverse=True))
                self.assertTrue(before != after or not any(sizes))

    def test_other_producers_are_refused(self):
        self.assertIn("different programs", self.cli("report", "--base", DATA / "traces/miri-shaped.json", "after", status=1).stderr)

    def test_a_flamegraph_of_what_is_gone(self):
        command = "flamegraph", "--by", "detail", "--base", "before", "after"
        self.assertNotIn("include/regex", self.cli(*command).stdout)
        self.assertIn("include/regex", self.cli(*command, "--gone").stdout)
        self.assertIn("--base", self.cli("flamegraph", "--gone", "after", status=2).stderr)


if __name__ == "__main__":
    unittest.main()

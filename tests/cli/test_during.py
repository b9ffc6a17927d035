"""What was going on meanwhile: the key `during`, and gaps in groups."""
import unittest

from support import CLANG, DATA, CliTest

TRACE = DATA / "miri-two-functions.json"


class During(CliTest):
    def columns(self, names, *arguments):
        return [tuple(row[name] for name in names.split()) for row in self.result(*arguments, TRACE)]

    def test_summary_filter_and_flamegraph(self):
        self.assertEqual(self.columns("during.frame self_ns", "summary", "--view", "miri-borrow-tracker-by-function"),
                         [("hot", 10_000), ("main", 5000)])
        self.assertEqual(self.columns("name start_ns", "spans", "--filter", "during.frame=main"),
                         [("borrow_tracker", 1000), ("frame", 10_000), ("data_race", 31_000)])
        self.assertEqual(self.columns("detail", "spans", "--filter", "not has:during.frame"), [("main",)])
        folded = self.cli("flamegraph", "--view", "miri-work-by-function", "--format", "folded", TRACE).stdout
        self.assertIn("hot borrow_tracker 10000", folded.splitlines())

    def test_headers_of_clang(self):
        rows = self.result("summary", "--view", "clang-work-by-header", CLANG)
        self.assertEqual([row["count"] for row in rows if row["during.Source"].endswith("/stl_bvector.h") and row["name"] == "ParseClass"], [6])

    def test_gaps_in_groups(self):
        self.assertEqual(self.columns("during.frame count total_ns mean_ns max_ns", "gaps", "--group", "during.frame"),
                         [("hot", 3, 9000, 3000, 5000), ("main", 1, 4000, 4000, 4000)])
        self.assertEqual(self.columns("before after total_ns", "gaps", "--group", "before, after"), [
            ("borrow_tracker", "data_race", 6000), ("borrow_tracker", "borrow_tracker", 4000), ("data_race", "borrow_tracker", 3000)])
        self.assertIn("before, after, name", self.cli("gaps", "--group", "between", TRACE, status=2).stderr)


if __name__ == "__main__":
    unittest.main()

"""Loading less: --min-duration, and a range that is applied while loading."""
import gzip
import json
import unittest

from support import CLANG, DATA, CliTest

PROFILE = DATA / "traces/rustc.mm_profdata"


def span(name, start, length, **more):
    return {"ph": "X", "pid": 1, "tid": 1, "name": name, "ts": start, "dur": length, **more}


class Less(CliTest):
    def test_short_neighbours_share_a_stand_in(self):
        trace = self.write_trace([span("run", 0, 100), span("a", 10, 3), span("inner", 11, 1), span("b", 20, 4),
                                  span("long", 30, 10), span("c", 50, 2), {"ph": "i", "pid": 1, "tid": 1, "ts": 60, "name": "mark"}])
        rows = self.result("spans", "--min-duration", "10us", trace)
        self.assertEqual([(row["name"], row["start_ns"], row["duration_ns"], row["self_ns"]) for row in rows], [
            ("run", 0, 100_000, 81_000), ("(short spans)", 10_000, 7000, 7000), ("long", 30_000, 10_000, 10_000),
            ("(short spans)", 50_000, 2000, 2000), ("mark", 60_000, 0, 0)])
        self.assertIn("4 spans are under the minimum duration", self.cli("spans", "--min-duration", "10us", trace).stderr)

    def test_arrows_stay_with_the_spans_that_are_kept(self):
        def flow(number, start, end):
            return [{"ph": phase, "bp": "e", "pid": 1, "tid": tid, "id": number, "name": "flow", "ts": time}
                    for phase, tid, time in (("s", 1, start), ("f", 2, end))]
        trace = self.write_trace([span("tiny", 0, 2), span("tiny", 3, 2), span("send", 10, 20), span("receive", 50, 20, tid=2),
                                  *flow(1, 1, 55), *flow(2, 15, 60)])
        events = json.loads(self.cli("convert", "--min-duration", "5us", trace).stdout)["traceEvents"]
        self.assertEqual([(event["ph"], event["ts"]) for event in events if event["ph"] in "sf"], [("s", 15), ("f", 60)])

    def test_self_times_of_real_traces(self):
        for trace in CLANG, PROFILE:
            whole = self.result("spans", "--filter", "dur>=200us", trace)
            less = self.result("spans", "--min-duration", "200us", "--filter", 'not name="(short spans)" not kind=instant', trace)
            self.assertGreater(len(whole), 10)
            self.assertEqual(less, whole)

    def test_a_range_gives_the_same_however_early_it_is_applied(self):
        packed = self.folder / "rustc.mm_profdata.gz"
        packed.write_bytes(gzip.compress(PROFILE.read_bytes()))
        duration = self.result("info", PROFILE)["duration_ns"]
        options = ["--from", f"{duration // 3}ns", "--to", f"{duration // 2}ns"]
        for command in ["summary"], ["spans", "--limit", "all", "--filter", "self>5us"], ["flamegraph", "--format", "folded"]:
            early, late = (self.cli(*command, *options, path) for path in (PROFILE, packed))
            self.assertGreater(len(early.stdout.splitlines()), 5)
            self.assertEqual((early.stdout, early.stderr), (late.stdout, ""))

    def test_a_range_and_a_minimum_together(self):
        packed = self.folder / "rustc.mm_profdata.gz"
        packed.write_bytes(gzip.compress(PROFILE.read_bytes()))
        early, late = (self.result("summary", "--from", "20ms", "--to", "22ms", "--min-duration", "1ms", path) for path in (PROFILE, packed))
        self.assertEqual(early, late)
        self.assertEqual(sum(row["self_ns"] for row in early), 2_000_000)

    def test_only_true_gaps_are_listed(self):
        trace = self.write_trace([span("long", 0, 20), span("a", 30, 2), span("b", 40, 2), span("long", 43, 20)])
        self.assertEqual([(row["start_ns"], row["duration_ns"]) for row in self.result("gaps", "--min-duration", "10us", trace)],
                         [(20_000, 10_000)])

    def test_a_wrong_time(self):
        self.assertIn("soon", self.cli("summary", "--min-duration", "soon", CLANG, status=2).stderr)


if __name__ == "__main__":
    unittest.main()

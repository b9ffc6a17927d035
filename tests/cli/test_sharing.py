"""`share`, `marks`, and pictures with a title, a selection and notes."""
import json
import os
import subprocess
import unittest

from support import CLANG, DATA, MIRI, CliTest

NOTE = "=1+1 <b>&\"ü\""


class Sharing(CliTest):
    def test_a_shared_file_gives_the_same_results(self):
        for name in ("clang-build", "cargo-build", "chromium.pftrace.gz", "miri-shaped.json", "node.cpuprofile",
                     "tracing-chrome-killed.json"):
            with self.subTest(name):
                original = DATA / "traces" / name
                self.cli("share", "-o", "a.spanlane", original)
                for command in ["summary", "--by", "file,process,thread,name"], ["report"]:
                    self.assertEqual(self.result(*command, "a.spanlane"), self.result(*command, original))
                shared, loaded = self.result("info", "a.spanlane"), self.result("info", original)
                steps = shared["spans"]["step"]  # inferred from a folder's dates, with a file, a counter and a flow each
                self.assertEqual(steps, len(self.result("spans", "--filter", "kind=step", original)))
                added = {"files": steps > 0, "flows": steps, "duration_ns": 0}
                self.assertEqual({field: shared[field] - added[field] for field in added}, {field: loaded[field] for field in added})
                self.assertEqual((shared["producer"], {**shared["spans"], "step": 0}), (loaded["producer"], loaded["spans"]))
                self.assertEqual([row for row in self.result("counters", "a.spanlane") if row["counter"] != "Jobs"],
                                 self.result("counters", original))
                self.assertCountEqual(shared["notes"], loaded["notes"])

    def test_notes_travel_and_are_found(self):
        self.cli("share", "--select", "name=Source @1ms", "--note", NOTE, "-o", "a.spanlane", CLANG)
        self.cli("share", "--select", "name=Backend", "--note", "second", "-o", "b.spanlane", "a.spanlane")
        first = next(row for row in self.result("spans", "--filter", "name=Source", CLANG) if row["start_ns"] >= 10**6)
        self.assertEqual(self.result("marks", "--search", "Ü", "b.spanlane"),
                         [{"note": NOTE, "span": "Source", "detail": os.path.normpath(first["detail"]), "start_ns": first["start_ns"],
                           "duration_ns": first["duration_ns"], "earlier_run": False}])
        self.assertEqual([row["span"] for row in self.result("marks", "b.spanlane")], ["Source", "Backend"])
        self.assertEqual(self.result("marks", CLANG), [])

    def test_a_filter_keeps_the_rest_private(self):
        self.cli("share", "--filter", "name=Source", "-o", "a.spanlane", CLANG)
        self.assertNotIn(b"Instantiate", subprocess.check_output(["zstd", "-dc", self.folder / "a.spanlane"]))
        self.assertEqual(len(self.result("spans", "a.spanlane")), len(self.result("spans", "--filter", "name=Source", CLANG)))

    def test_a_part_starts_at_zero(self):
        self.cli("share", "--from", "1ms", "--to", "2ms", "--select", "@1.5ms", "--note", "here", "-o", "a.spanlane", MIRI)
        self.assertEqual(self.result("info", "a.spanlane")["duration_ns"], 10**6)
        [mark] = self.result("marks", "a.spanlane")
        self.assertIn((mark["span"], mark["start_ns"]), [(row["name"], row["start_ns"]) for row in self.result("spans", "a.spanlane")])

    def test_a_damaged_state_leaves_the_trace_readable(self):
        self.cli("share", "-o", "a.spanlane", MIRI)
        document = json.loads(subprocess.check_output(["zstd", "-dc", self.folder / "a.spanlane"]))
        for damage, cause in ({"version": 2}, "newer"), ({"marks": 7}, "“marks”"):
            share = {**document["spanlane_share"], "state": {**document["spanlane_share"]["state"], **damage}}
            path = self.write_trace({**document, "spanlane_share": share})
            self.assertEqual(self.result("summary", path), self.result("summary", MIRI))
            self.assertIn(cause, self.cli("marks", path, status=1).stderr)

    def test_a_span_that_is_not_there(self):
        for text in "name=nothing", "@1000s", "(", "@soon":
            self.cli("share", "--select", text, "-o", "a.spanlane", MIRI, status=2)
            self.assertFalse((self.folder / "a.spanlane").exists())

    def test_pictures_have_what_they_are_asked_for(self):
        self.cli("share", "--select", "name=Backend", "--note", NOTE, "-o", "a.spanlane", CLANG)
        pictures = [self.cli("timeline", "--format", "svg", *options, "a.spanlane").stdout
                    for options in ([], ["--title", "<A & B>"], ["--select", "name=Frontend"], ["--marks"], ["--base", CLANG])]
        self.assertEqual(len(set(pictures)), len(pictures))


if __name__ == "__main__":
    unittest.main()

"""A build in the window: its findings, its slots, its runs, and the trees of a header."""

import sys
from pathlib import Path

import harness
import tables
from harness import trace_path

sys.path.append(str(Path(__file__).resolve().parent.parent / "cli"))
import builds  # noqa: E402


class Builds(tables.PaneTest):
    def open(self):
        return self.start(builds.write_ninja(self.desktop.home / "build"))

    def finding(self, words):
        return self.app.find(lambda text: words in (text or ""), within="findings")

    def test_the_critical_path_is_one_click_away(self):
        app = self.open()
        app.click(self.finding("critical path of 1.31 s"))
        self.expect_names(["obj/b c.o", "app", "checked"])
        app.click(self.cell("app"), repeat=2)
        app.wait_state(lambda state: state["selection"] and state["selection"]["kind"] == "step")

    def test_the_include_that_costs_most(self):
        app = self.open()
        app.click(self.finding("#include of regex from all.h"))
        self.expect_names(["all.h"])
        self.cell("/usr/include/regex")

    def test_the_crate_that_costs_most(self):
        app = self.start(trace_path("cargo-build"))
        app.click(self.finding("The crate that costs most is app"))
        self.expect_names(["app"])

    def test_slots_come_first_and_traces_keep_their_ids(self):
        app = self.open()
        self.assertEqual(app.wait_state()["layout"], ["process:Build", "process:Build/counter:Jobs running", "process:Build/slot:Slot 1",
                                                      "process:Build/slot:Slot 2", "traces"])
        app.action("win.apply-view", '{"version": 1, "pinned": ["process:obj/a.json"]}')
        app.wait_state(lambda state: state["layout"][0] == "process:obj/a.json")

    def test_runs_and_leftovers(self):
        app = self.open()
        app.click("Run 2 of 2")
        self.choose("Leave Out Traces of Other Runs")
        app.wait_state(duration=1310 * builds.MS)
        app.click("Run 2 of 2")
        self.choose(lambda text: (text or "").startswith("Run 1:"))
        app.wait_state(duration=5000 * builds.MS)
        app.action("win.copy-command")
        self.expect_clipboard(lambda text: "--run 1 --no-leftovers" in text)

    def test_a_header_opens_into_its_trees(self):
        app = self.open()
        app.click(self.finding("slowest file"))
        self.cell("obj/old")
        app.key("Down")
        self.expand("/usr/include/regex")
        self.expand("Included By")
        self.expect_names(["all.h", "/usr/include/regex", "Included By", "all.h"])
        app.click("Only my own headers")
        harness.wait(lambda: [row[0] for row in self.rows()] == ["all.h"], lambda: self.rows())
        app.click(self.cell("all.h"), button=3)
        self.choose("Open File")
        app.find(lambda text: "Could not find “all.h”" in (text or ""))


if __name__ == "__main__":
    harness.main()

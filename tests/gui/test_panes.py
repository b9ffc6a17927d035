"""The lower panes, in the real window."""

import os
import shlex
import tempfile
from pathlib import Path

import harness
from tables import PaneTest


def span(name, start, duration, **fields):
    return {"ph": "X", "pid": 1, "tid": 1, "name": name, "ts": start, "dur": duration, **fields}


def instant(name, time):
    return {"ph": "i", "pid": 1, "tid": 1, "name": name, "ts": time}


def named(kind, name, pid, tid=0):
    return {"ph": "M", "pid": pid, "tid": tid, "name": f"{kind}_name", "args": {"name": name}}


def counter(time, value):
    return {"ph": "C", "pid": 1, "name": "heap", "ts": time, "args": {"bytes": value}}


LONG = "std::vector<int>, " * 7903 + "<b>end</b"
EVENTS = [
    span("main", 0, 100, cat="app"),
    span("parse", 10, 20, cat="io", tdur=5, args={"detail": "a.c", "file": "src/a.c", "line": 12, "size": {"w": 3}}),
    span("parse", 40, 10, cat="io", args={"detail": "b.c"}),
    span("expand", 60, 5, cat="app", args={"detail": LONG}),
    span("flush", 140, 60, cat="io"),
    span("exit", 210, 1, cat="app"),
    {"ph": "s", "pid": 1, "tid": 1, "name": "hand", "cat": "q", "id": 1, "ts": 15},
    {"ph": "f", "pid": 1, "tid": 1, "name": "hand", "cat": "q", "id": 1, "ts": 150, "bp": "e"},
    counter(0, 100), counter(20, 400), counter(150, 50),
]


class SmallTrace(PaneTest):
    def setUp(self):
        self.path = self.write("small.json", EVENTS)
        self.start(self.path)

    def show_details(self, name):
        self.app.click(self.cell(name), repeat=2)
        self.app.wait_state(lambda state: state["selection"] and state["selection"]["name"] == name)
        self.app.action("win.pane", "details")

    def test_details(self):
        self.show_details("parse")
        self.expect_details("parse", "io", "10 µs", "20 µs", "CPU time", "a.c", "src/a.c:12", "size", "w", "3",
                            "+300  (100 → 400)", "→ flush", "main")

        self.app.click("Menu for Source")
        self.choose("Copy")
        self.expect_clipboard(lambda text: text == "src/a.c:12")
        self.app.click("Open Source File")
        self.app.find(lambda text: text.startswith("Could not find “src/a.c”"))

        self.app.click("Menu for w")
        self.choose("Show Only These")
        self.app.wait_state(lambda state: state["view"]["filter"] == "arg.size.w=3", matches=1)
        self.app.click("main", within="SlDetailsPane")
        self.expect_details("No parent", "No arguments", "65 µs  (65.0%)")

    def tab_stops(self, key):
        """The widgets that a key passes through, until it is back at the timeline."""
        def focus():
            return next(((widget.type, widget.bounds) for widget in self.app.widgets() if widget.focused), None)

        self.app.key("0")
        stops = [harness.wait(lambda: (stop := focus()) and stop[0] == "SlCanvas" and stop)]
        while len(stops) == 1 or stops[-1] != stops[0]:
            self.assertLess(len(stops), 80, stops)
            self.app.key(key)
            stops.append(harness.wait(lambda: (stop := focus()) != stops[-1] and stop, lambda: f"a stop after {stops}"))
        return stops

    def test_tab_passes_through_every_pane(self):
        self.show_details("parse")
        for pane, kind in ("details", "GtkToggleButton"), ("summary", "GtkCheckButton"), ("flamegraph", "SlFlameView"):
            with self.subTest(pane):
                self.app.action("win.pane", pane)
                self.app.wait_state(pane=pane)
                self.app.key("ctrl+f", "Escape")
                forward = self.tab_stops("Tab")
                self.assertIn(kind, [stop[0] for stop in forward])
                self.assertEqual(forward, self.tab_stops("shift+Tab")[::-1])

    def test_summary_by_kind(self):
        self.app.action("win.summarise-by", "kind")
        self.expect_names(["thread"])
        self.app.action("win.summarise-by", "name,kind")
        self.expand("parse")
        self.expect_names(["main", "flush", "parse", "a.c", "b.c"])
        self.assertEqual(self.rows()[3][:3], ["a.c", "1", "20.0 µs"])

    def test_command_has_the_panes_own_choices(self):
        def copied():
            self.app.action("win.copy-text", "none")
            self.app.wait_state()
            self.app.action("win.copy-command")
            return shlex.split(harness.wait(lambda: (text := self.app.clipboard()) != "none" and text))[1:]

        self.app.click("Count")
        self.expect_names(["parse"])
        self.assertEqual(self.export(), self.command_csv(*copied()))
        self.app.click("Report")
        self.app.click("Gaps", within="navigation-sidebar")
        self.assertEqual(self.export(), self.command_csv(*copied()))
        self.app.action("win.toggle-pane")
        self.assertEqual(copied()[0], "timeline")

    def test_long_value(self):
        self.show_details("expand")
        self.app.click("Menu for detail")
        self.choose("Copy")
        self.expect_clipboard(lambda text: text == LONG)
        self.app.click("Show the Whole Value")
        self.app.find("142,263 characters")

    def test_summary(self):
        self.expect_names(["main", "flush", "parse", "expand", "exit"])
        self.app.find("Spans cover 76.3% of 211 µs")
        self.expand("parse")
        self.expect_names(["main", "flush", "parse", "a.c", "b.c"])
        self.app.find("Durations of parse")
        self.app.click("Count", within="SlTableView")
        self.expect_names(["parse", "a.c", "b.c", "main"])
        self.app.action("win.filter", "cat=io")
        self.expect_names(["parse", "a.c", "b.c", "flush"])
        self.app.action("win.filter", "nothing-has-this")
        self.app.find("No Spans")

        self.app.action("win.filter", "")
        self.app.click("Outermost only")
        self.expect_names(["main", "flush", "exit"])
        self.app.click("Outermost only")
        self.app.click("Add a Key")
        self.app.click("Category", within="SlKeyPicker")
        self.app.find("Flat")
        self.app.wait_state()
        self.assertEqual(self.export(), self.command_csv("summary", "--by", "name,cat", "--sort", "count", self.path))

    def test_gaps_and_counters(self):
        self.app.click("Gaps")
        self.app.click(self.cell("40.0 µs"), repeat=2)
        self.app.wait_state(lambda state: 50000 < state["viewport"][0] <= 100000
                            and 140000 <= state["viewport"][1] < 190000)
        self.app.click("Counters")
        self.expect_names(["heap"])
        self.assertEqual(self.rows(), [["heap", "bytes", "3", "100", "50", "50", "400", "−50"]])

    def test_compare(self):
        self.app.action("win.answer-chooser", self.write("before.json", [span("main", 0, 5), span("sleep", 10, 7)]))
        self.app.action("win.compare")
        self.app.wait_state(pane="compare")
        self.cell("+60.0 µs")
        self.app.click("Gone")
        self.expect_names(["sleep"])
        self.app.click("Counters", within="SlComparePane")
        self.expect_names(["heap"])
        self.app.click("Stop Comparing", within="SlComparePane")
        self.app.wait_state(pane="summary")


class OtherTraces(PaneTest):
    def open_details(self, name, events):
        self.start("--select", f"name={name}", self.write("details.json", events))
        self.app.wait_state(lambda state: state["selection"])

    def test_every_row_is_reached_from_the_keyboard(self):
        self.start(self.write("many.json", [span(f"s{i}", i * 10, 1 + i % 7) for i in range(5000)]))
        self.app.click("Spans")
        self.app.click(self.cell("s0"))
        self.app.key("End", "Up", "ctrl+c")
        self.expect_clipboard(lambda text: text.startswith("s4998\t"))
        self.assertEqual(self.rows()[-1][0], "s4999")
        self.app.key("Return")
        self.app.wait_state(lambda state: state["selection"] and state["selection"]["name"] == "s4998")
        self.app.action("win.pane", "spans")
        self.app.click("Duration", within="SlTableView")
        self.expect_names(["s6", "s13"])
        self.app.click(self.cell("s6"), button=3)
        self.choose("Sort By")
        self.choose("Duration")
        self.expect_names(["s0", "s7"])

    def test_spans_within_a_memory_budget(self):
        events = [{**span(f"s{i % 1000}", i * 10, 9 if i == 1234 else 1 + i % 7), "args": {"detail": f"{i:02000}"}}
                  for i in range(80_000)]
        with tempfile.TemporaryDirectory(dir=os.getcwd()) as cache:
            if self.desktop.run("stat", "-f", "-c", "%T", cache).stdout.strip() == "tmpfs":
                self.skipTest("the build folder is not on a disk")
            self.start("--memory", "256M", self.write("large.json", events), env={"XDG_CACHE_HOME": cache})
            self.app.click("Spans")
            self.app.click("Duration", within="SlTableView")
            self.expect_names(["s234", "s6"])
            self.assertIn(f"{cache}/#", Path(f"/proc/{self.app.process.pid}/maps").read_text())
            self.app.quit()

    def test_long_chain_of_parents(self):
        depth = 100000
        self.start(self.write("deep.json", [span("f" if i < depth else "leaf", i, 2 * (depth - i) + 9) for i in range(depth + 1)]))
        self.app.click(self.cell("leaf"), repeat=2)
        self.app.wait_state(lambda state: state["selection"])
        self.app.action("win.pane", "details")
        self.expect_details("leaf", "… 99,985 more parents")

    def test_parents_of_an_instant(self):
        self.open_details("send", [span("task", 0, 50), span("over", 1, 2), span("step", 10, 20), instant("send", 15)])
        self.expect_details("send", "step", "task")
        self.assertNotIn("over", self.app.texts("SlDetailsPane"))

    def test_flows_give_their_delay_and_place(self):
        flow = {"name": "hand", "cat": "q", "id": 1}
        self.open_details("post", [
            span("post", 0, 10), span("run", 40, 7, pid=2, tid=5), named("process", "server", 2), named("thread", "io", 2, 5),
            {**flow, "ph": "s", "pid": 1, "tid": 1, "ts": 5}, {**flow, "ph": "f", "pid": 2, "tid": 5, "ts": 40, "bp": "e"}])
        self.expect_details("→ run", "35.0 µs later", "io · server")
        self.app.click("→ run", within="SlDetailsPane")
        self.expect_details("← post", "35.0 µs earlier", "Thread ID", "5")

    def test_heading_of_an_object_has_the_row(self):
        self.open_details("send", [span("send", 0, 9, args={"chrome_mojo_event_info": {"size": 3}})])
        heading = self.app.find("chrome_mojo_event_info", kind="GtkLabel")
        self.assertGreater(heading.width, heading.ancestor("detail").width * 0.8)

    def test_counters_of_namesakes(self):
        self.start(self.write("twins.json", [event for pid in (11, 12) for event in (
            named("process", "Renderer", pid), span("run", 0, 9, pid=pid), {**counter(0, 7), "pid": pid})]))
        self.app.click("Counters")
        self.cell("12")
        self.assertEqual([row["pid"] for row in self.export()], ["11", "12"])

    def test_narrow_window(self):
        self.desktop.write_settings("window-size=(660, 800)")
        self.addCleanup(self.desktop.write_settings, "window-size=(1280, 800)")
        self.open_details("send", [span("send", 0, 9)])
        harness.wait(lambda: self.app.find("Parents").x == self.app.find("Span", within="SlDetailsPane").x, "one column")
        self.app.action("win.pane", "summary")
        harness.wait(lambda: self.app.find(kind="side-panel").width < 220, "a slim panel")

    def test_report(self):
        trace = harness.trace_path("clang19.json")
        self.start(trace)
        self.app.click("Report")
        self.app.click("Headers", within="SlReportPane")
        self.app.find("Include chain")
        self.assertEqual(self.export(), self.command_csv("report", "--table", "headers", trace))
        self.app.click(self.app.find(kind="SlTableCell"), repeat=2)
        self.app.wait_state(lambda state: state["selection"] and state["selection"]["name"] == "Source")


if __name__ == "__main__":
    harness.main()

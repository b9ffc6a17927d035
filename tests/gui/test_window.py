"""The whole path in the window: open a trace, zoom to a span, read it, select a range, export it."""

import json
import os
import shlex
import shutil
import subprocess
import unittest
from xml.etree import ElementTree

import harness

SVG = "{http://www.w3.org/2000/svg}"
# pyatspi comes with the distribution's Python.
READ_ACCESSIBLES = """
import json, pyatspi
found, nodes = [], [pyatspi.Registry.getDesktop(0)]
while nodes:
    node = nodes.pop()
    found.append([node.getRoleName(), node.name, node.description])
    nodes += [child for child in node if child]
print(json.dumps(found))
"""


class WholePath(harness.WindowTest):
    def explore(self, name, filter_text):
        trace = harness.trace_path(name)
        app = self.start(trace)
        first = self.desktop.cli("spans", "--filter", filter_text, "--limit", 1, trace)[0]

        app.key("ctrl+f")
        app.type(filter_text)
        app.key("Return")
        app.wait_state(lambda state: state["selection"] and state["selection"]["start"] == first["start_ns"])
        app.action("win.filter", "")
        app.key("Escape", "f")
        start, end = first["start_ns"], first["start_ns"] + first["duration_ns"]
        app.wait_state(lambda state: state["viewport"][0] <= start and end <= state["viewport"][1]
                       and state["viewport"][1] - state["viewport"][0] < 2 * (end - start))

        app.click("Details")
        app.find(first["name"], within="pane-area")
        app.find(first["detail"], within="pane-area")

        app.key("0")
        app.wait_state(lambda state: state["viewport"][1] >= state["duration"])
        timeline = app.find(kind="SlTimeline")
        app.drag(timeline.at(0.4, 0.25), timeline.at(0.8, 0.97))
        state = app.wait_state(lambda state: state["range"], pane="summary")
        self.assertTrue(0 < state["range"][0] < state["range"][1] < state["duration"])

        app.click("Flamegraph")
        app.wait_state(pane="flamegraph")
        exported = app.save("range.svg", lambda: app.key("ctrl+e"))
        app.key("ctrl+shift+c")
        command = shlex.split(harness.wait(app.clipboard))
        self.assertEqual(command[:2], ["spanlane-cli", "flamegraph"])
        expected = self.desktop.run(harness.SPANLANE_CLI, *command[1:]).stdout
        frames = [title.text for title in ElementTree.parse(exported).findall(f".//{SVG}g/{SVG}title")]
        self.assertTrue(frames)
        self.assertEqual(frames, [title.text for title in ElementTree.XML(expected).findall(f".//{SVG}g/{SVG}title")])

    def test_rustc(self):
        self.explore("rustc.mm_profdata", "name=typeck_root has:arg.arg0")

    def test_clang(self):
        self.explore("clang19.json", "name=ParseClass")

    def test_miri(self):
        self.explore("miri-shaped.json", "name=borrow_tracker dur>100ns")


class Search(harness.WindowTest):
    trace = "miri-shaped.json"

    def search(self, text):
        self.app.key("slash")
        self.app.type(text)

    def test_counts_and_steps(self):
        spans = self.desktop.cli("spans", "--filter", "name=layouting", harness.trace_path(self.trace))
        self.search("name=layouting")
        self.app.find(f"{len(spans):,} matches")
        for key, index in ("Return", 0), ("Return", 1), ("shift+Return", 0), ("shift+Return", len(spans) - 1):
            self.app.key(key)
            self.app.find(f"{index + 1:,} of {len(spans):,}")
            self.assertEqual(self.app.state()["selection"]["start"], spans[index]["start_ns"])
        self.app.click("Only Matches")
        self.app.wait_state(lambda state: state["view"].get("only_matches"))

    def test_mistake_keeps_the_last_filter(self):
        self.search("depth=0")
        matches = self.app.wait_state(lambda state: state["view"].get("filter") == "depth=0")["matches"]
        self.app.type(" dur>")
        self.app.find(kind="error", within="SlSearchBar")
        self.app.wait_state(matches=matches)

    def test_completes_keys(self):
        self.search("arg.bo")
        self.app.find(lambda text: text.startswith("arg.borrow_tracker"), within="SlCompletion")
        self.app.key("Tab")
        self.app.find(lambda text: text.startswith("arg.borrow_tracker"), kind="GtkText")

    def test_completions_come_and_go_while_typing_fast(self):
        self.search("n")
        for delay in (0, 2, 5, 10):
            self.app.xdotool("type", "--delay", delay, "ame=x has:arg.x nx dx nx cx n")
        self.app.type(" arg.bo")
        self.app.find(lambda text: text.startswith("arg.borrow_tracker"), within="SlCompletion")

    def test_filter_as_split_track(self):
        self.search("depth=0 ")
        self.app.click("Add Matches as a Track")
        self.app.click("Category", within="SlKeyPicker")
        view = self.app.wait_state(lambda state: state["view"].get("added_tracks"))["view"]
        self.assertEqual(view["added_tracks"], [{"title": "depth=0", "filter": "depth=0", "split": "cat"}])

    def test_keys_reach_the_timeline_from_a_pane(self):
        self.app.click("Gaps")
        self.app.key("plus")
        self.app.wait_state(lambda state: state["viewport"][1] - state["viewport"][0] < state["duration"])
        self.app.key("q")
        self.app.wait_state(pane=None)
        self.app.key("q")
        self.app.wait_state(pane="gaps")

    def test_a_tab_takes_clicks_from_top_to_bottom(self):
        tabs = [self.app.find(title, within="pane-tabs").ancestor("GtkToggleButton") for title in ("Gaps", "Spans")]
        for down in 0, 3, 9, tabs[0].height - 1:
            for tab, pane in zip(tabs, ("gaps", "spans")):
                self.app.click((tab.at()[0], tab.y + down))
                self.app.wait_state(pane=pane)

    def test_the_divider_is_grabbed_from_either_side(self):
        top = self.app.find(kind="pane-area").y
        for offset, distance in (-3, -40), (2, 40):
            self.app.drag((900, top + offset), (900, top + offset + distance))
            top, before = self.app.find(kind="pane-area").y, top
            self.assertAlmostEqual(top - before, distance, delta=3)

    def test_exports(self):
        for suffix, magic in ("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF"):
            path = self.app.save("timeline." + suffix, lambda: self.app.action("win.export-timeline", suffix))
            self.assertTrue(path.read_bytes().startswith(magic))
        self.app.action("win.copy-timeline")
        harness.wait(lambda: "image/png" in self.app.look()["clipboard_formats"], "a picture on the clipboard")

        self.app.action("win.filter", "name=layouting")
        matches = self.app.wait_state()["matches"]
        saved = self.app.save("selection.json", lambda: self.app.key("ctrl+shift+s"))
        self.assertEqual([(row["name"], row["count"]) for row in self.desktop.cli("summary", saved)],
                         [("layouting", matches)])

    def test_other_windows(self):
        for action, kind in ("win.shortcuts", "GtkShortcutsWindow"), ("app.about", "AdwAboutWindow"):
            self.app.action(action)
            self.app.move(*self.app.find(kind=kind).at())
            self.app.key("Escape")
            harness.wait(lambda: not self.app.widgets(kind=kind), f"{kind} to close")


class Accessibility(harness.WindowTest):
    def test_names_and_selected_span(self):
        registry = shutil.which("at-spi2-registryd", path="/usr/libexec:/usr/lib:/usr/lib/at-spi2-core")
        if not registry or subprocess.run(["/usr/bin/python3", "-c", "import pyatspi"], capture_output=True).returncode:
            self.skipTest("needs at-spi2-core and pyatspi")
        self.desktop.env["AT_SPI_BUS_ADDRESS"] = self.desktop.env["DBUS_SESSION_BUS_ADDRESS"]
        self.desktop.spawn(registry)
        self.desktop.run("gdbus", "wait", "--session", "org.a11y.atspi.Registry")
        app = self.start(harness.trace_path("miri-shaped.json"), env={"GTK_A11Y": "atspi"})
        app.action("win.filter", "name=layouting")
        app.wait_state()
        app.action("win.next-match")
        app.action("win.pane", "details")
        app.find("protect_place")

        found = json.loads(self.desktop.run("/usr/bin/python3", "-c", READ_ACCESSIBLES).stdout)
        names = {name for role, name, description in found}
        self.assertLessEqual({"Filter", "Next Match", "Main Menu", "Track Options", "Hide Pane"}, names)
        # Newer versions of GTK name these two after their mnemonic labels.
        buttons = {name.split(" ")[0] for role, name, description in found if "button" in role}
        self.assertLessEqual({"Group", "Label"}, buttons)
        self.assertTrue(any("layouting" in name + description and "protect_place" in name + description
                            for role, name, description in found))


class CommandLine(unittest.TestCase):
    def run_without_display(self, *arguments):
        env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
        return subprocess.run([harness.SPANLANE, *arguments], env=env, text=True, capture_output=True)

    def test_help_and_version(self):
        self.assertRegex(self.run_without_display("--version").stdout, r"^spanlane \d+\.\d+")
        self.assertIn("--view", self.run_without_display("--help").stdout)

    def test_too_small_a_budget(self):
        result = self.run_without_display("--memory", "100M")
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("at least 256M", result.stderr)

    def test_unknown_view(self):
        result = self.run_without_display("--view", "no-such-view")
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("no-such-view", result.stderr)


if __name__ == "__main__":
    harness.main()

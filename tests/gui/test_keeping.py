"""Nothing is lost: notes, what is remembered of a trace, shared files, and the command palette."""

import json
import shlex
import shutil
import tempfile
from pathlib import Path

import harness
import tables
from harness import trace_path

EVENTS = [{"ph": "X", "name": "outer", "cat": "a", "pid": 1, "tid": 1, "ts": 0, "dur": 100},
          {"ph": "X", "name": "inner", "cat": "b", "pid": 1, "tid": 1, "ts": 20, "dur": 30}]
KEPT = "view", "viewport", "selection", "pane", "marks", "range"


class Keeping(tables.PaneTest):
    def setUp(self):
        self.state_home = Path(tempfile.mkdtemp(dir=self.desktop.home))
        self.folder = Path(tempfile.mkdtemp(dir=self.desktop.home))
        self.path = self.folder / "trace.json"
        self.path.write_text(json.dumps(EVENTS))

    def open(self, *arguments):
        return self.start(*arguments, env={"XDG_STATE_HOME": str(self.state_home)})

    def state_files(self):
        return list(self.state_home.glob("spanlane/traces/*"))

    def state_file(self):
        self.open(self.path).action("win.filter", "outer")
        self.app.quit()
        [file] = self.state_files()
        return file

    def expect_same(self, before):
        self.app.wait_state(**{name: before[name] for name in KEPT})

    def investigate(self):
        app = self.app
        app.wait_state(lambda state: state["selection"])
        app.action("win.add-track", "name")
        app.action("win.color", "inner", "red")
        app.key("f", "shift+m")
        app.find("Add Note")
        app.click(None, kind="GtkEntry", within="AdwMessageDialog")
        app.type("Why <so> slow?")
        app.key("Return")
        app.wait_state(marks=1)
        app.action("win.pane", "notes")
        self.cell("Why <so> slow?")
        return app.wait_state()

    def test_a_note_is_there_after_quitting(self):
        self.open("--select", "name=inner", self.path)
        before = self.investigate()
        self.app.quit()
        self.assertEqual(list(self.folder.iterdir()), [self.path])

        self.open(self.path)
        self.expect_same(before)
        self.cell("Why <so> slow?")
        self.app.click(None, kind="GtkSearchEntry", within="SlNotesPane")
        self.app.type("fast")
        self.app.find("No note has that text.")

    def test_a_shared_file_in_an_empty_home(self):
        self.open("--select", "name=Source @1ms", trace_path("clang-build"))
        before = self.investigate()
        shared = self.app.save("bug.spanlane", lambda: self.app.action("win.share"))
        self.app.quit()

        colleague = harness.Desktop()
        self.addCleanup(colleague.close)
        self.app = harness.App(colleague, shutil.copy(shared, colleague.home))
        self.addCleanup(self.app.quit)
        self.expect_same(before)
        self.cell("Why <so> slow?")

    def test_version_1(self):
        shutil.copy(harness.DATA / "state-version-1.json", self.state_file())
        state = self.open(self.path).wait_state(pane="spans", marks=2, matches=2)
        self.assertEqual(state["selection"]["name"], "inner")
        self.assertEqual([round(time) for time in state["viewport"]], [10000, 60000])

    def test_damaged_and_newer_states_stay(self):
        file = self.state_file()
        for text, cause in ('{"version": 1, "view": {"ver', "damaged"), ('{"version": 2}', "newer"), ("", "damaged"):
            file.write_text(text)
            self.open(self.path).find(lambda shown: cause in (shown or ""))
            self.app.action("win.note", "new")
            self.app.wait_state(marks=1)
            self.app.quit()
            self.assertEqual(file.read_text(), text)

    def test_another_run_keeps_view_and_notes_but_not_the_zoom(self):
        self.open("--select", "name=inner", self.path)
        before = self.investigate()
        self.app.quit()
        self.path.write_text(json.dumps([{**event, "ts": 2 * event["ts"] + 5000, "dur": event["dur"] + 1} for event in EVENTS]))
        state = self.open(self.path).wait_state(view=before["view"], marks=1, selection=None)
        self.assertGreaterEqual(state["viewport"][1], 100000)
        self.app.find("Of an earlier run")

    def test_a_given_view_leaves_the_remembered_one(self):
        self.state_file()
        self.open("--view", '{"version": 1, "filter": "inner"}', self.path).action("win.note", "new")
        self.app.wait_state(marks=1)
        self.app.quit()
        self.open(self.path).wait_state(lambda state: state["view"].get("filter") == "outer", marks=1)

    def test_the_table_of_the_report(self):
        self.open(trace_path("clang-build")).click("Templates")
        self.app.find("Template", within="SlTableView")
        self.app.quit()
        self.open(trace_path("clang-build")).find("Template", within="SlTableView")

    def test_forgetting(self):
        self.state_file()
        self.open(self.path).wait_state(matches=1)
        self.app.action("win.forget")
        self.app.click("Of This Trace")
        self.app.wait_state(lambda state: "filter" not in state["view"])
        self.app.quit()
        self.assertEqual(self.state_files(), [])

    def test_the_copied_line_opens_at_the_span(self):
        app = self.open("--select", "name=Source @2ms", trace_path("clang-build"))
        selection = app.wait_state(lambda state: state["selection"])["selection"]
        app.action("win.copy-select-command")
        self.expect_clipboard(lambda text: text.startswith("spanlane --select"))
        words = shlex.split(app.clipboard())
        app.quit()
        self.start(*words[1:]).wait_state(selection=selection)

    def test_the_palette_finds_actions_views_and_tracks(self):
        app = self.open(trace_path("miri-shaped.json"))
        for text, condition in (("flamegr", lambda state: state["pane"] == "flamegraph"),
                                ("miri components", lambda state: state["view"].get("group") == "cat")):
            app.key("ctrl+shift+p")
            app.find(kind="SlCommandPalette")
            app.type(text)
            app.key("Return")
            app.wait_state(condition)
        app.key("ctrl+shift+p")
        app.find(kind="SlCommandPalette")
        app.type("reload")
        app.find("Ctrl+R", within="SlCommandPalette")
        app.key("ctrl+a")
        app.type("frame track")
        app.find("Track in Process 1", within="SlCommandPalette")


if __name__ == "__main__":
    harness.main()

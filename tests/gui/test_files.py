"""Opening, errors, notes, reloading, comparing, further windows, and what is remembered."""

import json
import os

import harness

CHANGED = "The trace has changed on disk"


def write_trace(path, n_spans):
    events = [{"ph": "X", "name": f"job{i % 2}", "pid": 1, "tid": 1, "ts": 100 * i, "dur": 80} for i in range(n_spans)]
    path.write_text(json.dumps(events))
    return path


class Files(harness.WindowTest):
    def test_welcome_errors_and_recent(self):
        self.desktop.write_settings()
        app = self.start(page="welcome")
        broken = self.desktop.home / "<b>&.json"
        broken.write_text("no trace")
        app.action("win.answer-chooser", broken)
        app.click("Open File…")
        app.wait_state(page="error")
        app.find(lambda text: "<b>&.json" in text)

        write_trace(broken, 3)
        app.click("Try Again")
        app.wait_state(page="trace", matches=3, title="<b>&.json")

        app.key("ctrl+n")
        app.wait_state(page="welcome")
        app.click("<b>&.json", within="SlRecentList")
        app.wait_state(page="trace", matches=3)
        self.assertEqual(len(app.states()), 2)

    def test_reload(self):
        path = write_trace(self.desktop.home / "run.json", 20)
        app = self.start(path)
        app.action("win.group-by", "name")
        app.action("win.filter", "name=job1")
        app.click("Gaps")
        app.key("plus")
        before = app.wait_state(lambda state: state["viewport"][1] < state["duration"], matches=10)
        before = harness.wait(lambda: (state := app.state()) == app.state() == app.state() and state)

        write_trace(path, 40)
        app.find(CHANGED)
        app.click("Reload")
        after = app.wait_state(matches=20)
        for kept in "view", "viewport", "pane":
            self.assertEqual(after[kept], before[kept])

        path.write_text("no trace")
        app.key("ctrl+r")
        app.find(lambda text: text.startswith("Could not reload") and "run.json" in text)
        app.wait_state(page="trace", matches=20)

        write_trace(path, 2)
        kept = path.read_text()
        app.action("win.answer-chooser", path)
        app.action("win.save-selection")
        app.find(lambda text: "is an open trace" in text)
        self.assertEqual(path.read_text(), kept)

    def test_saving_for_perfetto(self):
        app = self.start(write_trace(self.desktop.home / "run.json", 6))
        app.action("win.filter", "name=job1")
        app.wait_state(matches=3)
        for name, action, first_byte in (("part.json", "win.save-selection", b"{"),
                                         ("part.pb", "win.save-selection", b"\n"),
                                         ("part.pftrace", "win.save-for-perfetto", b"\n")):
            path = app.save(name, lambda: app.action(action))
            self.assertEqual(path.read_bytes()[:1], first_byte)
        self.desktop.run(harness.SPANLANE, path)
        app.wait_state(page="trace", title="part.pftrace", matches=3)

    def test_second_trace_folder_and_compare(self):
        app = self.start(harness.trace_path("clang-after.json.gz"))
        app.action("win.answer-chooser", harness.trace_path("clang-before.json.gz"))
        app.key("ctrl+d")
        app.wait_state(pane="compare")
        app.action("win.copy-command")
        self.assertRegex(harness.wait(app.clipboard), r"^spanlane-cli diff .*clang-before\.json\.gz.*clang-after")
        app.action("win.stop-comparing")
        app.wait_state(pane="summary")

        self.desktop.run(harness.SPANLANE, harness.trace_path("clang-build"))
        app.wait_state(page="trace", title="clang-build")
        self.assertEqual([state["title"] for state in app.states()], ["clang-after.json.gz", "clang-build"])

    def test_subfolders_are_watched_and_never_overwritten(self):
        folders = [self.desktop.home / name for name in ("one", "two/deep")]
        for folder in folders:
            folder.mkdir(parents=True)
            trace = write_trace(folder / "run.json", 2)
        before = trace.read_text()
        app = self.start(folders[0], folders[1].parent)
        app.action("win.answer-chooser", trace)
        app.action("win.save-selection")
        app.find("run.json is an open trace: choose another name")
        self.assertEqual(trace.read_text(), before)
        write_trace(trace, 3)
        app.click("Reload")
        app.wait_state(matches=5)

    def test_a_build_opens_on_its_slots(self):
        layout = self.start(harness.trace_path("cargo-build")).wait_state(lambda state: state["layout"])["layout"]
        self.assertEqual(layout, ["process:Build", "process:Build/counter:Jobs running", "process:Build/slot:Slot 1", "traces"])

    def test_pipe_and_cancel(self):
        reader, writer = os.pipe()
        app = harness.App(self.desktop, "-", stdin=reader)
        self.addCleanup(app.quit)
        self.addCleanup(os.close, writer)
        os.close(reader)
        app.wait_state(page="loading", busy=True)
        app.click("Cancel")
        app.wait_state(page="welcome")

    def test_note_with_no_span_leads_to_its_track(self):
        path = self.desktop.home / "stray-end.json"
        events = [{"ph": "X", "pid": 1, "tid": 1, "name": "busy", "ts": time, "dur": 1} for time in range(0, 1000, 2)]
        path.write_text(json.dumps([*events, {"ph": "E", "pid": 1, "tid": 2, "ts": 500},
                                    {"ph": "X", "pid": 1, "tid": 2, "name": "near", "ts": 501, "dur": 2}]))
        app = self.start(path)
        app.click("1 Note")
        app.click(app.find(kind="text-row", within="SlFacts"))
        app.wait_state(lambda state: state["viewport"][0] > 400000)
        app.key("ctrl+f", "Escape", "Down")
        self.assertEqual(app.wait_state(lambda state: state["selection"])["selection"]["name"], "near")

    def test_note_leads_to_its_place_and_settings_last(self):
        self.desktop.write_settings("window-size=(1000, 700)")
        self.addCleanup(self.desktop.write_settings)
        with harness.trace_path("be-never-ends.json").open() as trace:
            app = self.start("-", stdin=trace)
        self.assertEqual(app.find(kind="SlWindow").bounds[2:], (1000, 700))
        app.click("1 Note")
        app.click(app.find(kind="text-row", within="SlFacts"))
        app.wait_state(lambda state: state["selection"], pane="details")

        bar = app.find(kind="pane-area")
        app.drag((600, bar.y - 1), (600, bar.y - 101))
        moved = app.find(kind="pane-area").y
        self.assertLess(moved, bar.y - 50)
        app.action("app.style", "dark")
        app.quit()
        self.assertIn("style='dark'", self.desktop.settings_file.read_text())
        app = self.start(harness.trace_path("gaps.json"))
        self.assertEqual(app.find(kind="pane-area").y, moved)


class UnannouncedChanges(harness.WindowTest):
    """As under the document portal, no monitor hears of these changes: they are made through a link elsewhere."""

    def setUp(self):
        self.folder = self.desktop.home / self._testMethodName / "build"
        self.folder.mkdir(parents=True)
        self.path = write_trace(self.folder / "run.json", 2)
        self.link = self.folder.parent / "link"
        os.link(self.path, self.link)

    def open(self, path):
        app = self.start(path)
        self.title = app.state()["title"]
        app.action("app.new-window")
        app.wait_state(page="welcome")

    def offers_reload_on_return(self):
        for title in "Spanlane", self.title:
            self.app.xdotool("search", "--sync", "--onlyvisible", "--name", f"^{title}$",
                             "windowraise", "windowfocus", "--sync")
            self.app.look()
        harness.wait(lambda: not self.app.states()[0]["busy"], "the check to end")
        return CHANGED in self.app.texts()

    def reload(self, matches):
        self.app.click("Reload")
        harness.wait(lambda: self.app.states()[0]["matches"] == matches, "the new trace")

    def test_file(self):
        self.open(self.path)
        self.assertFalse(self.offers_reload_on_return())
        write_trace(self.link, 3)
        self.assertNotIn(CHANGED, self.app.texts())
        self.assertTrue(self.offers_reload_on_return())
        self.reload(matches=3)
        self.assertFalse(self.offers_reload_on_return())

        self.link.write_text(self.link.read_text().replace("job", "run"))
        self.assertTrue(self.offers_reload_on_return())

    def test_folder(self):
        later = self.folder / "later"
        later.mkdir()
        self.open(self.folder)
        (later / "main.o").write_text("no trace")
        self.assertFalse(self.offers_reload_on_return())
        write_trace(later / "main.json", 5)
        self.assertTrue(self.offers_reload_on_return())
        self.reload(matches=7)
        write_trace(self.link, 3)
        self.assertTrue(self.offers_reload_on_return())

    def test_a_dismissed_change_and_a_deleted_file_offer_nothing(self):
        self.open(self.path)
        self.assertFalse(self.offers_reload_on_return())
        write_trace(self.path, 3)
        self.app.click("Dismiss")
        self.assertFalse(self.offers_reload_on_return())
        self.path.unlink()
        self.assertFalse(self.offers_reload_on_return())


if __name__ == "__main__":
    harness.main()

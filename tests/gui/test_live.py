"""A trace that is replaced in place: by a reload, by following, and while it loads."""

import json
import os
import re
import shutil
import subprocess

import harness

CHANGED = "The trace has changed on disk"


def events(first, end, tid=1, name="job{}"):
    """Part of a JSON array. The span `i` lasts 80 µs from 100 × `i`."""
    return "".join(json.dumps({"ph": "X", "name": name.format(i), "pid": 1, "tid": tid, "ts": 100 * i, "dur": 80})
                   + ",\n" for i in range(first, end))


def append(path, text):
    with path.open("a") as file:
        file.write(text)


class Live(harness.WindowTest):
    def setUp(self):
        self.folder = self.desktop.home / self._testMethodName
        self.folder.mkdir()
        self.path = self.folder / "run.json"

    def settled(self, condition=lambda state: True, **fields):
        """The state, once the window has also handled the input sent so far."""
        self.app.wait_state(condition, **fields)
        return harness.wait(lambda: (state := self.app.wait_state()) == self.app.state() == self.app.state() and state)

    def reload(self, text, matches):
        self.path.write_text(text)
        self.app.action("win.reload")
        return self.settled(matches=matches)


class Replacing(Live):
    def test_places_keep_to_the_clock_of_the_file(self):
        self.path.write_text("[" + events(10, 30, tid=2))
        app = self.start(self.path)
        app.action("win.filter", "name=job20")
        app.wait_state(matches=1)
        app.action("win.next-match")
        app.wait_state(lambda state: state["selection"])
        app.key("f", "m", "r")
        before = self.settled(lambda state: state["range"], marks=1)

        after = self.reload("[" + events(5, 25, tid=1) + events(8, 40, tid=2), matches=2)
        for moved in "viewport", "range":
            self.assertEqual(after[moved], [time + 500_000 for time in before[moved]])
        self.assertEqual(after["selection"], {**before["selection"], "start": 1_500_000, "end": 1_580_000})
        self.assertEqual(after["pane"], before["pane"])
        app.key("m")
        app.wait_state(marks=0)

        self.assertIsNone(self.reload("[" + events(5, 40, tid=1), matches=1)["selection"])

    def test_another_run_keeps_the_zoom_from_its_start(self):
        self.path.write_text("[" + events(0, 20))
        self.start(self.path).key("plus")
        before = self.settled(lambda state: state["viewport"][0] > 0)
        self.assertEqual(self.reload("[" + events(1000, 1030), matches=30)["viewport"], before["viewport"])

    def test_typing_goes_on(self):
        self.path.write_text("[" + events(0, 20))
        app = self.start(self.path)
        app.key("ctrl+f")
        app.type("job1")
        app.wait_state(matches=11)
        self.reload("[" + events(0, 200), matches=111)
        app.type("9")
        self.assertEqual(app.wait_state(matches=11)["view"]["filter"], "job19")

    def test_a_drag_goes_on(self):
        self.path.write_text("[" + events(0, 20))
        app = self.start(self.path)
        x, y = app.find(kind="SlTimeline").at(0.4, 0)
        app.xdotool("mousemove", x, y + 48, "mousedown", 1, "mousemove", x + 100, y + 48)
        self.addCleanup(app.xdotool, "mouseup", 1)
        before = app.wait_state(lambda state: state["range"])["range"]
        self.reload("[" + events(0, 21), matches=21)
        app.move(x + 300, y + 48)
        self.assertEqual(app.wait_state(lambda state: state["range"][1] > before[1])["range"][0], before[0])

    def test_a_table_keeps_its_sort_and_its_selected_row(self):
        self.path.write_text("[" + events(3, 6) + events(5, 6, tid=2))
        app = self.start(self.path)
        app.click("Name", within="SlTableView")
        harness.wait(lambda: app.find("job3").y < app.find("job5").y, "the sort")
        app.click("job4")
        app.find("Durations of job4")
        self.reload("[" + events(2, 8) + events(7, 8, tid=2), matches=7)
        self.assertLess(app.find("job2").y, app.find("job7").y)
        app.find("Durations of job4")

    def test_a_menu_stays_and_leads_to_the_same_span(self):
        self.path.write_text("[" + events(10, 14, tid=2))
        app = self.start(self.path)
        app.action("win.pane", "spans")
        app.click("job12", button=3, within="SlTableView")
        app.find("Copy Row")
        self.reload("[" + events(0, 3, tid=1) + events(9, 14, tid=2), matches=8)
        app.click(lambda text: text.endswith("in Timeline"))
        selection = app.wait_state(lambda state: state["selection"])["selection"]
        self.assertEqual((selection["name"], selection["start"]), ("job12", 1_200_000))
        app.find("job0", within="SlTableView")


class Following(Live):
    def test_a_file_from_nothing_to_its_replacement(self):
        self.path.touch()
        app = self.start("--follow", self.path, page="waiting")
        append(self.path, "[" + events(0, 5) + '{"ph": "B", "name": "open", "pid": 1, "tid": 2, "ts": 0},\n{"ph": "X", "na')
        app.wait_state(page="trace", matches=6, following=True)
        app.find("Trace Facts")
        append(self.path, 'me": "cut", "pid": 1, "tid": 1, "ts": 500, "dur": 80},\n' + events(6, 10))
        app.wait_state(matches=11, viewport=[0, 980_000])

        self.path.write_text("")
        app.find(lambda text: text.startswith("Waiting for events"))
        append(self.path, "[" + events(0, 2))
        app.wait_state(matches=2, viewport=[0, 180_000])
        other = self.folder / "other"
        other.write_text("[" + events(0, 3))
        other.rename(self.path)
        app.wait_state(matches=3)
        self.assertNotIn(CHANGED, app.texts())

    def test_the_view_keeps_to_the_end_until_it_is_moved(self):
        self.path.write_text("[" + events(0, 20))
        app = self.start("--follow", self.path)
        app.key("plus")
        moved = self.settled(lambda state: state["viewport"][0] > 0)["viewport"]
        append(self.path, events(20, 21))
        self.assertEqual(self.settled(matches=21)["viewport"], moved)

        app.key("d", "d", "d", "d", "d")
        start, end = self.settled(lambda state: state["viewport"][1] == state["duration"])["viewport"]
        append(self.path, events(21, 31))
        self.assertEqual(self.settled(matches=31)["viewport"], [start + 1_000_000, end + 1_000_000])

    def test_the_switch(self):
        self.path.write_text("[" + events(0, 2))
        app = self.start(self.path)
        append(self.path, events(2, 3))
        app.click("Follow")
        app.wait_state(matches=3, following=True)
        append(self.path, events(3, 4))
        app.wait_state(matches=4)
        app.click("Main Menu")
        app.click("Follow Changes")
        app.wait_state(following=False)
        append(self.path, events(4, 5))
        app.find(CHANGED)
        self.assertEqual(app.state()["matches"], 4)

    def test_a_folder_with_new_subfolders(self):
        app = self.start("--follow", self.folder, page="waiting")
        deep = self.folder / "a" / "b"
        deep.mkdir(parents=True)
        (deep / "one.json").write_text("[" + events(0, 2))
        app.wait_state(page="trace", matches=2)
        (deep / "two.json").write_text("[" + events(0, 3))
        app.wait_state(matches=5)
        self.path.write_text("[" + events(0, 4))
        app.wait_state(matches=9)
        shutil.rmtree(deep)
        app.wait_state(matches=4)

    def test_a_subfolder_is_still_watched_after_following(self):
        app = self.start("--follow", self.folder, page="waiting")
        (self.folder / "a").mkdir()
        path = self.folder / "a" / "one.json"
        path.write_text("[" + events(0, 2))
        app.wait_state(page="trace", matches=2)
        app.action("win.follow")
        app.wait_state(following=False)
        append(path, events(2, 3))
        app.click("Reload")
        app.wait_state(matches=3)

    def test_a_pipe_ends_as_a_plain_load(self):
        reader, writer = os.pipe()
        with open(writer, "w", buffering=1) as pipe:
            app = self.start("--follow", "-", stdin=reader, page="waiting")
            os.close(reader)
            pipe.write("[" + events(0, 3))
            app.wait_state(page="trace", matches=3, title="Standard Input")
            app.find(lambda text: text.startswith("Following"))
            pipe.write(events(3, 7) + '{"ph": "X", "na')
        app.wait_state(matches=7)
        app.find("1 Note")
        app.action("win.filter", "file=stdin name=job5")
        app.wait_state(matches=1)
        self.assertEqual(list((self.desktop.home / ".cache").glob("spanlane-*")), [])

    def test_a_pipe_that_ends_with_no_trace(self):
        app = self.start("--follow", "-", stdin=subprocess.DEVNULL, page="error")
        app.find(lambda text: text.startswith("Standard Input: "))

    def test_protobuf_through_a_named_pipe(self):
        self.path.write_text("[" + events(0, 400))
        packed, fifo = self.folder / "run.pftrace", self.folder / "fifo"
        self.desktop.run(harness.SPANLANE_CLI, "convert", self.path, "-o", packed)
        data = packed.read_bytes()
        os.mkfifo(fifo)
        app = self.start("--follow", fifo, page="waiting")
        with fifo.open("wb", buffering=0) as pipe:
            pipe.write(data + data[:len(data) // 2])
            app.wait_state(page="trace", matches=400)
            pipe.write(data[len(data) // 2:])
        app.wait_state(matches=800, duration=39_980_000)

    def test_cancelling_the_wait(self):
        app = self.start("--follow", self.path, page="waiting")
        app.click("Cancel")
        app.wait_state(page="welcome", following=False)


class LoadingLess(Live):
    def test_options_and_then_the_dialog(self):
        self.path.write_text("[" + events(0, 100))
        app = self.start("--from", "2050us", "--to", "3050us", self.path)
        app.wait_state(matches=11, viewport=[2_050_000, 3_050_000])
        app.find(lambda text: re.match(r"Only 2\.050?.ms to 3\.050?.ms", text))
        app.action("win.copy-command")
        harness.wait(lambda: "--from 2.05ms --to 3.05ms" in (app.clipboard() or ""), "the command")

        app.action("win.load-less")
        app.click(app.find(kind="AdwEntryRow", index=0))
        app.key("ctrl+a")
        app.type("soon")
        app.find(lambda text: "“soon”" in text)
        self.assertFalse(app.find("Load").ancestor("GtkButton").sensitive)
        for index, text in enumerate(("0", "5ms", "100us")):
            app.click(app.find(kind="AdwEntryRow", index=index))
            app.key("ctrl+a")
            app.type(text)
        app.key("Return")
        app.wait_state(matches=4)
        app.find("(short spans)", within="SlTableView")


class Filling(Live):
    def test_a_large_trace_ends_with_whole_answers(self):
        self.path.write_text("[" + events(0, 3000, name="job"))
        app = self.start(self.path, env={"SPANLANE_QUICK_SPANS": "10"})
        app.find("3,000", within="SlTableView")
        app.action("win.filter", "name=job")
        app.wait_state(matches=3000)
        app.action("win.pane", "gaps")
        app.find(lambda text: text.startswith("2,999 in all"))
        harness.wait(lambda: "Partial" not in app.texts(), "the mark to go")
        self.assertEqual(len(app.save("gaps.csv", lambda: app.action("win.export")).read_text().splitlines()), 3000)


class Loading(Live):
    """The folder has links to one padded file: far too much to read, yet it takes little room or memory."""

    def setUp(self):
        super().setUp()
        self.path.write_text("[" + events(0, 50) + " " * (16 << 20))
        self.addCleanup(shutil.rmtree, self.folder)
        self.links = [self.folder / f"z{i:05}.json" for i in range(5000)]
        for link in self.links:
            link.symlink_to(self.path)
        self.app = harness.App(self.desktop, self.folder)
        self.addCleanup(self.app.quit)
        self.app.wait_state(lambda state: state["layout"], busy=True, page="trace", partial=True)

    def test_stopping_keeps_a_part_that_says_so(self):
        app = self.app
        app.click("Stop")
        app.find("Load All")
        state = app.wait_state(partial=True)
        self.assertGreater(state["viewport"][1], state["duration"])
        app.find("Partial")
        app.find(lambda text: text.startswith("Partial: first "))

        target = self.desktop.home / "partial.csv"
        app.action("win.answer-chooser", target)
        for action in "export", "save-selection", "copy-pane", "copy-timeline", "copy-command":
            app.action(f"win.{action}")
            app.find(lambda text: text.startswith("These figures are partial"))
            app.click(app.find(kind="GtkButton", within="SlToast"))
            harness.wait(lambda: not app.texts(within="SlToast"), "the toast to go")
        self.assertFalse(target.exists())

        for link in self.links[1:]:
            link.unlink()
        app.click("Load All")
        app.wait_state(partial=False, matches=100, viewport=[0, 4_980_000])
        harness.wait(lambda: not {"Partial", "Load All"} & set(app.texts()), "the marks to go")

    def test_escape_clears_the_selection_and_then_stops(self):
        app = self.app
        app.key("Right")
        app.wait_state(lambda state: state["selection"], busy=True)
        app.key("Escape")
        app.wait_state(selection=None, busy=True)
        app.key("Escape")
        app.wait_state(partial=True)
        app.find("Load All")


if __name__ == "__main__":
    harness.main()

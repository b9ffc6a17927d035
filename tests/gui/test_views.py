"""The questions that Miri's developers ask, each in at most three clicks and no typing, and saved views."""

import json
import shlex

import harness
from tables import PaneTest

MIRI = harness.trace_path("miri-shaped.json")
COMPONENTS = ["borrow_tracker", "data_race", "layouting", "validate_operand", "resolve"]
THREAD = "process/thread:rustc"


class ThreeClicks(PaneTest):
    trace = MIRI

    def tearDown(self):
        self.assertLessEqual(self.app.clicks, 3)

    def apply(self, view):
        self.app.click("Views for Miri")
        self.app.click(view, within="SlViewsPopover")

    def test_a_track_per_category(self):
        self.app.click("Group Tracks By")
        self.app.click("Category", within="SlKeyPicker")
        layout = self.app.wait_state(lambda state: state["view"].get("group") == "cat")["layout"]
        categories = {row["cat"] for row in self.desktop.cli("summary", "--by", "cat", "--filter", "kind=thread", MIRI)}
        self.assertEqual(len(categories), 5)
        self.assertEqual([track for track in layout if track.startswith(THREAD + "/")],
                         [f"{THREAD}/cat:{category}" for category in sorted(categories)])

    def test_a_track_of_the_borrow_trackers_functions(self):
        self.apply("Miri Borrow Tracker")
        self.app.wait_state(lambda state: state["layout"][0].startswith("added"))
        functions = {row["detail"] for row in self.desktop.cli("summary", "--view", "miri-borrow-tracker", MIRI)}
        canvas = self.app.find(kind="SlCanvas")
        self.app.click((canvas.x + 700, canvas.y + 72))
        self.app.wait_state(lambda state: state["selection"] and state["selection"]["name"] == "borrow_tracker")
        harness.wait(lambda: functions & set(self.app.texts("SlDetailsPane")), "a function in Details")

    def test_the_same_track_from_a_value(self):
        self.app.action("win.filter", "name=borrow_tracker")
        self.app.wait_state()
        self.app.action("win.next-match")
        self.app.action("win.pane", "details")
        self.app.click("Menu for borrow_tracker")
        self.choose("Add as a Track")
        state = self.app.wait_state(lambda state: state["layout"][0].startswith("added"))
        self.assertEqual([track["label"] for track in state["view"]["added_tracks"]], ["arg.borrow_tracker"])

    def test_frames_labelled_by_function(self):
        self.app.click("Label Spans By")
        self.app.click("Detail", within="SlKeyPicker")
        self.app.wait_state(lambda state: state["view"].get("label") == "detail")
        self.app.find("Detail", within="view-bar")

    def test_time_per_component_for_outermost_spans(self):
        self.app.click("Outermost only")
        self.app.wait_state(lambda state: state["view"].get("filter") == "depth=0")
        self.expect_names(COMPONENTS)
        self.assertEqual(self.export(), self.command_csv("summary", "--filter", "depth=0", MIRI))

    def test_statistics_per_borrow_tracker_function(self):
        rows = self.desktop.cli("summary", "--by", "detail", "--filter", "name=borrow_tracker", MIRI)
        self.expand("borrow_tracker")
        self.expect_names(["borrow_tracker", *[row["detail"] for row in rows[:4]]])
        self.assertIn(f"{rows[0]['count']:,}", self.rows()[1])
        self.expand("borrow_tracker")

    def test_the_longest_gap(self):
        gap = self.desktop.cli("gaps", "--limit", 1, MIRI)[0]
        start, length = gap["start_ns"], gap["duration_ns"]
        self.app.click("Gaps")
        self.app.click(self.app.find(kind="SlTableCell"), repeat=2)
        self.app.wait_state(lambda state: start - length < state["viewport"][0] <= start
                            and start + length <= state["viewport"][1] < start + 2 * length)


class SavedViews(PaneTest):
    def run_of(self, name, pid, scale):
        """The same program's trace, with other ids, times and thread order in each run."""
        events = []
        for index, thread in enumerate(["main", "pool", "log"][::1 if scale == 1 else -1]):
            ids = {"pid": pid, "tid": pid + index}
            events += [{"ph": "M", "name": "process_name", "args": {"name": "app"}, **ids},
                       {"ph": "M", "name": "thread_name", "args": {"name": thread}, **ids}]
            events += [{"ph": "X", "name": f"job {i % 3}", "cat": ["gc", "io"][i % 2], "ts": 10 * i * scale,
                        "dur": (1 + i % 5) * scale, "args": {"who": f"it's {i % 4}"}, **ids} for i in range(12)]
        return self.write(name, events)

    def test_a_view_fits_the_next_run_and_the_command(self):
        app = self.start(self.run_of("first.json", 100, 1))
        canvas = app.find(kind="SlCanvas")
        app.click((canvas.x + 100, canvas.y + 60 + 3 * 25 + 12), button=3)
        self.choose("Hide")
        app.action("win.group-by", "cat")
        app.action("win.add-track", "arg.who")
        app.action("win.filter", """not arg.who="it's 1\"""")
        app.action("win.summarise-by", "cat,arg.who")
        first = app.wait_state(lambda state: state["view"]["by"] == ["cat", "arg.who"])
        self.assertEqual(first["view"]["hidden"], ["process:app/thread:log"])
        app.click("Views")
        app.click(app.find(kind="GtkEntry", within="SlViewsPopover"))
        app.type("Mine & yours")
        app.key("Return")
        app.find("Saved the view “Mine & yours”")
        app.quit()

        second = self.run_of("it's second.json", 200, 3)
        app = self.start("--view", "Mine & yours", second)
        self.assertCountEqual(app.wait_state(lambda state: state["layout"])["layout"], first["layout"])
        table = self.export()
        self.assertEqual(len(table), 3)
        self.assertEqual(table, self.command_csv("summary", "--view", "Mine & yours", second))
        app.action("win.copy-command")
        self.assertEqual(table, self.command_csv(*shlex.split(harness.wait(app.clipboard))[1:]))

        app.action("win.summarise-by", "name")
        app.click("Views")
        app.click(app.find(kind="GtkEntry", within="SlViewsPopover"))
        app.type("Mine & yours")
        app.key("Return")
        app.find("Replace View?")
        self.assertEqual(self.desktop.cli("views")[-1]["by"], "cat,arg.who")
        app.click("Replace", within="AdwMessageDialog")
        harness.wait(lambda: self.desktop.cli("views")[-1]["by"] == "name", "the view to be replaced")

        app.click("Views")
        app.click("Delete View")
        app.click("Delete", within="AdwMessageDialog")
        app.find("Deleted the view “Mine & yours”")
        self.assertNotIn("Mine & yours", [view["name"] for view in self.desktop.cli("views")])

    def test_a_newer_view_is_left_untouched(self):
        path = self.desktop.home / ".local/share/spanlane/views/future.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps({"version": 99, "filter": "x"})
        path.write_text(text)
        self.addCleanup(path.unlink)
        app = self.start(MIRI)
        app.click("Views for Miri")
        app.click("future", within="SlViewsPopover")
        app.find(lambda text: "future.json" in text and "newer" in text, within="SlToast")
        self.assertNotIn("filter", app.state()["view"])
        self.assertEqual(path.read_text(), text)


if __name__ == "__main__":
    harness.main()

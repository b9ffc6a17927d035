"""The SQL pane, the tracks that it makes, and Copy as SQL."""

import json
import resource
import shlex
import sqlite3
from pathlib import Path

import harness
import tables

MIRI = harness.trace_path("miri-shaped.json")
VIEW = Path(__file__).resolve().parent.parent / "cli/view-version-3.json"
FOR_EVER = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) AS ts FROM n"


class Sql(tables.PaneTest):
    trace = "miri-shaped.json"

    def enter(self, text):
        # With no window manager, a dialog that closes gives the focus to nobody, and suggestions need it.
        self.app.xdotool("search", "--onlyvisible", "--name", self.trace, "windowfocus", "--sync")
        self.app.key("ctrl+l")
        self.app.find(kind="GtkSourceView")
        self.app.key("ctrl+a")
        self.app.type(text)

    def run_query(self, query):
        self.app.action("win.sql", query)
        self.app.wait_state(pane="sql")

    def expect_tracks(self, *titles):
        return self.app.wait_state(lambda state: [track["title"] for track in state["view"].get("added_tracks", [])] == list(titles))

    def test_a_typed_query_follows_the_filter_and_sorts(self):
        self.enter("SELECT name, count(*) AS n FROM slice GROUP BY name ORDER BY n")
        self.app.key("ctrl+Return")
        self.expect_names(["resolve", "validate_operand"])
        self.app.click("n", within="GtkColumnView")
        self.expect_names(["borrow_tracker", "step"])
        self.app.action("win.filter", "kind=async")
        self.expect_names(["step", "frame"])
        self.assertEqual(self.export(), [{"name": "step", "n": "1250"}, {"name": "frame", "n": "343"}])
        self.app.action("win.copy-command")
        self.expect_clipboard(lambda text: text.startswith("spanlane-cli sql"))
        self.assertEqual(self.command_csv(*shlex.split(self.app.clipboard())[1:]), self.export())

    def test_null_is_told_from_empty_text(self):
        self.run_query("VALUES ('first', ''), ('second', NULL)")
        self.expect_names(["first", "second"])
        self.assertEqual(len(self.app.widgets("NULL", kind="GtkLabel")), 1)

    def test_completion(self):
        self.enter("SELECT count(*) FROM trace_b")
        self.app.find("trace_bounds")
        self.app.key("Down", "Return", "ctrl+Return")
        self.app.wait_state(lambda state: state["view"].get("query") == "SELECT count(*) FROM trace_bounds")

    def test_tab_takes_the_first_suggestion_or_the_chosen_one(self):
        for keys, table in (["Tab"], "thread_track"), (["Down", "Down", "Tab"], "thread_counter_track"):
            self.enter("SELECT * FROM thread_")
            self.app.find("thread_slice")
            self.app.key(*keys, "ctrl+Return")
            self.app.wait_state(lambda state: state["view"].get("query") == "SELECT * FROM " + table)

    def test_a_selection_runs_alone_and_a_list_leaves_the_draft(self):
        self.enter("SELECT 'one';")
        self.app.key("Return")
        self.app.type("SELECT 'two';")
        self.app.key("ctrl+Home", "shift+End", "ctrl+Return")
        self.expect_names(["one"])
        self.run_query(".tables")
        self.app.key("ctrl+l", "ctrl+End", "ctrl+Return")
        self.expect_names(["two"])

    def test_a_track_is_renamed_and_shows_its_query(self):
        self.run_query("SELECT ts FROM slice")
        self.app.click("Add as Track")
        self.expect_tracks("Query 1")
        self.run_query("SELECT 'other'")
        timeline = self.app.find(kind="SlTimeline")
        for item in "Show Query", "Rename…":
            self.app.click((timeline.x + 100, timeline.y + 72), button=3)
            self.choose(item)
            self.app.wait_state(lambda state: state["view"]["query"] == "SELECT ts FROM slice")
        self.app.click(None, kind="GtkEntry", within="AdwMessageDialog")
        self.app.key("ctrl+a")
        self.app.type("Starts")
        self.app.key("Return")
        self.expect_tracks("Starts")

    def test_escape_closes_the_suggestions_and_stays_in_the_editor(self):
        self.enter("SELECT 1 FROM trace_b")
        self.app.find("trace_bounds")
        self.app.key("Escape", "ctrl+Return")
        self.app.wait_state(lambda state: state["view"].get("query") == "SELECT 1 FROM trace_b")

    def test_a_mistake_has_a_place(self):
        self.run_query("SELECT 1,\n  nope FROM slice")
        self.app.find("Mistake in Line 2, Column 3")

    def test_a_row_goes_to_its_span(self):
        self.run_query("SELECT name, id FROM slice WHERE name = 'resolve' ORDER BY dur DESC LIMIT 1")
        self.app.click(self.cell("resolve"), repeat=2)
        self.app.wait_state(lambda state: state["selection"] and state["selection"]["name"] == "resolve")

    def test_stopping(self):
        self.app.action("win.sql", FOR_EVER)
        self.app.click("Stop", within="SlSqlPane")
        self.app.find("Stopped")
        self.app.wait_state()

    def test_the_history_and_kept_queries(self):
        self.run_query("SELECT 'first'")
        self.app.click("Queries")
        self.choose("Keep in the View…")
        self.app.click(None, kind="GtkEntry", within="AdwMessageDialog")
        self.app.type("mine")
        self.app.key("Return")
        self.app.wait_state(lambda state: state["view"].get("queries") == {"mine": "SELECT 'first'"})
        self.run_query("SELECT 'second'")
        for item, result in ("mine", "first"), ("SELECT 'second'", "second"):
            self.app.click("Queries")
            self.choose(item)
            self.expect_names([result])
        self.app.action("win.apply-view", json.dumps({"version": 1, "group": "cat"}))
        self.app.wait_state(lambda state: state["view"].get("group") == "cat" and "mine" in state["view"]["queries"])

    def test_a_result_becomes_a_track_that_counts_for_nothing(self):
        self.run_query("SELECT trace_start() AS ts, trace_dur() AS dur, 'whole' AS name, 42 AS answer")
        self.app.click("Add as Track")
        self.expect_tracks("Query 1")
        timeline = self.app.find(kind="SlTimeline")
        self.app.click((timeline.x + timeline.width // 2, timeline.y + 72))
        self.expect_details("whole", "answer", "42")
        self.app.action("win.pane", "summary")
        self.app.wait_state()
        self.assertEqual(self.export(), self.command_csv("summary", MIRI))
        shared = self.app.save("all.spanlane", lambda: self.app.action("win.share"))
        self.assertEqual(self.desktop.cli("info", shared)["spans"], self.desktop.cli("info", MIRI)["spans"])
        self.app.action("win.undo")
        self.expect_tracks()
        self.app.wait_state(selection=None)

    def test_a_split_counter(self):
        self.run_query("SELECT ts, depth AS value, kind FROM slice")
        self.app.click("Split by a Column")
        self.choose("kind")
        self.assertEqual(self.expect_tracks("Query 1")["view"]["added_tracks"][0]["split_column"], "kind")
        self.app.click("Counters")
        self.expect_names(["async", "thread"])

    def test_a_counter_keeps_a_value_from_just_before_the_trace(self):
        self.run_query("SELECT trace_start() - 5 AS ts, 4711 AS value UNION ALL SELECT trace_end() - 5, 1")
        self.app.click("Add as Counter")
        self.expect_tracks("Query 1")
        self.app.click("Counters")
        self.cell("4,711")

    def test_a_view_brings_its_query_and_tracks(self):
        self.app.action("win.apply-view", VIEW)
        self.expect_names(["5288"])
        self.app.click("Counters")
        self.expect_names(["Depth"])
        self.app.action("win.reload")
        self.app.wait_state()
        self.app.click("Counters")
        self.expect_names(["Depth"])

    def test_a_counter_is_no_change_from_another_run(self):
        self.app.action("win.apply-view", VIEW)
        self.expect_names(["5288"])
        self.app.action("win.answer-chooser", MIRI)
        self.app.action("win.compare")
        self.app.wait_state(pane="compare")
        self.assertEqual(self.app.widgets("Counters", within="SlComparePane"), [])
        self.app.action("win.stop-comparing")

    def test_a_very_long_line_does_not_stall_the_editor(self):
        self.run_query("SELECT count(*) FROM slice WHERE id IN (" + ",".join(map(str, range(15000))) + ")")
        self.expect_names(["5288"])

    def test_a_track_that_runs_away_can_be_cancelled(self):
        self.app.action("win.apply-view", json.dumps({"version": 3, "added_tracks": [{"title": "t", "query": FOR_EVER}]}))
        self.app.click("Cancel")
        self.expect_tracks("t")
        self.app.action("win.filter", "name=frame")
        self.app.wait_state(matches=343)

    def test_copy_as_sql_gives_the_same_rows(self):
        self.app.action("win.filter", "kind=thread dur>2us")
        for pane, columns in ("summary", ["name", "count", "self_ns", "total_ns"]), ("spans", ["name", "start_ns", "self_ns"]), ("gaps", ["start_ns", "after"]):
            self.app.action("win.pane", pane)
            self.app.action("win.copy-text", "")
            self.app.wait_state(pane=pane)
            wanted = self.export()
            self.app.click("Export")
            self.choose("Copy as SQL")
            self.expect_clipboard(lambda text: "SELECT" in text)
            self.run_query(self.app.clipboard())
            self.assertCountEqual(*([[row[column] for column in columns] for row in rows] for rows in (self.export(), wanted)))

    def test_saving_a_database(self):
        self.app.action("win.filter", "name=frame")
        self.app.wait_state(matches=343)
        database = sqlite3.connect(self.app.save("t.sqlite", lambda: self.app.action("win.save-as-sqlite")))
        self.addCleanup(database.close)
        self.assertEqual(database.execute("SELECT count(*) FROM slices").fetchone(), (343,))


class Stack(tables.PaneTest):
    def test_a_deep_query_does_not_depend_on_the_stack_limit(self):
        limits = resource.getrlimit(resource.RLIMIT_STACK)
        self.addCleanup(resource.setrlimit, resource.RLIMIT_STACK, limits)
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 20, limits[1]))
        self.start(MIRI)
        self.app.action("win.sql", "WITH a0 AS (SELECT 1 x)" + "".join(f", a{i + 1} AS (SELECT x{'+1' * 980} x FROM a{i})" for i in range(4)) + " SELECT 'deep', x FROM a4")
        self.expect_names(["deep"])


if __name__ == "__main__":
    harness.main()

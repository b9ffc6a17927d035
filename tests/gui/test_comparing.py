"""The first view of a trace, and comparing it with the run that replaces it."""

import json
import os

import harness
import tables
from harness import trace_path


def span(name, start, length, detail=None, **more):
    return {"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": start, "dur": length, "args": {"detail": detail} if detail else {}, **more}


def compile_of(with_regex):
    events = [{"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "clang"}},
              span("ExecuteCompiler", 0, 9000 if with_regex else 2990), span("Source", 0, 1000, "map")]
    if with_regex:
        events += [span("Source", 2000, 6010, "regex"), *(span("Source", 2005 + 100 * i, 100, f"part{i}.h") for i in range(60))]
    return json.dumps({"traceEvents": events, "beginningOfTime": 1})


class FirstView(tables.PaneTest):
    def test_a_build_opens_on_its_report(self):
        for name in "clang-build", "cargo-build":
            self.start(trace_path(name)).wait_state(pane="report")
            self.app.quit()

    def test_chromium_opens_on_its_longest_tasks(self):
        self.start(trace_path("chromium.json.gz")).wait_state(pane="report")
        self.app.find("Mostly Spent In")

    def test_one_kind_at_a_time(self):
        app = self.start(trace_path("miri-shaped.json"))
        self.cell("borrow_tracker")
        self.assertFalse(app.widgets("frame", within="SlTableCell"))
        app.action("win.kind", "async")
        self.cell("frame")
        self.assertFalse(app.widgets("borrow_tracker", within="SlTableCell"))

    def test_idle_never_heads_the_table(self):
        self.start(self.write("idle.json", [span("(idle)", 0, 900), span("work", 900, 10)]))
        self.expect_names(["work", "(idle)"])

    def test_hashing_is_apart_from_its_query(self):
        app = self.start(trace_path("rustc-incremental.mm_profdata.gz"))
        app.action("win.filter", "name=crate_name")
        self.cell("crate_name (hashing)")
        self.cell("crate_name")

    def test_empty_tracks_fold_away_in_one_click(self):
        app = self.start("--select", "name=early", self.write("two.json", [span("early", 0, 10), span("late", 900, 10, tid=2)]))
        app.wait_state(lambda state: state["selection"])
        app.key("f")
        before = app.wait_state(lambda state: state["viewport"][1] < 900000)
        app.click(lambda text: "Nothing in View" in (text or ""))
        app.wait_state(lambda state: len(state["view"].get("hidden", [])) == 1)
        app.key("ctrl+z")
        app.wait_state(view=before["view"])


class Comparing(tables.PaneTest):
    def test_edit_rebuild_and_see_the_saving(self):
        build = self.desktop.home / "build"
        build.mkdir()
        for name in "a", "b":
            (build / f"{name}.json").write_text(compile_of(True))
        app = self.start(build)
        for name in "a", "b":
            (build / "new").write_text(compile_of(False))
            os.replace(build / "new", build / f"{name}.json")
        app.click("Reload, and Compare With the Run That Is Loaded Now")
        app.find("Change", within="SlTableView")
        app.click("Headers")
        self.expect_names(["regex"])
        self.assertLessEqual(app.clicks, 2)

        self.expand("regex")
        self.expect_names(["regex", "a", "b"])
        app.click(self.cell("regex"), repeat=2)
        app.find(kind="SlTimeline", index=1)
        app.action("win.stop-comparing")
        app.find("Include chain")
        app.action("win.undo")
        self.expect_names(["regex"])
        app.action("win.measure", "self")
        self.expect_names(["part0.h"])

    def test_two_timelines_share_a_zoom(self):
        app = self.start(trace_path("clang-after.json.gz"))
        app.action("win.answer-chooser", trace_path("clang-before.json.gz"))
        app.action("win.compare")
        app.wait_state(pane="compare")
        app.action("win.both-timelines")
        later, earlier = app.find(kind="SlTimeline"), app.find(kind="SlTimeline", index=1)
        self.assertLess(later.y, earlier.y)
        whole = app.wait_state()["viewport"]
        app.click(earlier.at(0.6, 0.9))
        app.key("w", "w")
        app.wait_state(lambda state: state["viewport"][1] - state["viewport"][0] < whole[1] - whole[0])
        app.action("win.stop-comparing")
        harness.wait(lambda: len(app.widgets(kind="SlTimeline")) == 1, "one timeline")


if __name__ == "__main__":
    harness.main()

"""Sampled profiles in the window: the way to a source line, metrics, transforms, and the samples inside a span."""

import json
import os
import sys
from pathlib import Path

import harness
import tables

sys.path.append(str(Path(__file__).resolve().parent.parent / "cli"))
import profiles  # noqa: E402


class Profiles(tables.PaneTest):
    def write(self, name, content):
        (self.desktop.home / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.desktop.home / name

    def recording(self):
        return self.write("perf.txt", profiles.perf(self.write("work.c", profiles.SOURCE)))

    def test_the_hottest_line_is_one_click_away(self):
        app = self.start(self.recording())
        app.click("Source")
        app.find(lambda text: "work.c:3 has 83.3%" in (text or ""))

    def test_the_line_is_in_view_and_the_editor_opens_there(self):
        editor = self.write("gedit", '#!/bin/sh\necho "$@" > "$0.part" && mv "$0.part" "$0.said"\n')
        editor.chmod(0o755)
        (self.desktop.home / "data/applications").mkdir(parents=True)
        self.write("data/applications/editor.desktop", f"[Desktop Entry]\nType=Application\nName=Editor\nExec={editor} %f\n")
        self.write("data/applications/mimeapps.list", "[Default Applications]\ntext/plain=editor.desktop\n")
        recording = self.write("perf.txt", profiles.perf(self.write("work.c", profiles.SOURCE * 200)).replace(".c:3\n", ".c:1500\n"))
        app = self.start(recording, env={"XDG_DATA_HOME": str(self.desktop.home / "data")})
        app.click("Source")
        app.find(lambda text: "work.c:1500 has" in (text or ""))

        def edit():
            editor.with_suffix(".said").unlink(missing_ok=True)
            app.click("Open in Editor")
            harness.wait(editor.with_suffix(".said").exists, "the editor")
            return editor.with_suffix(".said").read_text()

        self.assertEqual(edit(), f"+1500 {self.desktop.home}/work.c\n")
        view = app.find(kind="GtkSourceView")
        harness.wait(lambda: any(part.y > view.y + view.height / 2 and part.height > part.width for part in app.widgets(kind="GtkGizmo", within="GtkScrollbar")),
                     "the scroll")
        app.click(view.at(0.5, 0.2))
        self.assertIn(int(edit().split()[0]), range(1490, 1500))

    def expect_source(self, place):
        self.app.find(lambda text: (text or "").startswith(place), within="SlSourcePane")

    def test_source_follows_every_way_to_select_a_function(self):
        app = self.start(self.recording())
        app.click("Summary")
        app.click(self.cell("walk"))
        app.click("Source")
        self.expect_source("work.c:6 has 33.3% in what it calls")
        app.click("Flamegraph")
        app.find(lambda text: (text or "").startswith("6.00 ms"))
        flame = app.find(kind="SlFlameView")
        app.click((flame.x + 40, flame.y + 30))
        app.click("Source")
        self.expect_source("work.c:9 has")
        app.click("Call Tree")
        app.click(self.cell("main"))
        app.click("spin", within="neighbours")
        app.click("Source")
        self.expect_source("work.c:3 has 83.3% itself")
        selected = app.state()["selection"]
        app.click(app.find(kind="SlTimeline").at(0.5, 0.95))
        app.wait_state(selection=None)
        app.key("Right")
        app.wait_state(lambda state: state["selection"] not in (None, selected), pane="source")

    def test_a_function_opens_at_its_weight_in_another_file(self):
        inlined = self.write("inlined.h", profiles.SOURCE)
        text = self.recording().read_text().replace(f"{self.desktop.home}/work.c:3", f"{inlined}:3")
        app = self.start(self.write("perf.txt", text))
        app.action("win.filter", "name=spin arg.line=4")
        app.wait_state(matches=1)
        app.action("win.next-match")
        app.wait_state(lambda state: state["selection"])
        app.action("win.filter", "")
        app.click("Source")
        self.expect_source("inlined.h:3 has")

    def test_a_frame_has_weights_and_no_times(self):
        app = self.start(self.write("heap.pb", profiles.pprof()))
        app.action("win.metric", "space")
        app.click("Summary")
        app.find(lambda text: "bytes" in (text or ""), within="SlTableCell")
        app.click(self.cell("walk"))
        app.click("Details")
        self.expect_details("Weight", "1.02 kB", "1.02 kB  (33.3%)", "0 bytes  (0.0%)")
        self.assertEqual({"Start", "Duration", "Thread"} & set(app.texts("SlDetailsPane")), set())

    def test_compared_counts_are_exact(self):
        app = self.start(self.write("after.folded", "big 600000\nsmall 21\n"))
        app.action("win.answer-chooser", self.write("before.folded", "big 500000\nsmall 20\n"))
        app.action("win.compare")
        self.expect_names(["big", "small"])
        self.assertEqual([text for text in self.rows()[1] if text], ["small", "20 samples", "21 samples", "+1 sample", "+5.0%"])

    def test_a_recording_is_on_screen_before_perf_has_its_lines(self):
        plain = self.write("plain.txt", "".join(line for line in profiles.perf().splitlines(True) if "work.c" not in line))
        self.write("perf", f'#!/bin/sh\ncase "$*" in *srcline*) until [ -e "$0.go" ]; do sleep 0.05; done; cat "{self.recording()}";; *) cat "{plain}";; esac\n').chmod(0o755)
        app = self.app = harness.App(self.desktop, self.write("perf.data", b"PERFILE2" + bytes(200_000)), env={"PATH": f"{self.desktop.home}:{os.environ['PATH']}"})
        self.addCleanup(app.quit)
        self.addCleanup(self.write, "perf.go", "")
        app.click("Source")
        app.find(lambda text: "source lines" in (text or ""), within="SlSourcePane")
        self.assertLess(app.state()["viewport"][1], 7_000_000)
        self.write("perf.go", "")
        self.expect_source("work.c:3 has")

    def test_a_missing_file_still_has_its_figures(self):
        app = self.start(self.write("perf.txt", profiles.perf("/elsewhere/gone.c")))
        app.click("Source")
        app.find(lambda text: "/elsewhere/gone.c cannot be read" in (text or "") and text.endswith("Line 3: 83.3% · Line 4: 16.7%"))

    def test_the_call_tree_follows_a_transform(self):
        app = self.start(self.recording())
        app.click("Call Tree")
        self.expect_names(["main", "spin", "walk"])
        app.action("win.transform", "merge:spin")
        self.expect_names(["main", "walk"])

    def test_deep_names_can_be_read_in_a_narrow_window(self):
        self.desktop.write_settings("window-size=(740, 800)")
        self.addCleanup(self.desktop.write_settings, "window-size=(1280, 800)")
        app = self.start(self.write("deep.folded", ";".join(f"level{i}" for i in range(20)) + " 1\n"))
        app.click("Call Tree")
        self.assertGreater(self.cell("level19").width, 70)
        self.assertEqual(self.rows()[0], ["level0", "1 sample", "0 samples"])

    def test_notes_follow_the_metric(self):
        faults = profiles.perf().replace("cpu-clock", "page-faults")
        app = self.start(self.write("perf.txt", faults + profiles.perf() + profiles.perf().replace("7/7", "7/8")))
        app.find("Trace Facts")
        app.action("win.metric", "page-faults")
        app.find("1 Note")
        app.action("win.metric", "cpu-clock")
        app.find("Trace Facts")

    def test_another_metric(self):
        app = self.start(self.write("heap.pb", profiles.pprof()))
        app.wait_state(pane="flamegraph")
        app.action("win.metric", "space")
        app.click("Summary")
        app.find(lambda text: text == "3,072 bytes")

    def test_a_span_lists_the_samples_inside(self):
        trace = self.write("spans.json", json.dumps([{"ph": "X", "name": "phase", "pid": 7, "tid": 7, "ts": 100_003_500, "dur": 2500}]))
        app = self.start(trace, self.recording())
        app.action("win.filter", "name=phase")
        app.wait_state(matches=1)
        app.action("win.next-match")
        app.action("win.filter", "")
        app.wait_state(lambda state: state["selection"] and not state["view"].get("filter"))
        app.action("win.show-samples")
        app.click("Call Tree")
        self.expect_names(["main", "walk", "walk", "spin"])


if __name__ == "__main__":
    harness.main()

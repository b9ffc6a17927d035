"""The timeline in the real window: pointer, keys, menus, and what they do to the view."""

import json

import harness

# The scene's geometry, from timeline/draw/scene.h and timeline/layout/arrangement.h.
PLOT_LEFT, PLOT_RIGHT, TRACKS_TOP, LINE, STRIP = 214, 16, 60, 25, 19
MAIN, WORKER = TRACKS_TOP + LINE, TRACKS_TOP + 2 * LINE + STRIP
COUNTER = WORKER + LINE

EVENTS = [
    {"ph": "M", "name": "process_name", "args": {"name": "app"}},
    {"ph": "M", "name": "thread_name", "args": {"name": "main"}},
    {"ph": "M", "name": "thread_name", "tid": 2, "args": {"name": "worker"}},
    {"ph": "X", "name": "run", "ts": 0, "dur": 1000},
    {"ph": "X", "name": "parse", "ts": 100, "dur": 200, "args": {"detail": "<b>a.c</b>"}},
    {"ph": "X", "name": "emit", "ts": 500, "dur": 100},
    {"ph": "X", "name": "job", "tid": 2, "ts": 700, "dur": 200},
    {"ph": "s", "name": "post", "id": 1, "ts": 550},
    {"ph": "f", "name": "post", "id": 1, "tid": 2, "ts": 710, "bp": "e"},
    {"ph": "C", "name": "heap", "ts": 0, "args": {"value": 10}},
    {"ph": "C", "name": "heap", "ts": 500, "args": {"value": 4321}},
]


class Timeline(harness.WindowTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.trace = cls.desktop.home / "trace.json"
        cls.trace.write_text(json.dumps([{"pid": 1, "tid": 1, **event} for event in EVENTS]))
        cls.app = harness.App(cls.desktop, cls.trace)
        cls.addClassCleanup(cls.app.quit)
        cls.app.wait_state(page="trace")
        cls.canvas = cls.app.find(kind="SlCanvas")

    def at(self, microseconds, track_top, row=0):
        """The point of a time on a track's row, while the whole trace is in view."""
        width = self.canvas.width - PLOT_LEFT - PLOT_RIGHT
        return (round(self.canvas.x + PLOT_LEFT + width * microseconds / 1000),
                round(self.canvas.y + track_top + 12 + row * STRIP))

    def header(self, track_top, x=100):
        return round(self.canvas.x + x), round(self.canvas.y + track_top + 12)

    def selects(self, name):
        self.app.wait_state(lambda state: state["selection"] and state["selection"]["name"] == name)

    def view_has(self, field, ids):
        self.app.wait_state(lambda state: state["view"].get(field, []) == ids)

    def viewport(self, condition):
        return self.app.wait_state(lambda state: condition(*state["viewport"]))["viewport"]

    def test_tooltips(self):
        self.app.move(*self.at(200, MAIN, 1))
        self.app.find("<b>a.c</b>", within="tip")
        self.app.move(*self.at(800, COUNTER))
        self.app.find("4,321", within="tip")

    def test_arrows_and_flows(self):
        self.app.click(self.at(50, MAIN))
        self.selects("run")
        for key, name in ("Down", "parse"), ("Right", "emit"), ("bracketright", "job"), ("bracketleft", "emit"), \
                ("Up", "run"):
            self.app.key(key)
            self.selects(name)

    def test_zoom_to_a_span_and_back(self):
        self.app.click(self.at(550, MAIN, 1), repeat=2)
        self.viewport(lambda start, end: 480_000 < start < 500_000 and 600_000 < end < 620_000)
        self.app.key("d")
        self.viewport(lambda start, end: start > 500_000)
        self.app.key("alt+Left", "alt+Left")
        self.viewport(lambda start, end: (start, end) == (0, 1_000_000))

    def test_wheel_zooms_at_the_pointer_down_to_nanoseconds(self):
        self.app.move(*self.at(250, MAIN))
        self.app.xdotool("keydown", "ctrl", "click", "--repeat", 40, "--delay", 1, 4, "keyup", "ctrl")
        start, _ = self.viewport(lambda start, end: end - start <= 5)
        self.assertAlmostEqual(start, 250_000, delta=1000)

    def test_held_key_keeps_zooming(self):
        self.app.click(self.at(400, WORKER))
        self.app.xdotool("keydown", "w")
        self.addCleanup(self.app.xdotool, "keyup", "w")
        self.viewport(lambda start, end: end - start < 200_000)

    def test_range_is_on_the_tracks_crossed(self):
        self.app.drag(self.at(200, MAIN), self.at(400, MAIN, 1))
        state = self.app.wait_state(lambda state: state["range"] and state["range"][1] > 390_000, tracks=1)
        self.assertAlmostEqual(state["range"][0], 200_000, delta=2000)
        self.app.drag(self.at(600, WORKER), self.at(300, MAIN))
        self.app.wait_state(tracks=2)
        self.app.key("m")
        self.app.wait_state(marks=1)
        self.app.key("m", "Escape")
        self.app.wait_state(marks=0, range=None)

    def test_overview(self):
        self.app.drag(self.at(200, 0), self.at(400, 0))
        self.viewport(lambda start, end: abs(start - 200_000) < 2000 and abs(end - 400_000) < 2000)
        self.app.drag(self.at(300, 0), self.at(800, 0))
        self.viewport(lambda start, end: abs(start - 700_000) < 3000 and abs(end - 900_000) < 3000)

    def test_collapse_pin_and_hide(self):
        self.app.click(self.header(MAIN))
        self.view_has("collapsed", ["process:app/thread:main"])
        self.app.click(self.header(MAIN + LINE, x=194))
        self.view_has("pinned", ["process:app/thread:worker"])
        self.app.click(self.at(800, TRACKS_TOP))
        self.selects("job")
        self.app.click(self.header(TRACKS_TOP), button=3)
        self.app.click("Hide")
        self.view_has("hidden", ["process:app/thread:worker"])
        self.app.click("Show Hidden Tracks")
        self.view_has("hidden", [])

    def test_reorder(self):
        self.app.drag(self.header(WORKER), self.header(MAIN))
        self.view_has("order", ["process:app/thread:worker", "process:app/thread:main"])

    def test_find_a_track(self):
        self.app.key("ctrl+t")
        self.addCleanup(self.app.key, "ctrl+t", "Escape")
        self.app.type("work")
        self.app.click(self.at(800, MAIN))
        self.selects("job")
        self.app.key("ctrl+t")
        self.app.type("nothing")
        self.app.find("No track has that name")

    def test_span_menu(self):
        self.app.click(self.at(550, MAIN, 1), button=3)
        self.app.click("Show Only “emit”")
        self.app.wait_state(matches=1)


class PinnedAboveScrolled(harness.WindowTest):
    def test_a_drag_takes_only_tracks_in_sight(self):
        # The first view scrolls to the busiest thread, so the one before it ends just where the pinned one does.
        events = [{"ph": "X", "name": "job", "pid": 1, "tid": tid, "ts": 0, "dur": 1000} for tid in range(1, 81)]
        events += [{"ph": "M", "name": "thread_name", "pid": 1, "tid": 1, "args": {"name": "main"}},
                   {"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "app"}},
                   {"ph": "X", "name": "busiest", "pid": 1, "tid": 40, "ts": 0, "dur": 500}]
        trace, view = self.desktop.home / "threads.json", self.desktop.home / "view.json"
        trace.write_text(json.dumps(events))
        view.write_text(json.dumps({"version": 1, "pinned": ["process:app/thread:main"]}))
        app = self.start("--view", view, trace)
        canvas = app.find(kind="SlCanvas")
        pinned, first = canvas.y + TRACKS_TOP + 12, canvas.y + TRACKS_TOP + LINE + 12

        app.click((400, first + STRIP))
        app.wait_state(lambda state: state["selection"] and state["selection"]["name"] == "busiest")
        for start, end, tracks in (pinned, first, 2), (first, pinned, 2), (pinned, first + LINE + STRIP, 3):
            app.key("Escape", "Escape")
            app.wait_state(range=None)
            app.drag((400, start), (600, end))
            self.assertEqual(app.wait_state(lambda state: state["range"])["tracks"], tracks)


class NestedTracks(harness.WindowTest):
    def test_a_track_folds_with_its_children(self):
        app = self.start(harness.trace_path("../cases/track-tree.json"))
        canvas = app.find(kind="SlCanvas")

        def click_line(line, x):
            app.click((round(canvas.x + x), round(canvas.y + TRACKS_TOP + line * LINE + 12)))

        middle = (PLOT_LEFT + canvas.width - PLOT_RIGHT) / 2
        click_line(2, middle)
        app.wait_state(lambda state: state["selection"] and state["selection"]["name"] == "r")
        app.find("net > upload > retries")
        click_line(1, 100)
        app.wait_state(lambda state: state["view"].get("collapsed") == ["track:net/track:upload"])
        click_line(4, middle)
        app.wait_state(lambda state: state["selection"] and state["selection"]["name"] == "d")


if __name__ == "__main__":
    harness.main()

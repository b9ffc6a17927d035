"""Actions that come faster than the window can animate or finish them."""

import ast
import json
import os

import harness

TIMES = 6
COPIED = "Copied the “summary” command"

# As GVariant text. An action that is not named here gets the one for its parameter's type.
PARAMETERS = {
    "": "", "s": "'name'", "(ss)": "('name', 'parse')", "u": "uint32 1", "t": "uint64 0", "(st)": "('gaps', uint64 99)",
    "app.style": "'dark'", "win.pane": "'spans'", "win.export-timeline": "'svg'", "details.narrow": "'name=parse'",
}
# Freed memory is overwritten, so that a late callback fails without a sanitizer too.
POISON = {"G_SLICE": "always-malloc", "MALLOC_PERTURB_": "165"}

EVENTS = [
    {"ph": "X", "name": "run", "ts": 0, "dur": 1000},
    {"ph": "X", "name": "parse", "ts": 100, "dur": 200},
    {"ph": "X", "name": "parse", "ts": 500, "dur": 100},
    {"ph": "X", "name": "parse", "tid": 2, "ts": 700, "dur": 200},
    {"ph": "C", "name": "heap", "ts": 0, "args": {"value": 10}},
]


class Repeats(harness.WindowTest):
    animations = True

    def setUp(self):
        self.path = self.desktop.home / "run.json"
        self.path.write_text(json.dumps([{"pid": 1, "tid": 1, **event} for event in EVENTS]))
        self.start(self.path, env=POISON)

    def call(self, method, *arguments):
        return self.app.call("/probe", "io.github.spanlane.Actions." + method, *map(json.dumps, arguments))

    def actions(self):
        """The parameter of each action of the program, the window and the widgets on show."""
        types = dict(line.split(":") for line in ast.literal_eval(self.call("List"))[0].splitlines())
        return {name: PARAMETERS.get(name, PARAMETERS[kind]) for name, kind in types.items() if name != "app.quit"}

    def enable_actions(self, pane):
        """Most actions need a match, a selection or a run to compare with."""
        self.app.action("win.reset-view")
        self.app.action("win.filter", "name=parse")
        if pane == "compare":
            self.app.action("win.answer-chooser", self.path)
            self.app.action("win.compare")
        self.app.wait_state(matches=3)
        self.app.action("win.next-match")
        self.app.action("win.pane", pane)
        self.app.wait_state(pane=pane)

    def close_other_windows(self):
        self.call("CloseOtherWindows")
        harness.wait(lambda: len(self.app.look()["windows"]) == 1, "the other windows to close")

    def repeat_each(self, pane, actions):
        for name, parameter in sorted(actions.items()):
            print(pane, name, flush=True)
            self.enable_actions(pane)
            chosen = self.desktop.home / "chosen.json"
            chosen.write_text(self.path.read_text())
            self.call("Repeat", name, parameter, TIMES, str(chosen))
            windows = self.app.look()["windows"]
            self.assertLessEqual(len([window for window in windows if "id" not in window]), 1, name)
            if len(windows) > 1:
                self.close_other_windows()

    def test_every_action(self):
        self.enable_actions("compare")
        shared = {name: parameter for name, parameter in self.actions().items()
                  if name.startswith(("app.", "win.", "timeline."))}
        self.assertLessEqual({"app.about", "win.copy-command", "timeline.pin"}, shared.keys())
        panes = [text.lower().replace(" ", "") for text in self.app.texts(within="pane-tabs")]
        self.assertLessEqual({"details", "flamegraph", "counters", "compare"}, set(panes))
        for pane in panes:
            self.enable_actions(pane)
            own = {name: parameter for name, parameter in self.actions().items() if name not in shared}
            self.assertIn("pane.copy", own)
            self.repeat_each(pane, own)
        self.repeat_each("summary", shared)

    def test_one_file_chooser_at_a_time(self):
        # GTK's own chooser leaks in its list of places.
        self.app.quit()
        self.start(self.path, env={**POISON, "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"})
        for action in "win.open", "win.export":
            self.call("Repeat", action, "", TIMES, "")
            self.app.find(kind="GtkFileChooserDialog")
            self.assertEqual(len(self.app.widgets(kind="GtkFileChooserDialog")), 1)
            self.close_other_windows()

    def test_the_newest_toast_is_the_only_one(self):
        self.call("Repeat", "win.copy-command", "", 100, "")
        self.assertEqual(self.app.texts(within="toast"), [COPIED])
        self.app.action("win.copy-timeline")
        harness.wait(lambda: self.app.texts(within="toast") == ["Copied the timeline"], "the next toast")
        harness.wait(lambda: not self.app.texts(within="toast"), "the toast to go")

    def test_toasts_dismissed_as_they_come(self):
        self.app.click("Summary")
        for delay in 0, 20, 100:
            self.app.xdotool("key", "--delay", delay, *["ctrl+shift+c", "Escape"] * 10)
        self.app.key("ctrl+shift+c")
        self.app.find(COPIED)
        self.app.key("Escape")
        harness.wait(lambda: not self.app.widgets(kind="SlToast"), "the toast to go")

    def test_a_toast_under_the_pointer_goes_by_its_button(self):
        self.app.action("win.copy-command")
        self.app.click("Dismiss", within="toast")
        harness.wait(lambda: not self.app.widgets(kind="SlToast"), "the toast to go")


if __name__ == "__main__":
    harness.main()

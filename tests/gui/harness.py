"""Runs the real window on a private X server and session bus, and drives it with real input.

    class Example(harness.WindowTest):
        trace = "miri-shaped.json"          # one program serves the class; each test starts from a reset view

        def test_gaps(self):
            self.app.click("Gaps")          # by label or tooltip
            self.app.wait_state(pane="gaps")

Everything waits on a condition. What is on screen comes from probe.c, and the state from the action "describe".
"""

import base64
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

SPANLANE = os.environ["SPANLANE"]
SPANLANE_CLI = os.environ["SPANLANE_CLI"]
DATA = Path(os.environ["SPANLANE_TEST_DATA"])
APP_PATH = "/io/github/spanlane/Spanlane"
PATIENCE = float(os.environ.get("SPANLANE_TEST_PATIENCE", 60))

# No service is ever started on this bus, so no portal or daemon of the machine takes part.
BUS_CONFIG = """<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""
GTK_SETTINGS = "[Settings]\ngtk-enable-animations={}\ngtk-cursor-blink=false\ngtk-font-name=Cantarell 11\n"
# With no compositor, GTK draws a frame inside the window.
GTK_CSS = "window.solid-csd { padding: 0; border: none; box-shadow: none; }"


def trace_path(name):
    """A file of tests/data/traces or tests/data/cases by name, or any other by its path."""
    return next((path for path in (DATA / "traces" / name, DATA / "cases" / name) if path.exists()), Path(name))


def wait(condition, what="a condition"):
    """Polls until `condition` gives something true, and returns that. `what` may be a function."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what() if callable(what) else what}")
        time.sleep(0.02)
    return result


def stop(process):
    process.terminate()
    process.communicate()


class Desktop:
    """An X server, a session bus and a home folder."""

    def __init__(self, size=(1280, 800), scale=1, animations=False):
        self.home = Path(tempfile.mkdtemp(prefix="spanlane-gui-"))
        self.helpers = []
        gtk_config = self.home / ".config" / "gtk-4.0"
        gtk_config.mkdir(parents=True)
        (gtk_config / "settings.ini").write_text(GTK_SETTINGS.format(int(animations)))
        (gtk_config / "gtk.css").write_text(GTK_CSS)
        (self.home / "bus.conf").write_text(BUS_CONFIG)
        self.settings_file = self.home / ".config" / "glib-2.0" / "settings" / "keyfile"
        self.write_settings(f"window-size={size}")

        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "WAYLAND_"))}
        self.env.update(
            HOME=str(self.home), XDG_RUNTIME_DIR=str(self.home), LC_ALL="C.UTF-8", G_DEBUG="fatal-warnings",
            GDK_BACKEND="x11", GDK_SCALE=str(scale), GSK_RENDERER="cairo", GSETTINGS_BACKEND="keyfile",
            GTK_A11Y="none", GIO_USE_VFS="local", ADW_DISABLE_PORTAL="1",
            XDG_DATA_DIRS=os.environ.get("XDG_DATA_DIRS", "/usr/local/share:/usr/share"),
        )
        screen = f"{size[0] * scale}x{size[1] * scale}x24"
        self.env["DISPLAY"] = ":" + self.serve("Xvfb", "-displayfd", "1", "-screen", "0", screen, "-noreset",
                                               "-nolisten", "tcp", "-extension", "GLX")
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self.serve("dbus-daemon", "--print-address", "--config-file",
                                                          self.home / "bus.conf")

    def write_settings(self, *lines):
        self.settings_file.parent.mkdir(parents=True, exist_ok=True)
        self.settings_file.write_text("\n".join([f"[{APP_PATH[1:]}]", *lines, ""]))

    def spawn(self, *command):
        """Starts a program that lasts as long as the desktop."""
        self.helpers.append(subprocess.Popen(command, env=self.env, text=True, stdout=subprocess.PIPE,
                                             stderr=subprocess.DEVNULL))
        return self.helpers[-1]

    def serve(self, *command):
        return self.spawn(*command).stdout.readline().strip()

    def run(self, *command, check=True):
        return subprocess.run([str(word) for word in command], env=self.env, text=True, capture_output=True,
                              check=check, timeout=PATIENCE)

    def cli(self, *arguments):
        """The rows that spanlane-cli gives, with this desktop's saved views."""
        return json.loads(self.run(SPANLANE_CLI, *arguments, "--format", "json").stdout)

    def close(self):
        for helper in reversed(self.helpers):
            stop(helper)
        shutil.rmtree(self.home, ignore_errors=True)


class Widget:
    """A mapped widget: type, text, tooltip, classes, sensitive, focused, and x, y, width, height on the screen."""

    def __init__(self, fields, parent):
        self.__dict__.update(fields)
        self.classes = self.classes.split()
        self.parent = parent

    @property
    def bounds(self):
        return self.x, self.y, self.width, self.height

    def at(self, across=0.5, down=0.5):
        """The point at these shares of its width and height."""
        return round(self.x + self.width * across), round(self.y + self.height * down)

    def ancestor(self, kind):
        """The nearest widget above it with this type or style class."""
        widget = self.parent
        while widget and not widget.is_a(kind):
            widget = widget.parent
        return widget

    def is_a(self, kind):
        return kind == self.type or kind in self.classes

    def __repr__(self):
        return f"<{self.type} {self.text or self.tooltip!r} {self.bounds}>"


def widget_tree(rows):
    widgets, path = [], []
    for row in rows:
        del path[row["depth"]:]
        path.append(Widget(row, path[-1] if path else None))
        widgets.append(path[-1])
    return widgets


class App:
    """One running spanlane. With several windows, `state` and `action` are about the newest.

    It remembers nothing of earlier ones, unless `env` has XDG_STATE_HOME."""

    def __init__(self, desktop, *arguments, stdin=subprocess.DEVNULL, env=None):
        self.desktop = desktop
        self.clicks = 0
        self.window_id = None
        self.process = subprocess.Popen([SPANLANE, *map(str, arguments)], stdin=stdin, env={
            **desktop.env, "GIO_EXTRA_MODULES": os.environ["SPANLANE_PROBE_DIR"],
            "XDG_STATE_HOME": tempfile.mkdtemp(dir=desktop.home), **(env or {})})
        self.bus_name = f"io.github.spanlane.Probe.p{self.process.pid}"
        wait(lambda: self.call("/probe", "org.freedesktop.DBus.Peer.Ping", check=False), "the program to start")
        wait(self.states, "a window")
        self.move(640, 2)

    def call(self, path, method, *arguments, check=True):
        assert self.process.poll() is None, f"spanlane ended with status {self.process.returncode}"
        return self.desktop.run("gdbus", "call", "--session", "--timeout", int(PATIENCE), "-d", self.bus_name,
                                "-o", path, "-m", method, *arguments, check=check).stdout

    def look(self):
        seen = json.loads(base64.b64decode(self.call("/probe", "io.github.spanlane.Probe.Look").split("'")[1]))
        self.window_id = max((window["id"] for window in seen["windows"] if "id" in window), default=None)
        return seen

    def states(self):
        windows = sorted((window for window in self.look()["windows"] if "id" in window), key=lambda w: w["id"])
        return [json.loads(window["state"]) for window in windows]

    def state(self):
        """page, busy and title; with a trace also pane, layout, view, duration, matches, tracks, marks, range, viewport
        and selection."""
        return self.states()[-1]

    def wait_state(self, condition=lambda state: True, **fields):
        """Waits until no work is running, the fields have these values and the condition holds. Gives the state."""
        def check():
            state = self.state()
            matches = all(state.get(name) == value for name, value in {"busy": False, **fields}.items())
            return state if matches and condition(state) else None
        return wait(check, lambda: f"{fields or 'a state'} in {self.state()}")

    def widgets(self, text=None, kind=None, within=None):
        """By text or tooltip (a string, or a function of one), by type or style class, and by those of an ancestor."""
        test = text if callable(text) else lambda found: text is None or found == text
        return [widget for window in self.look()["windows"] for widget in widget_tree(window["widgets"])
                if widget.width > 0 and (test(widget.text) or (widget.tooltip and test(widget.tooltip)))
                and (kind is None or widget.is_a(kind)) and (within is None or widget.ancestor(within))]

    def texts(self, within=None):
        return [widget.text for widget in self.widgets(within=within) if widget.text]

    def find(self, text=None, kind=None, within=None, index=0):
        """Waits until such a widget shows and stays where it is."""
        last = None

        def check():
            nonlocal last
            found = self.widgets(text, kind, within)[index:]
            before, last = last, found[0].bounds if found else None
            return found[0] if found and before == last else None
        return wait(check, lambda: f"{text or kind!r} among {self.texts(within)}")

    def clipboard(self):
        return self.look()["clipboard"]

    def action(self, name, *strings):
        """Activates "win.NAME" or "app.NAME", with no parameter, a string, or a tuple of strings."""
        group, name = name.split(".", 1)
        quoted = ", ".join(json.dumps(str(text), ensure_ascii=False) for text in strings)
        parameter = f"[<({quoted})>]" if len(strings) > 1 else f"[<{quoted}>]" if strings else "[]"
        path = APP_PATH if group == "app" else f"{APP_PATH}/window/{self.window_id}"
        self.call(path, "org.gtk.Actions.Activate", name, parameter, "{}")

    def xdotool(self, *words):
        self.desktop.run("xdotool", *words)

    def point(self, target, **where):
        if isinstance(target, tuple):
            return target
        return (target if isinstance(target, Widget) else self.find(target, **where)).at()

    def move(self, x, y):
        self.xdotool("mousemove", x, y)

    def click(self, target, button=1, repeat=1, **where):
        """`target` is a point, a Widget, or what find() takes."""
        self.clicks += 1
        self.xdotool("mousemove", *self.point(target, **where), "click", "--repeat", repeat, "--delay", 1, button)

    def drag(self, start, end, button=1):
        self.xdotool("mousemove", *start, "mousedown", button)
        for point in ((start[0] + end[0]) // 2, (start[1] + end[1]) // 2), end:
            self.move(*point)
            self.look()
        self.xdotool("mouseup", button)

    def key(self, *keys):
        self.xdotool("key", *keys)

    def type(self, text):
        self.xdotool("type", "--delay", 1, "--", text)

    def save(self, name, trigger):
        """Answers the file chooser that calling `trigger` opens, and gives the file once it is written."""
        path = self.desktop.home / name
        path.unlink(missing_ok=True)
        self.action("win.answer-chooser", path)
        trigger()
        wait(path.exists, f"{name} to be written")
        return path

    def screenshot(self, path):
        """Needs ImageMagick."""
        self.wait_state()
        self.look()
        self.desktop.run("import", "-window", "root", path)

    def quit(self):
        """Fails unless the program ends cleanly, which under the sanitizers means with no leak."""
        try:
            if self.process.poll() is None:
                self.call(APP_PATH, "org.gtk.Actions.Activate", "quit", "[]", "{}", check=False)
            assert self.process.wait(PATIENCE) == 0, f"spanlane ended with status {self.process.returncode}"
        finally:
            self.process.kill()
            self.process.wait()


class WindowTest(unittest.TestCase):
    """With `trace`, `self.app` has it open. Otherwise each test calls start()."""

    trace = None
    animations = False

    @classmethod
    def setUpClass(cls):
        cls.desktop = Desktop(animations=cls.animations)
        cls.addClassCleanup(cls.desktop.close)
        if cls.trace:
            cls.app = App(cls.desktop, trace_path(cls.trace))
            cls.addClassCleanup(cls.app.quit)
            cls.app.wait_state(page="trace")

    def setUp(self):
        if self.trace:
            self.app.move(640, 2)
            self.app.action("win.reset-view")
            self.app.action("win.pane", "summary")
            self.app.key("Escape", "Escape", "0")
            self.app.wait_state(lambda state: state["viewport"] and state["viewport"][0] <= 0, selection=None)
            self.app.clicks = 0

    def start(self, *arguments, page="trace", **options):
        self.app = App(self.desktop, *arguments, **options)
        self.addCleanup(self.app.quit)
        self.app.wait_state(page=page)
        return self.app


def main():
    missing = [tool for tool in ("Xvfb", "xdotool", "dbus-daemon", "gdbus") if not shutil.which(tool)]
    if missing:
        print("skipped: needs", ", ".join(missing))
        sys.exit(77)
    unittest.main(verbosity=2)

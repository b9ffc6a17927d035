#!/usr/bin/env python3
"""Takes the pictures in docs/images from the real window: `meson compile -C _build screenshots`. Needs ImageMagick.

Those of real builds are taken only if SPANLANE_NINJA_BUILD and SPANLANE_CARGO_BUILD name their folders."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import harness
from harness import App


def overview(app: App) -> None:
    app.action("win.pane", "flamegraph")


def view(name: str) -> Callable[[App], None]:
    return lambda app: app.action("win.apply-view", name)


def borrow_tracker(app: App) -> None:
    app.action("win.apply-view", "miri-borrow-tracker")
    app.wait_state()
    app.move(700, 250)
    app.key("--delay", "50", *["plus"] * 12)


def report(table: str) -> Callable[[App], None]:
    def show(app: App) -> None:
        app.click("Report")
        app.click(table)
        app.click(app.find(kind="SlTableCell"), repeat=2)
    return show


def compare(app: App) -> None:
    app.action("app.style", "dark")
    app.action("win.answer-chooser", harness.trace_path("rustc-before.mm_profdata.gz"))
    app.action("win.compare")
    app.wait_state(pane="compare")


PICTURES: dict[str, tuple[str, Callable[[App], None]]] = {
    "window": ("rustc.mm_profdata", overview),
    "miri-components": ("miri-shaped.json", view("miri-components")),
    "miri-borrow-tracker": ("miri-shaped.json", borrow_tracker),
    "rustc-items": ("rustc.mm_profdata", report("Items")),
    "clang-headers": ("clang-build", report("Headers")),
    "compare": ("rustc-after.mm_profdata.gz", compare),
    "ninja-build": (os.environ.get("SPANLANE_NINJA_BUILD", ""), lambda app: None),
    "cargo-build": (os.environ.get("SPANLANE_CARGO_BUILD", ""), lambda app: app.click("Critical Path")),
}


def take(path: Path, trace: str, arrange: Callable[[App], None]) -> None:
    desktop = harness.Desktop()
    try:
        app = App(desktop, harness.trace_path(trace))
        app.wait_state(page="trace")
        arrange(app)
        app.move(640, 2)
        app.screenshot(path)
        app.quit()
        desktop.run("mogrify", "-strip", "+dither", "-colors", 256, path)
    finally:
        desktop.close()


if __name__ == "__main__":
    for name, (trace, arrange) in PICTURES.items():
        if trace:
            take(Path(sys.argv[1]) / f"{name}.png", trace, arrange)

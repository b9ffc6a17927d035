"""The exported flamegraph in a real browser, opened from a file and given real clicks and keys."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import chromium

DATA = Path(os.environ["SPANLANE_TEST_DATA"])
FULL_WIDTH = 1176

# Name, start and duration. `lex` recurses, and `emit_object_code` is too narrow for its label.
SPANS = [
    ("main", 0, 1000),
    ("parse", 0, 500),
    ("lex", 0, 200),
    ("lex", 50, 100),
    ("check", 500, 250),
    ("lex", 500, 50),
    ("emit_object_code", 550, 10),
]

FRAMES = """[...document.querySelectorAll("#frames > g")].filter((group) => group.getBoundingClientRect().width > 0)"""


class FlamegraphSvg(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.trace = cls.folder / "trace.json"
        cls.trace.write_text(json.dumps([{"ph": "X", "name": n, "ts": ts, "dur": dur} for n, ts, dur in SPANS]))
        cls.browser = chromium.Browser()
        cls.addClassCleanup(cls.browser.close)

    def open(self, trace, *options):
        self.svg = self.folder / f"{self.id()}.svg"
        subprocess.run([os.environ["SPANLANE_CLI"], "flamegraph", *options, "-o", self.svg, trace], check=True)
        self.browser.open(self.svg)

    def tearDown(self):
        self.assertEqual(self.browser.reported("Runtime.exceptionThrown"), [])
        requests = [sent["request"]["url"] for sent in self.browser.reported("Network.requestWillBeSent")]
        self.assertEqual([url for url in requests if not url.startswith("data:")], [self.svg.as_uri()])

    def visible(self):
        """The name, the share of the width in percent, the label and the fill of each frame in sight."""
        return self.browser.evaluate(f"""{FRAMES}.map((group) => ({{
            name: group.querySelector("title").textContent.split("\\n")[0],
            percent: Math.round(100 * group.querySelector("rect").getBoundingClientRect().width / {FULL_WIDTH}),
            label: group.querySelector("text")?.firstChild?.textContent.trimEnd() ?? "",
            fill: getComputedStyle(group.querySelector("rect")).fill,
        }}))""")

    def widths(self):
        return [(frame["name"], frame["percent"]) for frame in self.visible()]

    def click(self, name):
        index = [frame["name"] for frame in self.visible()].index(name)
        self.browser.click(f'{FRAMES}[{index}].querySelector("rect")')

    def share(self):
        return self.browser.evaluate('document.getElementById("share").textContent')

    def test_zoom_and_reset(self):
        self.open(self.trace)
        before = self.visible()
        self.assertEqual(before[-2]["name"], "emit_object_code")
        self.assertEqual(before[-2]["label"], "")
        self.click("check")
        self.assertEqual(
            self.widths(), [("all", 100), ("main", 100), ("check", 100), ("lex", 20), ("emit_object_code", 4)]
        )
        self.assertEqual(self.visible()[-1]["label"], "emit_…")
        self.browser.click('document.getElementById("reset")')
        self.assertEqual(self.visible(), before)

    def test_backing_out(self):
        self.open(self.trace)
        before = self.widths()
        self.click("lex")
        self.assertEqual(self.widths()[-2:], [("lex", 100), ("lex", 50)])
        self.click("lex")
        self.assertEqual(self.widths()[-3:], [("parse", 100), ("lex", 40), ("lex", 20)])
        self.browser.press("Escape")
        self.assertEqual(self.widths(), before)

    def test_search_counts_recursion_once(self):
        self.open(self.trace)
        before = self.visible()
        self.browser.click('document.getElementById("search")')
        self.browser.press(*"LEX")
        self.assertEqual(self.share(), "25.0% of the total")
        changed = [frame["name"] for frame, was in zip(self.visible(), before) if frame["fill"] != was["fill"]]
        self.assertEqual(changed, ["lex"] * 3)
        self.browser.press("Escape")
        self.assertEqual((self.share(), self.visible()), ("", before))

    def test_search_inverted_from_the_keyboard(self):
        self.open(self.trace, "--inverted")
        self.browser.press("/", *"parse")
        self.assertEqual(self.share(), "50.0% of the total")

    def test_each_side_of_a_focus_zooms_alone(self):
        self.open(self.trace, "--focus", "lex")
        self.click("check")
        self.assertEqual(self.widths(), [("lex", 100), ("lex", 40), ("check", 100), ("main", 100)])

    def test_text_from_the_trace_stays_text(self):
        self.open(DATA / "cases/markup-in-names.json")
        script = "<script>alert(1)</script>"
        self.click(script)
        self.assertEqual(self.visible()[-1]["label"], script)
        self.browser.press("Escape", "/", *"<b>")
        self.assertEqual(self.share(), "11.1% of the total")
        self.assertEqual(self.browser.evaluate('document.querySelectorAll("script, b, parsererror").length'), 1)


if __name__ == "__main__":
    if not chromium.find():
        print("Skipped: Chromium is not installed")
        sys.exit(77)
    unittest.main()

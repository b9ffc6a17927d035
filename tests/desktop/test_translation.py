"""Both programs speak German to a German user, and the files they write for other programs do not change."""

import os
import re
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from support import SOURCE, TRACES, require, run

sys.path.append(str(SOURCE / "tests/gui"))
import harness

CLI = os.environ["SPANLANE_CLI"]


class GermanTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        locales = tempfile.mkdtemp()
        cls.addClassCleanup(shutil.rmtree, locales)
        run("localedef", "-i", "de_DE", "-f", "UTF-8", f"{locales}/de_DE.UTF-8")
        cls.german = {"LOCPATH": locales, "LC_ALL": "de_DE.UTF-8", "LANGUAGE": "de"}

    def test_translations_are_well_formed(self):
        for language in (SOURCE / "po/LINGUAS").read_text().split():
            run("msgfmt", "--check", "--output", os.devnull, SOURCE / f"po/{language}.po")

    def test_window(self):
        desktop = harness.Desktop()
        self.addCleanup(desktop.close)
        app = harness.App(desktop, env=self.german)
        self.addCleanup(app.quit)
        app.action("win.answer-chooser", TRACES / "clang19.json")
        app.click("Datei öffnen …")
        app.wait_state(page="trace")
        app.click("Lücken")
        app.wait_state(pane="gaps")

    def test_commands(self):
        self.assertIn("Befehle:", run(CLI, "--help", env=self.german))
        self.assertIn("Eigenzeit", run(CLI, "summary", TRACES / "clang19.json", env=self.german))

    def test_desktop_file(self):
        entry = Path(os.environ["SPANLANE_DESKTOP_FILE"]).read_text(encoding="utf-8")
        self.assertIn("GenericName[de]=Trace-Betrachter\n", entry)

    def test_output_for_programs_is_the_same(self):
        for command in (
            "summary --format json",
            "summary --format csv --filter dur>1.5us",
            "report --format json",
            "flamegraph --format folded",
            "convert",
        ):
            for trace in "clang19.json", "tracing-chrome.json":
                with self.subTest(command=command, trace=trace):
                    words = CLI, *command.split(), TRACES / trace
                    self.assertEqual(run(*words, env=self.german), run(*words))

    def test_svg_has_no_decimal_commas(self):
        svg = run(CLI, "flamegraph", TRACES / "clang19.json", env=self.german)
        lengths = re.findall(r' (?:x|y|width|height)="([^"]*)"', svg)
        self.assertTrue(lengths)
        self.assertEqual([length for length in lengths if "," in length], [])


if __name__ == "__main__":
    require("localedef", "Xvfb", "xdotool", "dbus-daemon", "gdbus")
    unittest.main()

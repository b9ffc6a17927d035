"""Runs spanlane-cli for the tests, each in an empty folder with no saved views."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

CLI = os.path.abspath(os.environ["SPANLANE_CLI"])
DATA = Path(os.environ["SPANLANE_TEST_DATA"]).resolve()
MIRI = DATA / "traces/miri-shaped.json"
CLANG = DATA / "traces/clang19.json"


class CliTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.env = {**os.environ, "XDG_DATA_HOME": str(self.folder / "share"), "XDG_STATE_HOME": str(self.folder / "state"),
                    "COLUMNS": "100"}

    def cli(self, *arguments, status=0, **options) -> subprocess.CompletedProcess:
        options = {"cwd": self.folder, "env": self.env, "stdout": subprocess.PIPE, **options}
        done = subprocess.run([CLI, *arguments], stderr=subprocess.PIPE, encoding="utf-8", timeout=120, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def result(self, *arguments, **options):
        return json.loads(self.cli(*arguments, "--format", "json", **options).stdout)

    def write_trace(self, events: list) -> Path:
        path = self.folder / "trace.json"
        path.write_text(json.dumps(events))
        return path

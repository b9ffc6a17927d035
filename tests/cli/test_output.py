"""Text from a trace stays text, and a failed or stopped command leaves the files as they were."""
import csv
import io
import os
import resource
import shutil
import subprocess
import unittest
from xml.dom import minidom

from support import CLI, DATA, MIRI, CliTest

MARKUP = DATA / "cases/markup-in-names.json"
CONTROLS = r"[\x00-\x09\x0b-\x1f\x7f-\x9f]"
WRITERS = (["spans", "--format", "json"], ["flamegraph"], ["convert"], ["timeline", "--format", "png"])


class Text(CliTest):
    def test_no_control_characters(self):
        odd = self.write_trace([{"ph": "X", "name": "\x1b[2J\x9b", "ts": 0, "dur": 1, "args": {"\x07": ["\x9b"]}}])
        for trace in (MARKUP, odd):
            for command in ("info", "spans", "summary", "gaps", "keys", "report"):
                for form in ("table", "json"):
                    done = self.cli(command, trace, "--format", form)
                    self.assertNotRegex(done.stdout + done.stderr, CONTROLS)
        self.assertNotRegex(self.cli("info", "\x1b[2J", status=1).stderr, CONTROLS)

    def test_csv_has_no_formula_and_loses_nothing(self):
        names = [row["name"] for row in self.result("spans", MARKUP)]
        self.assertTrue(any(name.startswith("=") for name in names))
        self.cli("spans", MARKUP, "-o", "spans.csv")
        text = (self.folder / "spans.csv").read_bytes().decode()
        self.assertEqual([row["name"] for row in csv.DictReader(io.StringIO(text, newline=""))],
                         ["'" + name if name.startswith(tuple("=+-@\t\r")) else name for name in names])

    def test_svg_is_well_formed(self):
        for command in ("flamegraph", "timeline"):
            minidom.parseString(self.cli(command, MARKUP, "--format", "svg").stdout)


class Files(CliTest):
    def setUp(self):
        super().setUp()
        self.old = self.folder / "old"
        self.old.write_text("old")

    def assert_untouched(self):
        self.assertEqual(os.listdir(self.folder), ["old"])
        self.assertEqual(self.old.read_text(), "old")

    def test_full_disk(self):
        def limit_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        for writer in WRITERS:
            for name in ("old", "new"):
                self.assertIn(name, self.cli(*writer, MIRI, "-o", name, status=1, preexec_fn=limit_size).stderr)
        self.assert_untouched()
        with open("/dev/full", "w") as full:
            self.assertIn("standard output", self.cli("summary", MIRI, status=1, stdout=full).stderr)

    def test_missing_folder_and_failed_input(self):
        self.cli("summary", MIRI, "-o", "none/new", status=1)
        self.cli("summary", "none.json", "-o", "old", status=1)
        self.assert_untouched()

    def test_read_only_folder(self):
        self.folder.chmod(0o500)
        self.addCleanup(self.folder.chmod, 0o700)
        if os.access(self.folder, os.W_OK):
            self.skipTest("this user may write to any folder")
        self.cli("summary", MIRI, "-o", "old", status=1)
        self.assert_untouched()

    def test_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for arguments in WRITERS:
            self.assertEqual(self.cli(*arguments, MIRI, status=1, stdout=writer).stderr, "")

    def test_kill(self):
        with subprocess.Popen([CLI, "spans", "-", "-o", "old"], stdin=subprocess.PIPE, cwd=self.folder) as process:
            # More than a pipe holds, so the command has opened its output and is reading.
            process.stdin.write(MIRI.read_bytes())
            process.stdin.flush()
            process.kill()
        self.assert_untouched()

    def test_input_is_never_overwritten(self):
        (self.folder / "build/deep").mkdir(parents=True)
        trace = shutil.copyfile(MIRI, self.folder / "build/deep/trace.json")
        (self.folder / "link").symlink_to(trace)
        (self.folder / "links").mkdir()
        (self.folder / "links/x.json").symlink_to(trace)
        for arguments in (["convert", trace, "-o", trace], ["convert", trace, "-o", "link"],
                          ["convert", "build", "-o", "link"], ["summary", "links", "-o", trace],
                          ["diff", MIRI, "build", "-o", trace],
                          ["flamegraph", MIRI, "--base", trace, "-o", trace]):
            self.assertIn("input", self.cli(*arguments, status=1).stderr)
        with open(trace) as stdin, open(trace, "a") as stdout:
            self.cli("convert", "-", "-o", trace, status=1, stdin=stdin)
            self.cli("convert", trace, status=1, stdout=stdout)
        self.assertEqual(trace.read_bytes(), MIRI.read_bytes())

    def test_result_in_an_input_folder_can_be_replaced(self):
        shutil.copyfile(MIRI, self.folder / "trace.json")
        for command, name in (("flamegraph", "flame.svg"), ("summary", "summary.json")) * 2:
            self.cli(command, ".", "-o", name)


if __name__ == "__main__":
    unittest.main()

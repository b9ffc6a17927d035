"""Which files the desktop hands to Spanlane, asked of gio in a private XDG prefix."""

import gzip
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from support import APP_ID, SOURCE, TRACES, require, run

CLI = os.environ["SPANLANE_CLI"]
PROFILE = "application/x-measureme-profile"
TRACE = "application/x-chrome-trace+json"
CPU_PROFILE = "application/x-v8-cpuprofile+json"
PERFETTO = "application/x-perfetto-trace"


def recording(name):
    content = (TRACES / name).read_bytes()
    return gzip.decompress(content) if name.endswith(".gz") else content


class MimeTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.home = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.home)
        cls.env = {"XDG_DATA_HOME": str(cls.home), "XDG_CONFIG_HOME": str(cls.home), "GIO_USE_VFS": "local"}
        for folder in "mime/packages", "applications":
            (cls.home / folder).mkdir(parents=True)
        shutil.copy(SOURCE / f"data/{APP_ID}.mime.xml", cls.home / "mime/packages")

        # gio ignores a desktop file whose program is missing. This one writes down its arguments.
        program = cls.home / "spanlane"
        program.write_text('#!/bin/sh\nprintf "%s\\n" "$@" >"$0.arguments"\n')
        program.chmod(0o755)
        entry = Path(os.environ["SPANLANE_DESKTOP_FILE"]).read_text(encoding="utf-8")
        entry = re.sub(r'(?m)^Exec=".*/spanlane"', f'Exec="{program}"', entry)
        (cls.home / f"applications/{APP_ID}.desktop").write_text(entry, encoding="utf-8")

        run("update-mime-database", cls.home / "mime", env=cls.env)
        run("update-desktop-database", cls.home / "applications", env=cls.env)

    def type_of(self, name, content):
        (self.home / name).write_bytes(content)
        return run("gio", "info", "-a", "standard::content-type", self.home / name, env=self.env).split()[-1]

    def test_profile_is_told_by_name_or_by_content(self):
        self.assertEqual(self.type_of("cut.mm_profdata", b"\0\1"), PROFILE)
        self.assertEqual(self.type_of("unnamed", recording("rustc.mm_profdata")), PROFILE)
        self.assertNotEqual(self.type_of("notes", b"MMPD is the magic of a profile\n"), PROFILE)

    def test_every_producers_json_is_a_trace(self):
        for name in sorted(path.name for path in TRACES.glob("*.json*") if path.name != "expected.json"):
            with self.subTest(name):
                self.assertEqual(self.type_of("some.json", recording(name)), TRACE)
        self.assertEqual(self.type_of("node.cpuprofile", recording("node.cpuprofile")), CPU_PROFILE)

    def test_perfetto_trace_is_told_by_name(self):
        for name in "cut.pftrace", "cut.perfetto-trace":
            self.assertEqual(self.type_of(name, b"\0\1"), PERFETTO)

    def test_pb_is_told_by_content_alone(self):
        run(CLI, "convert", TRACES / "rustc.mm_profdata", "-o", self.home / "converted.pb")
        for writer, content in (("Spanlane", (self.home / "converted.pb").read_bytes()),
                                ("Chromium", bytes.fromhex("0a5e325510030a09080610ccf3feb2d215")),
                                ("a snapshot", bytes.fromhex("0a1632100a05080310e8070a05080610f855100340005001")),
                                ("a script", bytes.fromhex("0a11e2030e08011a0a08643206736572766572"))):
            with self.subTest(writer):
                self.assertEqual(self.type_of("trace.pb", content), PERFETTO)
        for other, content in (("a graph", b"\x0a\x10\x0a\x01x\x12\x0bPlaceholder"),
                               ("pprof", bytes.fromhex("0a04080110020a0408031004")),
                               ("PureBasic", b"\n\n20 ; a comment\nDebug 1\n")):
            with self.subTest(other):
                self.assertNotEqual(self.type_of("other.pb", content), PERFETTO)

    def test_other_json_stays_json(self):
        for content in b'{"name": "package"}', b"[1, 2]", b'[{"ph": 7.2, "lake": "Erie"}]':
            with self.subTest(content):
                self.assertEqual(self.type_of("other.json", content), "application/json")
        self.assertNotIn(APP_ID, run("gio", "mime", "application/json", env=self.env))

    def test_spanlane_is_offered_for_its_types(self):
        for mime_type in PROFILE, TRACE, CPU_PROFILE, PERFETTO:
            self.assertIn(APP_ID, run("gio", "mime", mime_type, env=self.env))

    def test_gio_open_passes_the_path(self):
        trace = self.home / "café's crate.mm_profdata"
        trace.write_bytes(recording("rustc.mm_profdata"))
        # Reading gio's output to its end also waits for the program, which inherits the pipe.
        run("gio", "open", trace, env={**self.env, "DBUS_SESSION_BUS_ADDRESS": "disabled:"})
        self.assertEqual((self.home / "spanlane.arguments").read_text(encoding="utf-8"), f"{trace}\n")


if __name__ == "__main__":
    require("gio", "update-mime-database", "update-desktop-database")
    unittest.main()

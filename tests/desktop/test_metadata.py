"""The desktop file, the metainfo, the schema and the Flatpak manifest are valid and agree with the program."""

import json
import os
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support import APP_ID, SOURCE, require, run

DESKTOP_FILE = Path(os.environ["SPANLANE_DESKTOP_FILE"])
METAINFO = Path(os.environ["SPANLANE_METAINFO"])


class MetadataTest(unittest.TestCase):
    def test_desktop_file_is_valid(self):
        self.assertEqual(run("desktop-file-validate", DESKTOP_FILE), "")

    def test_metainfo_is_valid(self):
        run("appstreamcli", "validate", "--no-net", METAINFO)

    def test_schema_is_valid(self):
        run("glib-compile-schemas", "--strict", "--dry-run", SOURCE / "data")

    def test_newest_release_is_this_version(self):
        release = ElementTree.parse(METAINFO).find("releases/release")
        self.assertEqual(release.get("version"), run(os.environ["SPANLANE_CLI"], "--version").split()[-1])

    def test_all_name_the_same_mime_types(self):
        defined = [node.get("type") for node in ElementTree.parse(SOURCE / f"data/{APP_ID}.mime.xml").getroot()]
        self.assertEqual([node.text for node in ElementTree.parse(METAINFO).iter("mediatype")], defined)
        self.assertIn(f"MimeType={';'.join(defined)};\n", DESKTOP_FILE.read_text(encoding="utf-8"))

    def test_flatpak_asks_only_for_a_display(self):
        manifest = json.loads((SOURCE / f"flatpak/{APP_ID}.json").read_text(encoding="utf-8"))
        self.assertEqual(manifest["id"], APP_ID)
        display = {"--socket=wayland", "--socket=fallback-x11", "--share=ipc", "--device=dri"}
        self.assertLessEqual(set(manifest["finish-args"]), display)


if __name__ == "__main__":
    require("desktop-file-validate", "appstreamcli", "glib-compile-schemas")
    unittest.main()

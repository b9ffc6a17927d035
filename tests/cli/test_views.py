"""`--view` and `views`."""
import json
import shutil
import unittest
from pathlib import Path

from support import CLANG, DATA, MIRI, CliTest

VERSION_1 = Path(__file__).resolve().with_name("view-version-1.json")
VERSION_2 = VERSION_1.with_name("view-version-2.json")
VERSION_3 = VERSION_1.with_name("view-version-3.json")
AS_OPTIONS = ["--filter", "kind=thread depth=0", "--from", "100us", "--to", "2ms", "--by", "cat,detail"]


class Views(CliTest):
    def test_version_1_is_its_options(self):
        rows = self.result("summary", "--view", VERSION_1, MIRI)
        self.assertTrue(rows)
        self.assertEqual(rows, self.result("summary", *AS_OPTIONS, MIRI))
        self.assertEqual(self.cli("flamegraph", "--view", VERSION_1, MIRI).stdout,
                         self.cli("flamegraph", *AS_OPTIONS, "--inverted", "--weight", "count", MIRI).stdout)

    def test_version_2_is_imported_and_exported_whole(self):
        self.cli("views", "--import", VERSION_2)
        [saved] = [view for view in self.result("views") if view["source"] == "saved"]
        self.assertEqual(json.loads(self.cli("views", "--export", saved["name"]).stdout), json.loads(VERSION_2.read_text()))
        self.assertEqual([row["name"] for row in self.result("summary", "--view", saved["name"], MIRI)], ["frame"])

    def test_version_3_is_imported_and_exported_whole(self):
        self.cli("views", "--import", VERSION_3)
        self.assertEqual(json.loads(self.cli("views", "--export", "Slow calls").stdout), json.loads(VERSION_3.read_text()))
        self.assertEqual(self.result("sql", "--view", "Slow calls", "frames", MIRI), [{"n": 343}])

    def test_a_view_stays_readable_for_earlier_releases(self):
        self.assertEqual(json.loads(self.cli("views", "--export", VERSION_1).stdout)["version"], 1)

    def test_options_override_the_view(self):
        self.assertEqual(self.result("summary", "--by", "name", "--view", VERSION_1, MIRI),
                         self.result("summary", *AS_OPTIONS[:-2], MIRI))

    def test_built_in_views_find_something(self):
        traces = {"miri": MIRI, "clang": CLANG, "rustc": DATA / "traces/rustc.mm_profdata"}
        views = self.result("views")
        self.assertEqual({view["producer"] for view in views}, set(traces))
        for view in views:
            self.assertTrue(self.result("summary", "--view", view["name"], traces[view["producer"]]), view)

    def test_saved_views(self):
        saved = self.folder / "share/spanlane/views"
        saved.mkdir(parents=True)
        shutil.copyfile(VERSION_1, saved / "mine.json")
        (saved / "broken.json").write_text("{")
        self.assertIn("broken.json", self.cli("views").stderr)
        self.assertEqual([view["name"] for view in self.result("views") if view["source"] == "saved"], ["mine"])
        self.assertEqual(self.result("summary", "--view", "mine", MIRI), self.result("summary", *AS_OPTIONS, MIRI))
        self.assertIn("no such view", self.cli("summary", "--view", "theirs", MIRI, status=1).stderr)

    def test_damaged_and_newer_views(self):
        path = self.folder / "view.json"
        for text, cause in (("", "damaged"), ('{"version": 1, "by": ["na', "damaged"), ("[" * 10**6, "damaged"),
                            ("[]", "not a view"), ('{"version": 4, "lanes": 1}', "newer"),
                            ('{"version": 1, "by": "name"}', "“by”"), ('{"version": 1, "filter": "("}', "“filter”"),
                            ('{"version": 1, "fitler": "a"}', "“fitler”"),
                            ('{"version": 1, "added_tracks": [{"label": 3}]}', "“added_tracks”")):
            with self.subTest(text[:40]):
                path.write_text(text)
                self.assertRegex(self.cli("summary", "--view", path, MIRI, status=1).stderr, f"view.json: .*{cause}")
                self.assertEqual(path.read_text(), text)

    def test_broken_json_has_its_line(self):
        path = self.folder / "view.json"
        for text, line in ((b"{,", 1), (b'{\n"version": 1,\n"by" ["name"]\n}', 3), (b'{\r\n"name": x\r\n}', 2),
                           (b'{\n"version": 1,\n\n"name": "\xff"}', 4), (b'{\n"by":' + b"[" * 99, 2)):
            with self.subTest(text):
                path.write_bytes(text)
                self.assertIn(f"at line {line}:", self.cli("summary", "--view", path, MIRI, status=1).stderr)

    def test_whole_numbers_however_written(self):
        self.assertEqual(self.result("summary", "--view", '{"version": 1.0, "from_ns": 1e5, "to_ns": 2000000.0}', MIRI),
                         self.result("summary", "--from", "100us", "--to", "2ms", MIRI))
        for view, cause in (('{"version": 99.0}', "newer"), ('{"version": 1.5}', "not a view"),
                            ('{"version": 1, "to_ns": 0.5}', "“to_ns”"),
                            ('{"version": 1, "to_ns": 1e30}', "“to_ns”")):
            self.assertIn(cause, self.cli("summary", "--view", view, MIRI, status=1).stderr)


if __name__ == "__main__":
    unittest.main()

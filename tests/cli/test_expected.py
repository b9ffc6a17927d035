"""Runs the checks in each expected.json under tests/data.

A check has `run`, the arguments, and any of: `rows` (all the rows, in any order, each with only the fields that
matter), `some` (rows among others), `table` (the part of a report that those speak of), `has` (fields of an object),
`notes` (codes that `info` must give; none means only harmless ones) and `fails` (a pattern for the message).
"""
import json
import unittest

from support import DATA, CliTest

HARMLESS = {"unfinished", "unbound-flow", "unsupported-event"}


def covers(found, wanted) -> bool:
    if not isinstance(wanted, dict):
        return found == wanted
    return isinstance(found, dict) and all(key in found and covers(found[key], wanted[key]) for key in wanted)


class Expected(CliTest):
    def assert_rows(self, rows: list, wanted: list):
        for want in wanted:
            places = (place for place, row in enumerate(rows) if covers(row, want))
            place = next(places, None)
            self.assertIsNotNone(place, f"no row has {want}")
            del rows[place]

    def assert_notes(self, info: dict, wanted: list):
        codes = {note["code"] for note in info["notes"]}
        if wanted:
            self.assertLessEqual(set(wanted), codes)
        else:
            self.assertLessEqual(codes, HARMLESS)

    def run_check(self, check: dict, folder):
        if "fails" in check:
            message = self.cli(*check["run"], status=1, cwd=folder).stderr
            self.assertRegex(message.replace(check["run"][-1], ""), "(?i)" + check["fails"])
            return
        result = self.result(*check["run"], cwd=folder)
        if "table" in check:
            result = result[check["table"]]
        for field, value in check.get("has", {}).items():
            self.assertTrue(covers(result[field], value), f"{field} is {result[field]}, not {value}")
        if "notes" in check:
            self.assert_notes(result, check["notes"])
        if "rows" in check:
            self.assertEqual(len(result), len(check["rows"]))
        self.assert_rows(result, check.get("rows", []) + check.get("some", []))

    def test_all(self):
        lists = sorted(DATA.glob("*/expected.json"))
        self.assertTrue(lists)
        for path in lists:
            for check in json.loads(path.read_text()):
                with self.subTest(" ".join(check["run"])):
                    self.run_check(check, path.parent)


if __name__ == "__main__":
    unittest.main()

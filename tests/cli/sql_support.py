"""What the tests of `sql` share."""
import sqlite3
from pathlib import Path

from support import CLI, MIRI, CliTest

FOR_EVER = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
SANITIZED = b"__asan_init" in Path(CLI).read_bytes()
EVENTS = [
    {"ph": "M", "name": "thread_name", "pid": 7, "tid": 8, "args": {"name": "worker"}},
    {"ph": "X", "name": "outer", "cat": "c", "pid": 7, "tid": 8, "ts": 100, "dur": 10, "tdur": 4,
     "args": {"detail": "x\ny", "n": -3, "r": 0.5, "big": 2**63, "o": {"list": [True, {"z": None}], "none": {}}}},
    {"ph": "X", "name": "inner", "pid": 7, "tid": 8, "ts": 102, "dur": 3},
    {"ph": "i", "name": "tick", "pid": 7, "tid": 8, "ts": 103},
    {"ph": "B", "name": "open", "pid": 7, "tid": 7, "ts": 111},
    {"ph": "b", "name": "load", "cat": "c", "id": 1, "pid": 7, "tid": 8, "ts": 104},
    {"ph": "e", "name": "load", "cat": "c", "id": 1, "pid": 7, "tid": 8, "ts": 120},
    {"ph": "s", "name": "f", "id": 2, "pid": 7, "tid": 8, "ts": 108}, {"ph": "f", "name": "f", "id": 2, "pid": 7, "tid": 7, "ts": 111},
    {"ph": "C", "name": "heap", "pid": 7, "tid": 7, "ts": 101, "args": {"used": 1.5}}, {"ph": "C", "name": "heap", "pid": 7, "tid": 7, "ts": 115, "args": {"used": 4}},
]


class SqlTest(CliTest):
    def rows(self, query, *arguments):
        return [tuple(row.values()) for row in self.result("sql", query, *(arguments or [self.write_trace(EVENTS)]))]

    def refusal(self, query, *options, status=2):
        done = self.cli("sql", *options, query, MIRI, status=status)
        self.assertEqual(done.stdout, "")
        return done.stderr

    def write(self, name, content):
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.folder / name

    def convert(self, *arguments):
        self.cli("convert", "-o", "trace.sqlite", *arguments)
        database = sqlite3.connect(self.folder / "trace.sqlite")
        self.addCleanup(database.close)
        return database

"""Containers, folders, pipes and limits, through spanlane-cli."""
import bz2
import gzip
import io
import json
import lzma
import os
import resource
import struct
import subprocess
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

CLI = os.environ["SPANLANE_CLI"]
TRACES = Path(os.environ["SPANLANE_TEST_DATA"]) / "traces"
SANITIZED = any(mark in Path(CLI).read_bytes() for mark in (b"__asan_init", b"__tsan_init"))


def span(name, ts, dur=1, **more):
    return {"ph": "X", "name": name, "ts": ts, "dur": dur, **more}


def encoded(events):
    return json.dumps(events).encode()


def tar_of(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return out.getvalue()


def zip_of(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def zstd_of(data):
    """One frame of one stored block."""
    return b"\x28\xb5\x2f\xfd\xa0" + len(data).to_bytes(4, "little") + (len(data) << 3 | 1).to_bytes(3, "little") + data


def deep_profile(n):
    """Spans with equal times, and no strings."""
    events = b"MMES\x08\0\0\0" + struct.pack("<6I", 0, 0, 1, 5, 6, 0) * n
    pages = (events[at:at + 2**18] for at in range(0, len(events), 2**18))
    return b"MMPD\x08\0\0\0" + b"".join(struct.pack("<BI", 0, len(page)) + page for page in pages)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="odd földer ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, data):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    def run_cli(self, *arguments, **options):
        return subprocess.run([CLI, *map(str, arguments), "--format", "json"], capture_output=True, **options)

    def result(self, *arguments, **options):
        done = self.run_cli(*arguments, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def notes(self, path):
        return {note["code"]: note["count"] for note in self.result("info", path)["notes"]}

    def assert_refused(self, path, cause, **options):
        done = self.run_cli("info", path, **options)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn(path.name, done.stderr.decode())
        self.assertRegex(done.stderr.decode(), cause)


class Containers(Case):
    plain = encoded([span(f"é{i}", i) for i in range(2000)])

    def test_every_wrapping_gives_the_same_spans(self):
        wanted = self.result("spans", self.write("plain", self.plain))
        wrappings = {
            "gzip": gzip.compress(self.plain),
            "gzip members": gzip.compress(self.plain[:999]) + gzip.compress(b"") + gzip.compress(self.plain[999:]),
            "gzip twice": gzip.compress(gzip.compress(self.plain)),
            "xz": lzma.compress(self.plain),
            "bzip2": bz2.compress(self.plain),
            "zstd": zstd_of(self.plain),
            "tar.xz": lzma.compress(tar_of({"t.json": self.plain})),
            "tar.gz": gzip.compress(tar_of({"t.json": self.plain})),
            "zip of gzip": zip_of({"dir/t.json.gz": gzip.compress(self.plain)}),
            "UTF-16": json.dumps(json.loads(self.plain), ensure_ascii=False).encode("utf-16"),
        }
        for name, data in wrappings.items():
            with self.subTest(name):
                self.assertEqual(self.result("spans", self.write("t.txt", data)), wanted)
                self.assertEqual(self.result("spans", "-", input=data), wanted)
                self.assertEqual(self.notes(self.folder / "t.txt"), {})

    def test_zstd_with_a_long_window(self):
        frame = b"\x28\xb5\x2f\xfd\x00" + bytes([(30 - 10) << 3]) + zstd_of(self.plain)[9:]
        self.assertEqual(len(self.result("spans", self.write("t.zst", frame))), 2000)

    def test_links_in_a_tar_are_noted(self):
        out = io.BytesIO(tar_of({"t.json": self.plain}))
        with tarfile.open(fileobj=out, mode="a") as archive:
            for kind in (tarfile.LNKTYPE, tarfile.SYMTYPE):
                link = tarfile.TarInfo(f"link{kind.decode()}.json")
                link.type, link.linkname = kind, "t.json"
                archive.addfile(link)
        note, = self.result("info", self.write("t.tar", out.getvalue()))["notes"]
        self.assertEqual((note["code"], note["count"]), ("skipped-file", 2))
        self.assertIn("link to t.json", note["message"])

    def test_damaged_strangers_are_skipped(self):
        packed = gzip.compress(self.plain)
        files = {"a.json": self.plain, "checksum.gz": packed[:-8] + bytes(4) + packed[-4:], "b.gz": b"\x1f\x8bnonsense!!!",
                 "c.txt": b"BZh, said he", "d.mm_profdata": b"MMPD\x07\0\0\0", "e.bz2": bz2.compress(self.plain)[:12]}
        for name, data in files.items():
            self.write(f"all/{name}", data)
        for path in (self.folder / "all", self.write("all.tar", tar_of(files))):
            self.assertEqual(self.notes(path), {"skipped-file": 5})
            self.assertEqual(len(self.result("spans", path)), 2000)
        self.assertEqual(self.run_cli("info", self.folder / "all/a.json", self.folder / "all/b.gz").returncode, 1)

    def test_cut_containers_keep_events(self):
        for name, data in {"gzip": gzip.compress(self.plain), "zip": zip_of({"t": self.plain}),
                           "tar": tar_of({"t": self.plain}), "zstd": zstd_of(self.plain)}.items():
            with self.subTest(name):
                path = self.write(name, data[:len(data) // 2])
                self.assertEqual(self.notes(path), {"truncated": 1})
                self.assertGreater(len(self.result("spans", path)), 800)

    def test_damaged_container_header(self):
        tar = tar_of({"t.json": self.plain})
        for data in (bz2.compress(self.plain)[:12], b"X" + tar[1:]):
            self.assert_refused(self.write("t", data), "header is damaged or cut short")

    def test_wrong_checksum(self):
        data = gzip.compress(self.plain)
        self.assert_refused(self.write("t.gz", data[:-8] + bytes(4) + data[-4:]), "damaged")

    def test_wrong_checksum_after_the_loader_has_stopped(self):
        profile = (TRACES / "rustc.mm_profdata").read_bytes() + b"\x09 is no page" * 50000
        for name, plain in [("profile.gz", profile), ("t.tar.gz", tar_of({"t.json": self.plain}) + bytes(500000))]:
            data = gzip.compress(plain)
            self.assertGreater(len(self.result("spans", self.write(name, data))), 0)
            self.assert_refused(self.write(name, data[:-8] + bytes(4) + data[-4:]), "damaged")

    def test_gzip_padded_with_zeroes(self):
        for plain in (self.plain, tar_of({"t.json": self.plain})):
            for padding in (1, 200000):
                path = self.write("t.gz", gzip.compress(plain) + bytes(padding))
                self.assertEqual(len(self.result("spans", path)), 2000)
                self.assertEqual(self.notes(path), {})

    def test_profile_from_a_pipe(self):
        for path in (TRACES / "rustc.mm_profdata", TRACES / "rustc-cache-hits.mm_profdata"):
            for command in (["summary"], ["summary", "--by", "detail"], ["report"], ["keys"]):
                with self.subTest(path=path.name, command=command):
                    self.assertEqual(self.result(*command, "--limit", "all", "-", input=path.read_bytes()),
                                     self.result(*command, "--limit", "all", path))

    def test_named_pipe(self):
        os.mkfifo(self.folder / "pipe")
        reader = subprocess.Popen([CLI, "spans", "--format", "json", self.folder / "pipe"], stdout=subprocess.PIPE)
        (self.folder / "pipe").write_bytes(self.plain)
        self.assertEqual(len(json.loads(reader.communicate()[0])), 2000)

    def test_member_names_in_an_ascii_locale(self):
        path = self.write("t.zip", zip_of({"über/a.json": self.plain, "b.json": self.plain, "README": b"hello"}))
        rows = self.result("summary", "--by", "file", path, env={**os.environ, "LC_ALL": "C"})
        self.assertEqual({row["file"] for row in rows}, {"über/a.json", "b.json"})
        self.assertEqual(self.notes(path), {"skipped-file": 1})

    def test_other_files_are_named(self):
        for data, cause in [(b"\n\x04\x08\x01\x10\x02" * 9, "not a Chrome trace"), (b"\n\x02\x50\x01" * 9, "no events"),
                            (b'{"name": "x"}', "no events"),
                            (b"[1, 2]", "not a Chrome trace"), (b"// saved\n" + self.plain, "before the JSON"),
                            (zip_of({"a": b"b"}), "no traces"), (zip_of({}), "archive is empty"),
                            (tar_of({}), "empty tar"), (gzip.compress(tar_of({})), "empty tar"),
                            (lzma.compress(b""), "is empty"), (bz2.compress(b""), "is empty"), (zstd_of(b""), "is empty"),
                            (lzma.compress(tar_of({})), "is empty"),
                            (encoded({"trace": {"traceEvents": [span("a", 0)]}}), "inside the object “trace”"),
                            (encoded({"traceEvents": {"a": 1}}), "not an array"),
                            (encoded({"events": [span("a", 0)]}), "under “events”"),
                            (encoded([{"ph": "O", "ts": 1}]), "unsupported phases or kinds: “O” 1"),
                            (encoded([{"ph": "M", "name": "process_name", "args": {"name": "a"}}]), "but metadata"),
                            (encoded({"head": {"functionName": "(root)"}, "samples": [1]}), "old format"),
                            (encoded([{"file": "a.c"}] * 20000), "not a Chrome trace")]:
            with self.subTest(cause):
                self.assert_refused(self.write("t.json", data), cause)


class Folders(Case):
    def clang_file(self, name, date):
        self.write(name, encoded({"traceEvents": [span("Frontend", 5, pid=1)], "beginningOfTime": date}))

    def test_files_line_up_and_are_named(self):
        self.clang_file("src/a.cpp.json", 1_700_000_000_000_000)
        self.clang_file("lib/a.cpp.json", 1_700_000_000_000_100)
        self.write("src/a.o", b"\x7fELF")
        self.write("log.txt", b"counter 0 : swift_retain at offset: 0:  12\n")
        (self.folder / "loop").symlink_to(self.folder)
        self.assertEqual([(row["process"], row["start_ns"]) for row in self.result("spans", self.folder)],
                         [("src/a.cpp", 0), ("lib/a.cpp", 100_000)])
        self.assertEqual(self.notes(self.folder), {})

    def test_the_linker_is_no_source_file(self):
        self.clang_file("a.cpp.json", 1_700_000_000_000_000)
        total = span("Total ExecuteLinker", 0, 900, args={"avg ms": 0})
        linker = self.write("app.json", encoded({"traceEvents": [span("ExecuteLinker", 0, 50), total],
                                                 "beginningOfTime": 1_700_000_000_000_100}))
        self.assertEqual(self.result("info", linker)["producer"], "other")
        self.assertEqual(self.result("info", self.folder)["producer"], "clang")
        self.assertEqual(len(self.result("report", "--table", "files", self.folder)["files"]), 1)
        self.assertEqual([row["duration_ns"] for row in self.result("spans", "--filter", "kind=total", linker)], [900_000])

    def test_ids_do_not_match_across_files(self):
        self.write("a", encoded([{"ph": "b", "name": "x", "id": 1, "ts": 0}]))
        self.write("b", encoded([{"ph": "e", "name": "x", "id": 1, "ts": 5}]))
        self.assertEqual(self.notes(self.folder), {"unfinished": 1, "unmatched-end": 1})

    def test_units_must_agree(self):
        done = self.run_cli("info", self.write("a", encoded([span("a", 0)])),
                            self.write("b", b"counter 0 : swift_retain at offset: 0:  12\n"))
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"snapshots", done.stderr)

    def test_swift_snapshots(self):
        dump = "noise counter 0 : swift_retain at offset: 0:  {}\r\nRuntime counters for object at address 0x10:\nswift_retain = {}\n"
        path = self.write("log", ("[INFO] start\n" + dump.format(1, 2) + dump.format(5, -1)).encode())
        self.assertEqual([(row["counter"], row["samples"], row["last"]) for row in self.result("counters", path)],
                         [("0x10", 2, 2**32 - 1), ("global", 2, 5)])
        self.assertEqual(self.result("info", path)["duration_ns"], 2)


class Limits(Case):
    many = 100_000

    def test_what_people_bring(self):
        n = self.many
        shapes = {
            "deep": ([span("a", i, 2 * (n - i)) for i in range(n)], {}),
            "crossing": ([span("a", 2 * i, 2 * n) for i in range(n)], {"overlap": n - 1}),
            "threads": ([span("a", i, tid=i) for i in range(n)], {}),
            "open async": ([{"ph": "b", "name": f"a{i % 2}", "id": i % 1000, "ts": i} for i in range(n)], {"unfinished": n}),
        }
        for name, (events, notes) in shapes.items():
            with self.subTest(name):
                info = self.result("info", self.write("t", encoded(events)))
                self.assertEqual(sum(info["spans"].values()), n)
                self.assertEqual({note["code"]: note["count"] for note in info["notes"]}, notes)

    def nested(self, depth):
        return self.write("t", b'[{"ph":"i","ts":0,"args":{"a":' + b"[" * depth + b"]" * depth + b"}}]")

    def test_json_depth(self):
        self.assertEqual(self.notes(self.nested(4000)), {})
        self.assert_refused(self.nested(5000), "deeper than the limit")

    def large_event(self, mebibytes):
        block = gzip.compress(b"x" * 2**20)
        return self.write("t", gzip.compress(b'[{"ph":"i","ts":0,"name":"') + block * mebibytes + gzip.compress(b'"}]'))

    def test_event_size(self):
        self.assertEqual(self.notes(self.large_event(65)), {})
        self.assert_refused(self.large_event(300), "larger than the limit")

    @unittest.skipIf(SANITIZED, "sanitizers need terabytes of address space")
    def test_memory_runs_out(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (200 * 2**20, 200 * 2**20))

        for event in (span("a", 0), {"ph": "b", "ts": 0}, {"ph": "B", "ts": 0}, {"ph": "C", "ts": 0, "args": {"v": 1}}):
            with self.subTest(event["ph"]):
                path = self.write("bomb", gzip.compress((encoded(event) + b",") * 100_000) * 1000)
                self.assert_refused(path, "more memory", preexec_fn=limit)
        self.assert_refused(self.large_event(200), "more memory", preexec_fn=limit)
        self.assertEqual(self.result("info", TRACES / "clang19.json", preexec_fn=limit)["spans"]["thread"], 1200)

    @unittest.skipIf(SANITIZED, "sanitizers need terabytes of address space")
    def test_memory_runs_out_in_a_deep_profile(self):
        profile = deep_profile(900_000)
        for path in (self.write("deep", profile), self.write("deep.gz", gzip.compress(profile, 1))):
            for limit in range(130 * 2**20, 240 * 2**20, 15 * 2**20):
                with self.subTest(path.name, limit=limit):
                    self.assert_refused(path, "more memory",
                                        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)))


if __name__ == "__main__":
    unittest.main()

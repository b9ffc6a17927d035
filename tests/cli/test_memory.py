"""--memory, and the temporary file that holds what is past it."""
import gzip
import json
import os
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import CLANG, CLI, CliTest

SANITIZED = b"__asan_init" in Path(CLI).read_bytes()
MIB = 2**20
N_SPANS = 300_000


def limit(kind: int, size: int):
    return lambda: resource.setrlimit(kind, (size, size))


def file_system(folder: Path) -> str:
    return subprocess.check_output(["stat", "-f", "-c", "%T", folder], text=True).strip()


@unittest.skipIf(file_system(Path.cwd()) == "tmpfs", "the build folder is not on a disk")
class Budget(CliTest):
    @classmethod
    def setUpClass(cls):
        """90 MB of distinct arguments, on spans that are out of order."""
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.trace = Path(folder.name) / "large.json"
        cls.trace.write_text(json.dumps([
            {"ph": "X", "name": f"n{i % 50}", "tid": i % 2, "ts": i * 7919 % N_SPANS * 100, "dur": 1 + i % 97,
             "args": {"detail": f"{i:0300}"}} for i in range(N_SPANS)]))

    def setUp(self):
        super().setUp()
        cache = tempfile.TemporaryDirectory(dir=Path.cwd())
        self.addCleanup(cache.cleanup)
        self.cache = Path(cache.name)
        self.env["XDG_CACHE_HOME"] = cache.name

    def test_wrong_sizes(self):
        for size in ("", "lots", "512", "1M", "-4G"):
            self.assertIn("at least 64M", self.cli("info", f"--memory={size}", CLANG, status=2).stderr)

    def test_results_are_the_same(self):
        for command in ("summary --by detail --limit 50", "spans --sort args --limit 20 --filter detail~77",
                        "flamegraph", "timeline --format svg", "convert --to 1s"):
            with self.subTest(command):
                words = [*command.split(), self.trace]
                self.assertTrue(self.cli(*words, "--memory", "128M").stdout == self.cli(*words).stdout)
        self.assertEqual(list(self.cache.iterdir()), [])

    @unittest.skipIf(SANITIZED, "sanitizers need terabytes of data")
    def test_the_default_follows_ulimit(self):
        info = self.result("info", self.trace, preexec_fn=limit(resource.RLIMIT_DATA, 80 * MIB))
        self.assertEqual(info["spans"]["thread"], N_SPANS)

    def test_a_small_trace_needs_no_file(self):
        self.env["XDG_CACHE_HOME"] = "/dev/null/cache"
        self.assertEqual(self.result("info", "--memory", "128M", CLANG)["spans"]["thread"], 1200)

    def refusal(self, path: Path, **options) -> str:
        return self.cli("info", "--memory", "80M", path, status=1, **options).stderr.replace("\xa0", " ")

    def test_a_bomb_stops_short_of_a_full_disk(self):
        bomb = self.folder / "bomb"
        bomb.write_bytes(gzip.compress(b'{"ph":"X","name":"a","ts":0,"dur":1},' * 100_000) * 1000)
        message = self.refusal(bomb, preexec_fn=limit(resource.RLIMIT_FSIZE, 100 * MIB))
        self.assertIn(f"than the 80.0 MiB there is, and {self.cache} has too little room", message)
        self.assertRegex(message, r"\([\d.]+ MiB in use, [\d.]+ MiB more needed, [1-9][\d.]+ MiB left\)")

    def test_a_folder_that_cannot_be_made(self):
        self.env["XDG_CACHE_HOME"] = "/dev/null/cache"
        self.assertIn("/dev/null/cache cannot hold a temporary file: Not a directory", self.refusal(self.trace))

    @unittest.skipUnless(os.access("/dev/shm", os.W_OK), "there is no tmpfs")
    def test_tmpfs_is_memory(self):
        with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
            self.env["XDG_CACHE_HOME"] = folder
            self.assertIn(f"{folder} cannot hold a temporary file: it is in memory", self.refusal(self.trace))

    def test_a_kill_leaves_no_file(self):
        with subprocess.Popen([CLI, "info", "--memory", "80M", "-"], stdin=subprocess.PIPE, env=self.env) as process:
            process.stdin.write(self.trace.read_bytes()[:-1])
            process.stdin.flush()
            mappings = Path(f"/proc/{process.pid}/maps").read_text()
            process.kill()
        self.assertIn(str(self.cache), mappings)
        self.assertEqual(process.returncode, -signal.SIGKILL)
        self.assertEqual(list(self.cache.iterdir()), [])


if __name__ == "__main__":
    unittest.main()

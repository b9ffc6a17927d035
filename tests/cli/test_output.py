"""Text from a trace stays text, and a failed or stopped command leaves the files as they were."""
import contextlib
import csv
import io
import json
import os
import pty
import resource
import shutil
import subprocess
import tty
import unittest
from pathlib import Path
from xml.dom import minidom

from support import CLI, DATA, MIRI, CliTest

MARKUP = DATA / "cases/markup-in-names.json"
CONTROLS = r"[\x00-\x09\x0b-\x1f\x7f-\x9f]"
WRITERS = (["spans", "--format", "json"], ["flamegraph"], ["convert"], ["convert", "--format", "perfetto"],
           ["timeline", "--format", "png"])
SANITIZED = any(mark in Path(CLI).read_bytes() for mark in (b"__asan_init", b"__tsan_init"))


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

    def on_terminal(self, *arguments, status=0) -> str:
        """What a command shows on a terminal that -o names."""
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        tty.setraw(terminal)
        shown = b""
        with subprocess.Popen([CLI, *arguments, "-o", os.ttyname(terminal)], env=self.env, pass_fds=[terminal],
                              stderr=subprocess.DEVNULL) as process:
            os.close(terminal)
            with contextlib.suppress(OSError):
                while more := os.read(screen, 65536):
                    shown += more
        self.assertEqual(process.returncode, status)
        return shown.decode()

    def test_terminal_named_as_output(self):
        odd = "odd\x1b[2J\x9b\x7f"
        trace = self.write_trace([{"ph": "M", "name": "thread_name", "args": {"name": odd}},
                                  {"ph": "X", "name": odd, "cat": odd, "ts": 0, "dur": 1, "args": {odd: [odd]}}])
        for command, form in (("spans", "csv"), ("spans", "json"), ("spans", "table"), ("summary", "csv"),
                              ("keys", "csv"), ("flamegraph", "svg"), ("flamegraph", "folded"), ("convert", "json")):
            with self.subTest(command, form=form):
                shown = self.on_terminal(command, trace, "--format", form)
                self.assertIn("odd", shown)
                self.assertNotRegex(shown, CONTROLS)
        self.assertNotRegex(self.on_terminal("timeline", trace, "--format", "svg"), CONTROLS)
        for form in ("png", "pdf"):
            self.assertEqual(self.on_terminal("timeline", trace, "--format", form, status=2), "")
        self.assertEqual(self.on_terminal("convert", trace, "--format", "perfetto", status=2), "")

    def test_svg_is_well_formed(self):
        for command in ("flamegraph", "timeline"):
            minidom.parseString(self.cli(command, MARKUP, "--format", "svg").stdout)


class Files(CliTest):
    def test_format_of_a_conversion(self):
        trace = self.write_trace([{"ph": "X", "name": "run", "ts": 0, "dur": 1}])
        for first_byte, cases in ((b"\n", ("a.pftrace", "a.perfetto-trace", "A.PB", "a.json --format perfetto")),
                                  (b"{", ("b.json", "b", "b.perfetto", "b.pb.txt", "b.pb --format json"))):
            for name, *options in map(str.split, cases):
                with self.subTest(name):
                    self.cli("convert", trace, "-o", name, *options)
                    self.assertEqual((self.folder / name).read_bytes()[:1], first_byte)
                    self.assertEqual([row["name"] for row in self.result("spans", name)], ["run"])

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

    def test_input_that_is_no_trace_is_not_overwritten(self):
        for arguments in (["summary", MIRI, "old"], ["diff", "none.json", "old"],
                          ["flamegraph", MIRI, "--base", "old"]):
            self.assertIn("is an input", self.cli(*arguments, "-o", "./old", status=1).stderr)
        with open(self.old) as stdin, open(self.old, "a") as stdout:
            self.assertIn("is an input", self.cli("summary", MIRI, "-", "-o", "old", status=1, stdin=stdin).stderr)
            self.assertIn("is an input", self.cli("summary", MIRI, "old", status=1, stdout=stdout).stderr)
        self.assert_untouched()

    def test_input_that_the_shell_emptied_is_written(self):
        with open(self.old, "w") as stdout:
            self.cli("summary", MIRI, "old", stdout=stdout)
        self.assertEqual(self.old.read_text(), self.cli("summary", MIRI).stdout)

    def test_view_is_not_overwritten(self):
        view = self.folder / "share/spanlane/views/mine.json"
        view.parent.mkdir(parents=True)
        view.write_text('{"version": 1}')
        for name in (view, "mine"):
            self.assertIn("is an input", self.cli("summary", MIRI, "--view", name, "-o", view, status=1).stderr)
        self.assertEqual(view.read_text(), '{"version": 1}')

    def test_links_are_followed(self):
        (self.folder / "sub").mkdir()
        links = {"first": "sub/second", "sub/second": "new", "loop": "loop", "lost": "none/new"}
        for name, target in links.items():
            (self.folder / name).symlink_to(target)
        for command in ("convert", "flamegraph"):
            self.cli(command, MIRI, "-o", "first")
            self.assertEqual((self.folder / "sub/new").read_text(), self.cli(command, MIRI).stdout)
        for name in ("loop", "lost"):
            self.assertIn("cannot be written", self.cli("convert", MIRI, "-o", name, status=1).stderr)
        self.assertEqual({name: os.readlink(self.folder / name) for name in links}, links)

    def test_result_in_an_input_folder_can_be_replaced(self):
        shutil.copyfile(MIRI, self.folder / "trace.json")
        for command, name in (("flamegraph", "flame.svg"), ("summary", "summary.json")) * 2:
            self.cli(command, ".", "-o", name)


class Descriptors(CliTest):
    def setUp(self):
        super().setUp()
        self.trace = self.write_trace([{"ph": "X", "name": "a", "ts": 0, "dur": 1}])
        self.table = self.cli("summary", self.trace, "--format", "csv").stdout
        self.log = self.folder / "log"

    def shell(self, script: str, status=0) -> str:
        """Runs a script in which "$@" is a summary as CSV, and gives its standard error."""
        done = subprocess.run(["sh", "-c", script, "sh", CLI, "summary", "--format", "csv"], cwd=self.folder,
                              env=self.env, stderr=subprocess.PIPE, encoding="utf-8", timeout=120)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr

    def test_names_of_descriptors_keep_the_log(self):
        (self.folder / "link").symlink_to("/dev/stdout")
        for name, fd in (("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/7", 7), ("/proc/self/fd/7", 7),
                         ("/proc/thread-self/fd/7", 7), ("link", 1)):
            with self.subTest(name):
                self.shell(f'{{ echo a >&{fd}; "$@" trace.json -o {name}; echo b >&{fd}; }} {fd}>log')
                self.shell(f'"$@" trace.json -o {name} {fd}>>log')
                self.assertEqual(self.log.read_text(), f"a\n{self.table}b\n{self.table}")

    def test_descriptor_of_the_shell(self):
        self.shell('exec 7>>log; echo a >&7; "$@" trace.json -o /proc/$$/fd/7; echo b >&7')
        self.assertEqual(self.log.read_text(), f"a\n{self.table}b\n")

    def test_descriptor_that_is_not_for_writing(self):
        self.log.write_text("old")
        for ending in ("-o /dev/stdin <log", "-o /dev/fd/7 7>&-", "-o /dev/stdout >&-", ">&-"):
            self.assertIn("cannot be written", self.shell(f'"$@" trace.json {ending}', status=1))
        self.assertEqual(self.log.read_text(), "old")

    def test_notes_stay_out_of_the_output(self):
        self.write_trace([{"ph": "X", "name": "a", "ts": 0, "dur": 1}, {"ph": "X"}])
        self.assertIn("note", self.shell('"$@" trace.json >/dev/null'))
        for ending in ("-o log 2>&-", ">log 2>&-", "-o log <&- >&- 2>&-"):
            self.shell(f'"$@" trace.json {ending}')
            self.assertEqual(self.log.read_text(), self.table)

    def test_closed_input(self):
        self.assertIn("standard input", self.shell('"$@" - <&-', status=1))


class LongTexts(CliTest):
    def write_details(self, details: list) -> Path:
        events = [{"ph": "X", "name": "a", "ts": i, "dur": 1, "args": {"detail": text}}
                  for i, text in enumerate(details)]
        path = self.folder / "trace.json"
        path.write_text(json.dumps(events, ensure_ascii=False))
        return path

    def test_long_rows_keep_their_place(self):
        details = [f"{i * 7 % 2500:04}" + "x" * (400_000 if i in (0, 1500, 2499) else 3500) for i in range(2500)]
        trace = self.write_details(details)
        self.assertTrue([row["args"]["detail"] for row in self.result("spans", trace)] == details)
        self.assertTrue([row["detail"] for row in self.result("spans", "--sort", "args", trace)] == sorted(details))

    @unittest.skipIf(SANITIZED, "sanitizers need terabytes of address space")
    def test_little_memory_never_aborts(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (250_000 * 1024, 250_000 * 1024))

        # DEL takes three bytes when shown and six in JSON.
        for filler in ("x", "\x7f"):
            trace = self.write_details([str(i) + filler * 10**7 for i in range(4)])
            for command in ("spans --format json", "spans --format csv --sort args", "spans", "keys", "convert",
                            "summary --by detail --format json", "flamegraph --by detail --format folded"):
                with self.subTest(command, filler=filler):
                    done = subprocess.run([CLI, *command.split(), trace], env=self.env, preexec_fn=limit, timeout=120,
                                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8")
                    self.assertEqual(done.returncode, 1 if "more memory" in done.stderr else 0, done.stderr)


if __name__ == "__main__":
    unittest.main()

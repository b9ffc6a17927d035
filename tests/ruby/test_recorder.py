"""Records programs under a real Ruby and reads the traces through spanlane-cli.

    test_recorder.py ruby|jruby [unittest options]
"""
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

HERE = Path(__file__).resolve().parent
RECORDER = HERE.parent.parent / "data" / "recorders" / "spanlane.rb"
ENGINE = sys.argv.pop(1)
# --dev and --disable-gems only shorten JRuby's start.
PLAIN = [ENGINE, "--dev", "--disable-gems"] if ENGINE == "jruby" else [ENGINE]
TRACING = [*PLAIN, "--debug"] if ENGINE == "jruby" else PLAIN
EACH = "each" if ENGINE == "jruby" else "Array#each"

only_cruby = unittest.skipUnless(ENGINE == "ruby", "the same code on both, and JRuby starts slowly")


def cli(*arguments: object) -> str:
    command = [os.environ["SPANLANE_CLI"], *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def spans(trace: Path, condition: str) -> list[dict]:
    return json.loads(cli("spans", "--format", "json", "--filter", condition, trace))


def stacks(trace: Path, condition: str = "kind=thread") -> Counter:
    """The number of calls for each stack of names."""
    lines = cli("flamegraph", "--format", "folded", "--weight", "count", "--filter", condition, trace).splitlines()
    return Counter({tuple(stack.split(";")): int(count) for stack, count in (line.rsplit(" ", 1) for line in lines)})


def parents(calls: Counter, name: str) -> dict:
    found: Counter = Counter()
    for stack, count in calls.items():
        if stack[-1] == name:
            found[stack[-2] if len(stack) > 1 else None] += count
    return dict(found)


def command_for(program: str, *arguments: object, ruby: list[str] = TRACING) -> list[str]:
    return [*ruby, "-r", str(RECORDER), str(HERE / "programs" / program), *map(str, arguments)]


def run(command: list[str], **variables: object) -> subprocess.CompletedProcess:
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=200)


class WithFolder(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))

    @classmethod
    def record(cls, program: str, name: str, ruby: list[str] = TRACING, **variables: object) -> tuple[Path, str]:
        trace = cls.folder / name
        done = run(command_for(program, ruby=ruby), SPANLANE_TRACE=trace, **variables)
        assert done.returncode == 0, done.stderr
        return trace, done.stderr


class Calls(WithFolder):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.trace, _ = cls.record("calls.rb", "calls.json")
        cls.calls = stacks(cls.trace)

    def test_is_plain_json_and_needs_no_repair(self) -> None:
        json.loads(self.trace.read_text(encoding="utf-8"))
        self.assertEqual(json.loads(cli("info", "--format", "json", self.trace))["notes"], [])

    def test_recursion(self) -> None:
        self.assertEqual(parents(self.calls, "Object#fib"), {"Object#run": 1, "Object#fib": 24})

    def test_blocks_and_c_calls(self) -> None:
        stack = ("Object#run", "Object#squares", EACH, "block in squares", "Object#square")
        self.assertEqual([self.calls[stack[:depth]] for depth in range(1, 6)], [1, 1, 1, 3, 3])

    def test_categories_files_and_lines(self) -> None:
        found = spans(self.trace, f'name=Object#squares or under=Object#squares (name="{EACH}" or cat=block)')
        self.assertEqual({(span["cat"], span["args"]["line"]) for span in found},
                         {("method", 10), ("c", 11), ("block", 11)})
        self.assertEqual({Path(span["args"]["file"]).name for span in found}, {"calls.rb"})

    def test_calls_after_unwinding_get_the_right_parent(self) -> None:
        for way in ("raise", "break", "throw", "return"):
            with self.subTest(way):
                self.assertEqual(parents(self.calls, f"Object#after_{way}"), {"Object#unwind": 1})
        self.assertEqual(parents(self.calls, "Object#fibers"), {"Object#run": 1})

    def test_raise_is_an_instant(self) -> None:
        (raised,) = spans(self.trace, "kind=instant detail=ArgumentError")
        self.assertEqual((raised["name"], raised["args"]["message"], raised["args"]["line"]),
                         ("raise", 'a "quoted" café\n', 15))

    def test_each_thread_has_a_named_track(self) -> None:
        threads = Counter(span["thread"] for span in spans(self.trace, "name=Object#in_thread"))
        self.assertEqual(threads, {"left": 5, "right": 5})
        self.assertEqual(parents(self.calls, "Object#in_thread"), {"block in work": 10})

    def test_a_fiber_has_a_track(self) -> None:
        self.assertEqual(self.calls["block in fibers", "Object#generate", "Object#in_fiber"], 1)
        self.assertEqual(parents(self.calls, "Object#beside_fiber"), {"Object#fibers": 1})
        self.assertNotEqual(spans(self.trace, "name=Object#in_fiber")[0]["thread"], "main")

    def test_methods_are_named_after_their_class(self) -> None:
        self.assertEqual(parents(self.calls, "Shape.make"), {"Object#run": 1})
        self.assertEqual(parents(self.calls, "Shape#area"), {"Square#area": 1})

    def test_times_have_nanoseconds(self) -> None:
        self.assertTrue(any(span["start_ns"] % 1000 for span in spans(self.trace, "name=Object#fib")))

    def test_the_recorder_leaves_itself_out(self) -> None:
        self.assertEqual(spans(self.trace, "arg.file:spanlane.rb or name:TracePoint or name:Spanlane"), [])


class Parts(WithFolder):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.block, cls.raising, cls.killed = (cls.folder / name for name in ("block", "raising", "killed"))
        command = command_for("parts.rb", cls.block, cls.raising, cls.killed)
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as program:
            cls.lines = [program.stdout.readline() for _ in range(3)]
            program.kill()

    def test_values_and_exceptions_pass_through_the_block(self) -> None:
        self.assertEqual(self.lines, ["42\n", "out of the block\n", "ready\n"])

    def test_only_the_block_is_recorded(self) -> None:
        inside = ("block in <main>", "Object#inside", "block in inside", "Object#inner")
        self.assertEqual(stacks(self.block), {inside[:1]: 1, inside[:2]: 1, inside[:3]: 2, inside: 2})

    def test_an_exception_ends_the_recording(self) -> None:
        self.assertEqual([span["unfinished"] for span in spans(self.raising, "name=Object#fails")], [False])
        self.assertEqual(spans(self.raising, "name=Object#outside"), [])

    def test_a_killed_program_leaves_a_trace(self) -> None:
        found = spans(self.killed, "cat=method")
        self.assertEqual([(span["name"], span["unfinished"]) for span in found],
                         [("Object#hangs", True), ("Object#inner", False)])


class Settings(WithFolder):
    @unittest.skipUnless(ENGINE == "jruby", "CRuby needs no flag")
    def test_without_debug_only_raises_are_recorded(self) -> None:
        trace, message = self.record("calls.rb", "plain.json", ruby=PLAIN)
        self.assertIn("only with --debug", message)
        self.assertEqual(spans(trace, "kind=thread"), [])
        self.assertEqual(len(spans(trace, "kind=instant detail=ArgumentError")), 1)

    @only_cruby
    def test_each_category_can_be_switched_off(self) -> None:
        everything = {"method", "block", "c", "raise"}
        for off in ("method", "block", "c", "raise", "c, block"):
            with self.subTest(off):
                trace, _ = self.record("calls.rb", "off.json", SPANLANE_OFF=off)
                rows = json.loads(cli("summary", "--by", "cat", "--format", "json", trace))
                self.assertEqual({row["cat"] for row in rows}, everything - set(off.split(", ")))
        self.assertEqual(parents(stacks(trace), "Object#square"), {"Object#squares": 3})

    @only_cruby
    def test_fork_and_signal_handler(self) -> None:
        trace, _ = self.record("forks.rb", "forks.json")
        json.loads(trace.read_text(encoding="utf-8"))
        pids = {span["name"]: span["pid"] for span in spans(trace, "name:Object#in_")}
        self.assertNotEqual(pids["Object#in_child"], pids["Object#in_parent"])

    @only_cruby
    def test_nothing_is_hooked_until_enabled(self) -> None:
        hooks = "p ObjectSpace.each_object(TracePoint).count(&:enabled?)"
        self.assertEqual(run([*PLAIN, "-r", str(RECORDER), "-e", hooks]).stdout, "0\n")

    @only_cruby
    def test_mistakes_are_named(self) -> None:
        done = run(command_for("calls.rb"), SPANLANE_TRACE=self.folder / "x.json", SPANLANE_OFF="blocks")
        self.assertEqual((done.returncode, done.stderr),
                         (1, 'spanlane: there is no category "blocks", only method, block, c, raise\n'))
        done = run(command_for("calls.rb"), SPANLANE_TRACE=self.folder / "missing" / "x.json")
        self.assertEqual(done.returncode, 1)
        self.assertIn("missing/x.json", done.stderr)

    @only_cruby
    def test_a_full_disk_does_not_stop_the_program(self) -> None:
        done = run(command_for("calls.rb"), SPANLANE_TRACE="/dev/full")
        self.assertEqual((done.returncode, done.stderr.count("the trace ends here")), (0, 1))


if __name__ == "__main__":
    if not shutil.which(ENGINE):
        print(f"{ENGINE} is not installed")
        sys.exit(77)
    unittest.main()

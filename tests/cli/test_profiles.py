"""Sampled profiles: each reader, metrics, transforms, the call tree, source lines, comparing and converting."""
import gzip
import json
import os
import re
import resource
import subprocess
import sys
import unittest

import profiles
from support import CLI, CliTest

MS = 10**6


class ProfileTest(CliTest):
    def write(self, content, name="profile"):
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.folder / name

    def column(self, column, *arguments):
        return {row["name"]: row[column] for row in self.result("summary", *arguments) if row["kind"] == "sample"}

    def notes(self, *arguments):
        return {note["code"]: note for note in self.result("info", *arguments)["notes"]}

    def folded(self, *arguments):
        return sorted(self.cli("flamegraph", "--format", "folded", *arguments).stdout.splitlines())


class Readers(ProfileTest):
    def test_each_text_as_people_save_it(self):
        for name, write in profiles.TEXTS.items():
            text = write()
            for saved in text, text.replace("\n", "\r\n"), "\ufeff" + text, "\n\n" + text + "\n\n":
                with self.subTest(name, start=saved[:30]):
                    path = self.write(saved)
                    self.assertEqual(self.column("self_samples", path), profiles.SELF)
                    self.assertEqual(self.column("total_samples", path), profiles.TOTAL)
                    self.assertEqual(self.result("info", path)["notes"], [])

    def test_metrics_and_labels_of_pprof(self):
        path = self.write(profiles.pprof())
        self.assertEqual(self.column("total_ns", path), profiles.TOTAL)
        self.assertEqual(self.column("self_ns", path, "--metric", "space", "--filter", "arg.job=a")["spin"], 3072)
        self.assertEqual(self.result("info", path, "--metric", "space")["unit"], "bytes")
        self.assertIn("objects", self.cli("summary", path, "--metric", "cycles", status=2).stderr)

    def test_damage_is_placed(self):
        self.assertIn("line 4", self.cli("summary", self.write("a;b 1\na;c 2\na;d 3\nno number\na 4\n")).stderr)
        self.assertIn("at byte 201", self.cli("summary", self.write(profiles.pprof()[:-3]), status=1).stderr)

    def test_frames_of_a_broken_sample_join_no_other(self):
        path = self.write(profiles.perf().replace("app 7/7 [001] 100.004000: 1000000 cpu-clock:", "?!"))
        self.assertEqual(self.folded("--weight", "count", path), ["main;spin 4", "main;walk;walk;spin 1"])

    def test_messages_of_perf_are_no_samples(self):
        warning = "Warning:\nProcessed 12 events and lost 1 chunks!\n\nCheck IO/CPU overload!\n\n"
        banner = "# ========\n# captured on : today\n" + "# a long list of processors\n" * 200
        for before in warning, warning + banner, "Failed to open /a.so, continuing without symbols\nBFD: bad value\n":
            path = self.write(before + profiles.perf())
            self.assertEqual(self.column("total_samples", path, "--from", "3.5ms"), {"main": 2, "walk": 2, "spin": 2})
            self.assertIn("line 1: it is a message from perf", self.notes(path)["bad-event"]["message"])
        path = self.write(warning + re.sub(r" 100\.\d+:", "", profiles.perf()) + warning)
        self.assertEqual(self.column("total_samples", path), profiles.TOTAL)

    def test_a_long_text_of_lines_that_all_differ(self):
        """It has more distinct frames than the reader remembers, in many batches."""
        text = "".join(f"app 7/7 {100 + i / 1000:.6f}: 1 cycles:\n\t{i:x} f{i % 3}+0x{i:x} (/app)\n\t10 main+0x1 (/app)\n\n" for i in range(270_000))
        path = self.write(text + "?!\n")
        for threads in "1", "4":
            self.env["SPANLANE_THREADS"] = threads
            done = self.cli("flamegraph", "--format", "folded", path)
            self.assertEqual(sorted(done.stdout.splitlines()), [f"main;f{i} 90000" for i in range(3)])
            self.assertIn(f"byte {len(text)}, line 1080001", done.stderr)

    def test_speedscope_closes_the_frame_that_is_named(self):
        document = json.loads(profiles.speedscope())
        events = [("O", 1, 0), ("O", 2, 1), ("C", 0, 2), ("O", 0, 3), ("C", 2, 5), ("C", 1, 9)]
        document["profiles"] = [{"type": "evented", "unit": "nanoseconds", "events": [dict(zip(("type", "frame", "at"), each)) for each in events]}]
        path = self.write(json.dumps(document))
        self.assertEqual(self.folded(path), ["main 5", "main;walk 2", "main;walk;spin 2"])
        self.assertEqual({code: note["count"] for code, note in self.notes(path).items()}, {"unmatched-end": 1, "unfinished": 1})

    def test_what_firefox_has_and_is_not_read(self):
        document = json.loads(profiles.firefox())
        thread = document["threads"][0]
        thread["samples"]["stack"][:4] = -2, "x", 99, None
        thread["frameTable"]["func"][2] = 7
        thread["nativeAllocations"] = {"length": 3, "time": [1, 2, 3], "weight": [8, 8, 8], "stack": [0, 0, 0]}
        document["counters"] = [{"name": "malloc"}]
        notes = self.notes(self.write(json.dumps(document)))
        self.assertEqual(notes["bad-event"]["count"], 4)
        self.assertIn("nativeAllocations 3, counters 1", notes["unsupported-event"]["message"])

    def test_a_thread_that_lacks_the_metric_is_named(self):
        path = self.write(profiles.perf())
        faults = self.write(profiles.perf().replace("app 7/7", "pager 8/8").replace("cpu-clock", "page-faults"), "faults")
        self.assertIn("faults, pager", self.notes(path, faults)["lacks-metric"]["message"])
        self.assertIn("profile, app", self.notes(path, faults, "--metric", "page-faults")["lacks-metric"]["message"])

    def test_a_large_recording_gets_no_lines(self):
        self.write(f"#!/bin/sh\ncat '{self.write(profiles.perf())}'\n", "perf").chmod(0o755)
        self.env["PATH"] = f"{self.folder}:{self.env['PATH']}"
        self.assertEqual(list(self.notes(self.write(b"PERFILE2" + bytes(200), "small"))), [])
        self.assertEqual(list(self.notes(self.write(b"PERFILE2" + bytes(9 << 20), "large"))), ["no-source-lines"])

    def test_carriage_returns_alone_are_named(self):
        for text in profiles.folded(), profiles.perf(), "# ninja log v5\n0\t10\t0\ta\t1\n":
            self.assertIn("carriage returns", self.cli("summary", self.write(text.replace("\n", "\r")), status=1).stderr)

    def test_a_comment_is_no_stack(self):
        self.assertEqual(self.column("self_samples", self.write(profiles.folded() + "# in all 100\n")), profiles.SELF)

    def test_symbols_are_demangled(self):
        path = self.write("_ZN3app4main17h0123456789abcdefE;_RNvCs1234_5crate4work;_ZN3Vec4pushEi 1\n")
        self.assertEqual({name.split("(")[0] for name in self.column("self_ns", path)}, {"app::main", "crate::work", "Vec::push"})

    def test_a_sleep_is_a_gap(self):
        path = self.write(profiles.perf(times=[0, 1, 2, 3, 500, 501]))
        self.assertEqual(self.column("total_ns", path)["main"], 6 * MS)
        self.assertLess(max(span["duration_ns"] for span in self.result("spans", path)), 6 * MS)
        self.assertEqual(self.column("total_samples", path, "--from", "400ms"), {"main": 2, "walk": 2, "spin": 2})

    def test_perf_data_without_perf(self):
        done = self.cli("summary", self.write(b"PERFILE2" + bytes(200)), env={**self.env, "PATH": str(self.folder)}, status=1)
        self.assertIn("perf script", done.stderr)


@unittest.skipIf(b"__asan_init" in open(CLI, "rb").read() or b"__tsan_init" in open(CLI, "rb").read(), "sanitizers reserve terabytes")
class Memory(ProfileTest):
    def within(self, mebibytes, *arguments):
        """The result of a command that must stay below a peak. A child inherits its parent's, so the parent is a small one."""
        parent = "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:], check=True); print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
        command = [sys.executable, "-c", parent, CLI, *arguments, "-o", "result.json"]
        self.assertLess(int(subprocess.check_output(command, cwd=self.folder, env=self.env, stderr=subprocess.DEVNULL)), mebibytes << 10)
        return json.loads((self.folder / "result.json").read_text())

    def test_a_label_that_differs_in_each_sample(self):
        message, strings = profiles.message, ["", "space", "bytes", "job", "request", *(f"f{i}" for i in range(1, 101))]
        path = self.write(message(
            (1, message((1, 1), (2, 2))),
            *((2, message((1, bytes(range(100, 0, -1))), (2, 8), (3, message((1, 3), (3, i % 2))), (3, message((1, 4), (3, i))))) for i in range(10_000)),
            *((4, message((1, i), (4, message((1, i))))) for i in range(1, 101)),
            *((5, message((1, i), (2, i + 4))) for i in range(1, 101)), *((6, text.encode()) for text in strings)))
        self.assertEqual([row["total_ns"] for row in self.within(60, "summary", "--filter", "arg.job=1", path)], [40_000] * 100)
        self.assertEqual(self.column("self_ns", "--filter", "arg.request<3", path), {"f100": 24})
        self.assertRegex(self.notes(path)["inner-labels"]["message"], "^1 label .* request")

    def test_an_inverted_tree_of_deep_recursion(self):
        path = self.write("".join(f"{'f;' * depth}f 1\n" for depth in range(4000)))
        rows = self.within(100, "calltree", "--inverted", "--heaviest", path)
        self.assertEqual([row["total_ns"] for row in rows], list(range(4000, 0, -1)))

    def test_deep_stacks_that_alternate(self):
        nodes = [{"id": i, "callFrame": {"functionName": f"f{i}"}, "children": [i + 1] * (i < 10_001)} for i in range(1, 10_002)]
        nodes[0] = {"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2, 20_000]}
        nodes.append({"id": 20_000, "callFrame": {"functionName": "(idle)"}})
        path = self.write(json.dumps({"nodes": nodes, "startTime": 0, "endTime": 10**6, "samples": [10_001, 20_000] * 5000, "timeDeltas": [100] * 10_000}))
        rows = self.result("summary", path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (600_000 << 10,) * 2))
        self.assertEqual({row["name"]: row["self_samples"] for row in rows}["f10001"], 5000)


class Questions(ProfileTest):
    def setUp(self):
        super().setUp()
        self.path = self.write(profiles.perf(self.write(profiles.SOURCE, "work.c")))

    def test_count_is_of_samples(self):
        self.assertEqual(self.folded("--weight", "count", self.path), ["main;spin 4", "main;walk;walk;spin 2"])

    def test_transforms(self):
        for transform, wanted in (("focus:walk", ["walk;walk;spin 2"]), ("merge:walk", ["main;spin 6"]), ("drop:walk", ["main;spin 4"]),
                                  ("collapse-recursion", ["main;spin 4", "main;walk;spin 2"]), ("collapse-module:app", ["main 6"])):
            self.assertEqual(self.folded("--weight", "count", "--transform", transform, self.path), wanted)
        self.cli("summary", "--transform", "melt:walk", self.path, status=2)

    def test_a_merged_function_with_no_caller_keeps_its_weight(self):
        self.assertEqual(self.folded("--transform", "merge:main", self.write("main 3\nmain;main 1\nmain;spin 2\n", "roots")), ["main 4", "spin 2"])

    def test_call_tree(self):
        def rows(*options):
            return [(row["name"].strip(), row["total_ns"] // MS) for row in self.result("calltree", self.path, *options)]

        self.assertEqual(rows("--depth", "2"), [("main", 6), ("spin", 4), ("walk", 2)])
        self.assertEqual(rows("--heaviest", "--depth", "1"), [("main", 6), ("spin", 4), ("walk", 2)])
        self.assertEqual(rows("--inverted", "--depth", "1"), [("spin", 6), ("main", 6), ("walk", 2)])
        self.assertEqual(rows("--callers", "spin", "--depth", "1"), [("main", 4), ("walk", 2)])
        self.assertEqual(rows("--callees", "walk"), [("spin", 2), ("walk", 2)])
        self.assertEqual(rows("--callers", "walk"), [("main", 2), ("walk", 2)])

    def test_a_stack_counts_once_for_a_callee(self):
        rows = self.result("calltree", "--callees", "f", self.write("f;g;f;g 5\nf;g 1\n", "mutual"))
        self.assertEqual([(row["name"], row["total_ns"], row["self_ns"]) for row in rows], [("g", 6, 6)])

    def test_the_heaviest_path_is_followed_to_its_end(self):
        rows = self.result("calltree", "--heaviest", self.write(";".join(f"f{i}" for i in range(500)) + " 1\n", "deep"))
        self.assertEqual([row["name"] for row in rows], [f"f{i}" for i in range(500)])

    def test_negative_weights_are_in_the_call_tree(self):
        path = self.write(profiles.pprof([(profiles.STACKS[0][0], 2), (profiles.STACKS[2][0], -2)]), "change")
        self.assertEqual([(row["name"], row["total_ns"], row["total_percent"]) for row in self.result("calltree", "--depth", "2", path)],
                         [("main", 0, 0), ("spin", 2, 50), ("walk", -2, -50)])

    def test_the_tree_of_spans_points_to_that_of_samples(self):
        trace = self.write_trace([{"ph": "X", "name": "phase", "pid": 7, "tid": 7, "ts": 100 * MS, "dur": 6000}])
        self.assertIn("--kind sample", self.cli("calltree", trace, self.path).stderr)
        self.assertEqual(self.cli("calltree", "--kind", "sample", trace, self.path).stderr, "")

    def test_mistyped_names_are_refused(self):
        for arguments in ["source", "--function", "spun"], ["calltree", "--callers", "spun"], ["diff", "--transform", "drop:spun", self.path]:
            self.assertIn("spun”", self.cli(*arguments, self.path, status=2).stderr)
        self.assertIn("source file", self.cli("source", "--function", "spin", self.write(profiles.folded(), "bare")).stderr)

    def test_one_of_two_runs_may_lack_a_transforms_function(self):
        said = self.cli("diff", "--transform", "drop:b", self.write("a 1\n", "before"), self.write("a 1\nb 5\n", "after")).stderr
        self.assertRegex(said, r"before: note: .*drop:b.*unmatched-transform")

    def test_source_lines(self):
        wanted = [(3, 5 * MS, "/* line 3 */"), (4, MS, "/* line 4 */")]
        moved = self.write(profiles.perf("/elsewhere/work.c"), "moved")
        for arguments in [self.path], [moved, "--map", f"/elsewhere={self.folder}"]:
            self.assertEqual([(row["line"], row["self_ns"], row["text"]) for row in self.result("source", *arguments) if row["self_ns"]], wanted)

    def test_the_heaviest_line_chooses_the_function(self):
        def write(*places):
            return self.write("".join(f"app 7/7 {100 + i / 1000:.6f}: 1 cycles:\n\t40{i:02x} {name}+0x1 (/bin/app)\n  {place}\n\n" for i, (name, place) in enumerate(places)))

        here = self.write(profiles.SOURCE, "here.c")
        places = [("wide", f"{here}:{line}") for line in (1, 2, 3)] + [("hot", f"{here}:7")] * 2
        self.assertEqual([row["line"] for row in self.result("source", write(*places))], [7])
        done = self.cli("source", write(*places, *[("far", "/elsewhere/far.c:9")] * 3))
        self.assertIn("/* line 7 */", done.stdout)
        self.assertIn("/elsewhere/far.c:9 is heavier", done.stderr)
        only_callers_here = self.write(profiles.perf(here).replace(f"{here}:3", "gone.c:3").replace(f"{here}:4", "gone.c:4"))
        self.assertEqual([(row["file"], row["line"]) for row in self.result("source", only_callers_here)], [("gone.c", 3), ("gone.c", 4)])

    def test_the_gate_by_a_metric(self):
        before, after = self.write("main;a 10\nmain;b 10\n", "before"), self.write("main;a 20\nmain;b 10\n", "after")
        self.cli("diff", before, after, "--fail-above", "60")
        self.assertIn("self weight went from 20 samples to 30 samples", self.cli("diff", before, after, "--fail-above", "40", status=3).stderr)
        self.assertIn("share went from 50.0% to 66.7%", self.cli("diff", before, after, "--fail-above", "30", "--shares", "--filter", "name=a", status=3).stderr)

    def test_a_run_that_is_scaled_shows_only_shares(self):
        before, after = self.write("main;a 10\nmain;b 10\n", "before"), self.write("main;a 30\nmain;b 10\n", "after")
        self.assertIn("30 samples · 75.0% · self 30 samples · before 50.0%", self.cli("flamegraph", "--base", before, "--shares", after).stdout)

    def test_two_runs_are_compared_by_one_metric(self):
        other = self.write(profiles.pprof() + profiles.message((14, 3)), "other")
        self.assertEqual({row["change_ns"] for row in self.result("diff", self.write(profiles.pprof(), "one"), other)}, {0})

    def test_converting_keeps_the_stacks(self):
        wanted = self.folded(self.path)
        for form in "json", "pprof", "speedscope":
            self.cli("convert", "--format", form, "-o", form, self.path)
            self.assertEqual(self.folded(form), wanted, form)
        self.assertEqual(self.folded(self.write("\n".join(wanted))), wanted)

    def test_pprof_keeps_every_metric_and_label(self):
        self.cli("convert", "--metric", "space", "--transform", "drop:walk", "-o", "out.pb.gz", self.write(profiles.pprof(), "heap"))
        self.assertIn(b"objects", gzip.decompress((self.folder / "out.pb.gz").read_bytes()))
        self.assertEqual(self.folded("out.pb.gz", "--filter", "arg.job=a"), ["main;spin 2048"])
        self.assertEqual(self.folded("out.pb.gz", "--metric", "objects"), ["main;spin 4"])

    def test_pprof_keeps_threads_and_their_other_events(self):
        faults = profiles.perf().replace("7/7", "7/8").replace("1000000 cpu-clock", "5 page-faults")
        self.cli("convert", "--from", "3.5ms", "-o", "out.pprof", self.write(faults + profiles.perf(), "both"))
        self.assertEqual(self.folded("out.pprof", "--filter", "arg.tid=7 arg.thread=app"), [f"main;walk;walk;spin {2 * MS}"])
        self.assertEqual(self.folded("out.pprof", "--filter", "arg.tid=8", "--metric", "page-faults"), ["main;walk;walk;spin 10"])

    def test_speedscope_keeps_counts_and_sleeps(self):
        path = self.write(profiles.perf(times=[0, 1, 2, 3, 500, 501]), "sleepy")
        self.cli("convert", "--format", "speedscope", "-o", "all", path)
        self.assertEqual(self.column("total_samples", "all"), profiles.TOTAL)
        self.assertEqual(self.column("total_ns", "all", "--from", "500ms"), {"main": 2 * MS, "walk": 2 * MS, "spin": 2 * MS})
        self.cli("convert", "--format", "speedscope", "--from", "3ms", "--filter", "name!=walk", "-o", "part", path)
        self.assertEqual(self.folded("--weight", "count", "part"), ["main;spin 3"])

    def test_any_json_name_gives_chrome_json(self):
        self.assertIn("--format speedscope", self.cli("convert", "-o", "out.speedscope.json", self.path).stderr)
        self.assertIn("traceEvents", json.loads((self.folder / "out.speedscope.json").read_text()))

    def test_bytes_are_not_written_as_time(self):
        self.assertIn("no times", self.cli("convert", "-o", "heap.pftrace", self.write(profiles.pprof()), status=1).stderr)
        self.assertFalse((self.folder / "heap.pftrace").exists())

    def test_samples_line_up_with_spans(self):
        def inside(start, *options):
            trace = self.write_trace([{"ph": "X", "name": "phase", "pid": 7, "tid": 7, "ts": start, "dur": 6000}])
            return self.column("total_samples", trace, self.path, "--from", "3.5ms", "--to", "6ms", *options)

        self.assertEqual(inside(100 * MS)["walk"], 2)
        self.assertEqual(self.notes("trace.json", self.path), {})
        self.assertEqual(inside(0), {})
        self.assertIn("--shift start", self.notes("trace.json", self.path)["other-clock"]["message"])
        self.assertEqual(self.notes("trace.json", self.path, "--shift", "start"), {})
        self.assertEqual(inside(0, "--shift", "start")["walk"], 2)


if __name__ == "__main__":
    unittest.main()

"""Sampled profiles: each reader, metrics, transforms, the call tree, source lines, comparing and converting."""
import json
import resource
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
    def test_memory_does_not_grow_with_samples_times_depth(self):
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

    def test_call_tree(self):
        def rows(*options):
            return [(row["name"].strip(), row["total_ns"] // MS) for row in self.result("calltree", self.path, *options)]

        self.assertEqual(rows("--depth", "2"), [("main", 6), ("spin", 4), ("walk", 2)])
        self.assertEqual(rows("--heaviest", "--depth", "1"), [("main", 6), ("spin", 4), ("walk", 2)])
        self.assertEqual(rows("--inverted", "--depth", "1"), [("spin", 6), ("main", 6), ("walk", 2)])
        self.assertEqual(rows("--callers", "spin", "--depth", "1")[-2:], [("main", 4), ("walk", 2)])

    def test_source_lines(self):
        wanted = [(3, 5 * MS, "/* line 3 */"), (4, MS, "/* line 4 */")]
        moved = self.write(profiles.perf("/elsewhere/work.c"), "moved")
        for arguments in [self.path], [moved, "--map", f"/elsewhere={self.folder}"]:
            self.assertEqual([(row["line"], row["self_ns"], row["text"]) for row in self.result("source", *arguments) if row["self_ns"]], wanted)

    def test_the_gate_by_a_metric(self):
        before, after = self.write("main;a 10\nmain;b 10\n", "before"), self.write("main;a 20\nmain;b 10\n", "after")
        self.cli("diff", before, after, "--fail-above", "60")
        self.cli("diff", before, after, "--fail-above", "40", status=3)

    def test_two_runs_are_compared_by_one_metric(self):
        other = self.write(profiles.pprof() + profiles.message((14, 3)), "other")
        self.assertEqual({row["change_ns"] for row in self.result("diff", self.write(profiles.pprof(), "one"), other)}, {0})

    def test_converting_keeps_the_stacks(self):
        wanted = self.folded(self.path)
        for form in "json", "pprof", "speedscope":
            self.cli("convert", "--format", form, "-o", form, self.path)
            self.assertEqual(self.folded(form), wanted, form)
        self.assertEqual(self.folded(self.write("\n".join(wanted))), wanted)

    def test_bytes_are_not_written_as_time(self):
        self.assertIn("no times", self.cli("convert", "-o", "heap.pftrace", self.write(profiles.pprof()), status=1).stderr)
        self.assertFalse((self.folder / "heap.pftrace").exists())

    def test_samples_line_up_with_spans(self):
        def inside(start, *options):
            trace = self.write_trace([{"ph": "X", "name": "phase", "pid": 7, "tid": 7, "ts": start, "dur": 6000}])
            return self.column("total_samples", trace, self.path, "--from", "3.5ms", "--to", "6ms", *options)

        self.assertEqual(inside(100 * MS)["walk"], 2)
        self.assertEqual(inside(0), {})
        self.assertEqual(inside(0, "--shift", "start")["walk"], 2)


if __name__ == "__main__":
    unittest.main()

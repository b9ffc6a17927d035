"""ninja's logs and cargo's timings: steps, runs, the critical path, estimates, and the traces beneath the steps."""
import random
import shutil
import subprocess
import unittest

from builds import DATE, MANIFEST, MS, STEPS, cargo_page, log_lines, write_clang, write_ninja
from support import DATA, CliTest


class BuildTest(CliTest):
    def table(self, name, *arguments):
        return self.result("report", "--table", name, *arguments)[name]

    def column(self, name, column, *arguments):
        return [row[column] for row in self.table(name, *arguments)]

    def notes(self, path):
        return {note["code"]: note["message"] for note in self.result("info", path)["notes"]}

    def write(self, lines, manifest=None):
        (self.folder / ".ninja_log").write_text("# ninja log v5\n" + lines)
        if manifest is not None:
            (self.folder / "build.ninja").write_text(manifest)
        return self.folder / ".ninja_log"


class Ninja(BuildTest):
    def test_steps_and_slack(self):
        for version in 5, 6, 7:
            build = write_ninja(self.folder / f"v{version}", version)
            self.assertEqual({row["output"]: (row["rule"], row["duration_ns"] // MS, row["slack_ns"] // MS) for row in self.table("steps", build)},
                             {"gen.h": ("cc", 200, 100), "obj/a.o": ("cc", 700, 100), "obj/b c.o": ("cc", 1000, 0), "app": ("link", 300, 0),
                              "checked": ("cc", 10, 0)})
            self.assertEqual(self.column("critical_path", "output", build), ["obj/b c.o", "app", "checked"])
            self.assertEqual(list(self.notes(build)), ["leftover"])

    def test_a_copy_of_the_build_in_its_folder_is_skipped(self):
        build = write_ninja(self.folder / "build")
        wanted = self.table("steps", build)
        self.cli("convert", "--filter", "kind=step", "-o", "copy.json", build)
        shutil.move(self.folder / "copy.json", build)
        self.assertEqual(self.table("steps", build), wanted)
        self.assertIn("another build", self.notes(build)["skipped-file"])

    def test_dyndep_gets_a_note(self):
        log = self.write("0\t10\t0\ta\t1\n", "rule cc\n  command = cc\nbuild a: cc\n  dyndep = a.dd\n")
        self.assertIn("dyndep", self.notes(log)["build-graph"])

    def test_steps_stay_out_of_other_tables(self):
        build = write_ninja(self.folder / "build")
        self.assertEqual({row["kind"] for row in self.result("summary", build)}, {"thread"})
        self.assertEqual(len(self.result("summary", "--filter", "kind=step", build)), 5)
        self.assertEqual(len(self.result("summary", build / ".ninja_log")), 5)
        self.assertEqual(self.result("info", build)["producer"], "clang")

    def test_traces_lie_in_their_steps(self):
        build = write_ninja(self.folder / "build")
        steps = {row["name"]: row["start_ns"] for row in self.result("spans", "--filter", "kind=step", "--no-leftovers", build)}
        traces = {row["process"]: row["start_ns"] for row in self.result("spans", "--filter", "depth=0", "--no-leftovers", build)}
        self.assertEqual(traces, {"obj/a": steps["obj/a.o"] + 10 * MS, "obj/b c": steps["obj/b c.o"] + 10 * MS})

    def test_an_earlier_run(self):
        build = write_ninja(self.folder / "build")
        self.assertEqual(self.column("runs", "steps", build), [5, 1])
        self.assertEqual(self.column("steps", "output", "--run", "1", build), ["obj/old.o"])
        self.assertEqual(self.column("files", "file", "--run", "1", "--no-leftovers", build), ["obj/old"])
        self.assertIn("no run 3", self.cli("info", "--run", "3", build, status=1).stderr)
        self.cli("info", "--run", "0", build, status=2)

    def test_a_run_that_only_its_date_gives_away(self):
        log = self.write(log_lines([(0, 300, "a.o", 1)]) + log_lines([(0, 900, "b.o", 2)], DATE + 5000 * MS))
        self.assertEqual(self.column("runs", "steps", log), [1, 1])

    def test_old_dates_do_not_split_a_run(self):
        untouched = f"0\t150\t{DATE + 150 * MS}\tversion.h\t1\n"
        linked = f"0\t2\t{DATE - 10**15}\tcopy\t2\n"
        log = self.write(untouched + linked + untouched + log_lines([(0, 900, "b.o", 3)], DATE + 60000 * MS))
        self.assertEqual(self.column("runs", "steps", log), [3, 1])

    def test_estimates(self):
        build = write_ninja(self.folder / "build")
        self.assertEqual([(row["cores"], row["estimate_ns"] // MS) for row in self.table("cores", "--cores", "3", build)], [(1, 2210), (2, 1310), (3, 1310)])
        self.assertEqual({row["output"]: row["saving_ns"] // MS for row in self.table("without", build)},
                         {"app": 300, "obj/b c.o": 100, "checked": 10, "obj/a.o": 0, "gen.h": 0})
        self.assertEqual([(row["waiting_for"], row["duration_ns"] // MS) for row in self.table("few_jobs", build)], [("app", 410)])
        self.assertIn("estimate", self.cli("report", "--table", "cores", build).stdout)

    def test_rebuilds(self):
        self.assertEqual([(row["header"], row["steps"], row["total_ns"] // MS) for row in self.table("rebuilds", write_ninja(self.folder / "build"))],
                         [("all.h", 3, 6700), ("gen.h", 1, 700)])

    def test_many_steps_wait_for_many(self):
        first, second = [f"g{i}" for i in range(50)], [f"o{i}" for i in range(50)]
        manifest = "".join(f"build {name}: cc\n" for name in first) + f"build all: phony {' '.join(first)}\n"
        manifest += "".join(f"build {name}: cc || all\n" for name in second)
        log = self.write(log_lines([(0, 100 + i, name, i) for i, name in enumerate(first)]
                                   + [(149, 200 + i, name, 50 + i) for i, name in enumerate(second)]), manifest)
        self.assertEqual(self.column("critical_path", "output", log), ["g49", "o49"])
        self.assertLess(self.result("info", log)["flows"], 200)
        self.assertEqual(self.column("cores", "estimate_ns", log)[-1], 249 * MS)

    def test_scopes_and_builddir(self):
        (self.folder / "out").mkdir()
        (self.folder / "out/.ninja_log").write_text("# ninja log v7\n" + log_lines([(0, 5, "sub/x", 1), (5, 9, "top/y:z", 2), (9, 20, "own", 3)], 0))
        (self.folder / "sub.ninja").write_text("d = sub\r\nbuild $d/x: r\r\n")
        (self.folder / "same.ninja").write_text("e = y$:z\n")
        (self.folder / "build.ninja").write_text("builddir = out\nd = top\nsubninja sub.ninja\ninclude same.ninja\n# a comment $\n"
                                                 "build $d/$e: r sub//x\nbuild $name: r top/a/../y$:z\n  name = own\n")
        self.assertEqual(self.column("critical_path", "output", "out"), ["sub/x", "top/y:z", "own"])
        self.assertEqual(self.notes("out"), {})

    def test_what_ninja_itself_writes(self):
        (self.folder / "build.ninja").write_text("rule make\n  command = sleep 0.05; touch $out\nbuild a b: make\nbuild c: make a\nbuild d: make c\n")
        subprocess.run(["ninja"], cwd=self.folder, check=True, capture_output=True)
        self.assertEqual(self.column("critical_path", "output", "."), ["a", "c", "d"])
        (self.folder / "c").unlink()
        subprocess.run(["ninja"], cwd=self.folder, check=True, capture_output=True)
        self.assertEqual(self.column("critical_path", "output", "."), ["c", "d"])

    def test_a_build_survives_converting_and_sharing(self):
        build = write_ninja(self.folder / "build")
        self.cli("convert", "-o", "a.json", build)
        self.cli("share", "-o", "a.spanlane", build)
        for name in "steps", "critical_path", "cores", "without", "rebuilds", "few_jobs":
            for copy in "a.json", "a.spanlane":
                self.assertEqual(self.table(name, copy), self.table(name, build))

    def test_markdown(self):
        build = write_ninja(self.folder / "build")
        text = self.cli("report", "--format", "markdown", build).stdout
        self.assertRegex(text, "^- The build took 1.31 s")
        self.assertIn("| obj/b c.o | 1.00 s |", text)
        log = self.write(log_lines([(0, 5, "<b>|@me_*#1", 1)]))
        self.assertIn("| \\<b\\>\\|@\u2060me\\_\\*\\#\u20601 |", self.cli("diff", "--format", "markdown", log, log).stdout)


class Damage(BuildTest):
    def test_a_cut_log(self):
        log = self.write(log_lines(STEPS)[:-12], MANIFEST)
        self.assertEqual(list(self.notes(log)), ["truncated"])
        self.assertEqual(self.column("critical_path", "output", log), ["obj/b c.o", "app"])

    def test_a_restarted_log(self):
        log = self.write(log_lines(STEPS[:2], 0) + "# ninja log v7\n" + log_lines(STEPS[2:], 0), MANIFEST)
        self.assertEqual(self.column("runs", "steps", log), [4, 1])

    def test_a_compacted_log(self):
        steps = [(100 * i, 100 * i + 400, f"o{i}", i) for i in range(40)]
        lines = (log_lines(steps[:30]) + log_lines(steps[30:], DATE + 3600000 * MS)).splitlines(keepends=True)
        random.Random(1).shuffle(lines)
        log = self.write("".join(lines))
        self.assertEqual(self.column("runs", "steps", log), [10, 30])
        self.assertIn("compacted-log", self.notes(log))
        log = self.write("".join(lines) + log_lines(steps[:3], DATE + 7200000 * MS))
        self.assertEqual(self.column("runs", "steps", log), [3, 10, 30])
        self.assertNotIn("compacted-log", self.notes(log))

    def test_no_manifest(self):
        log = self.write(log_lines(STEPS))
        self.assertIn("no build.ninja", self.notes(log)["build-graph"])
        self.assertEqual(set(self.column("steps", "slack_ns", log)), {None})
        self.assertEqual(self.table("critical_path", log), [])

    def test_cycles(self):
        for manifest, cause in (("build a: r b\nbuild b: r a\n", "cycle"), ("build a: r\nbuild b: r a p\nbuild p: phony q\nbuild q: phony p\n", "cycle"),
                                ("include build.ninja\nbuild a: r\nbuild b: r a\n", "includes itself"),
                                ("include gone.ninja\nbuild a: r\nbuild b: r a\n", "gone.ninja")):
            log = self.write(log_lines([(0, 100, "a", 1), (100, 300, "b", 2)]), manifest)
            self.assertIn(cause, self.notes(log)["build-graph"])
            self.assertEqual(self.column("critical_path", "output", log), ["a", "b"])

    def test_variables_that_double(self):
        log = self.write(log_lines([(0, 100, "a", 1)]), "x = y\n" + "x = $x$x\n" * 200 + "build a: r $x\n")
        self.assertEqual(self.column("critical_path", "output", log), ["a"])

    def test_other_versions(self):
        (self.folder / ".ninja_log").write_text("# ninja log v4\n0\t1\t0\ta\tcc a.c\n")
        self.assertRegex(self.cli("info", ".ninja_log", status=1).stderr, r"\.ninja_log: .*version 4")

    def test_any_damage_to_the_graph_keeps_the_steps(self):
        build, chance = write_ninja(self.folder / "build"), random.Random(2)
        for name in ["build.ninja", ".ninja_deps"] * 40:
            whole = (build / name).read_bytes()
            damaged = bytearray(whole[:chance.randrange(len(whole) // 2, len(whole) + 1)])
            for _ in range(3):
                damaged[chance.randrange(len(damaged))] = chance.choice(b"$|: \n{\0\xff\x80")
            (build / name).write_bytes(damaged)
            self.assertGreaterEqual(len(self.result("report", build)["steps"]), 5)
            (build / name).write_bytes(whole)


def unit(number, name, start, duration, **more):
    return {"i": number, "name": name, "version": "1.0.0", "mode": "todo", "target": "", "start": start, "duration": duration, **more}


class Cargo(BuildTest):
    OLD = [unit(0, "units", 0, 1.5, rmeta_time=0.5, unlocked_rmeta_units=[2]), unit(1, "other", 0, 2),
           unit(2, "ledger", 0.5, 1.75, unlocked_units=[3]), unit(3, "app", 2.25, 1, target=' bin "app"')]
    NEW = [unit(7, "app", 2.25, 1, target=' app "bin"'), unit(5, "ledger", 0.5, 1.75, unblocked_units=[7]), unit(9, "other", 0, 2, sections=None),
           unit(3, "units", 0, 1.5, sections=[["frontend", {"start": 0, "end": 0.5}], ["codegen", {"start": 0.5, "end": 1.5}]], unblocked_rmeta_units=[5])]

    def test_the_chain_of_last_blockers(self):
        for units in self.OLD, self.NEW:
            (self.folder / "t.html").write_text(cargo_page(units))
            self.assertEqual([name.split()[0] for name in self.column("critical_path", "output", "t.html")], ["units", "ledger", "app"])
            [first] = self.result("spans", "--filter", "name:units", "t.html")
            self.assertEqual((first["kind"], first["cat"], first["args"]["metadata_ready_ns"]), ("step", "todo", 500 * MS))

    def test_each_page_is_a_run(self):
        for name, units, date in ("a", self.OLD[:1], "2027-01-01T00:00:00Z"), ("b", self.OLD, "2027-01-02T00:00:00Z"), ("c", self.OLD, "2027-01-02T00:00:00Z"):
            (self.folder / f"cargo-timing-{name}.html").write_text(cargo_page(units, date))
        self.assertEqual(self.column("runs", "steps", "."), [4, 1])
        self.assertEqual(len(self.table("steps", "--run", "1", ".")), 1)

    def test_a_cut_page(self):
        page = cargo_page(self.OLD)
        (self.folder / "t.html").write_text(page[:page.index('"app"')])
        self.assertEqual(list(self.notes("t.html")), ["truncated"])
        self.assertEqual(len(self.table("steps", "t.html")), 3)


class WithoutLog(BuildTest):
    def test_steps_come_from_the_dates(self):
        for i in range(3):
            write_clang(self.folder / f"f{i}.json", DATE + 100 * i * MS, 150)
        (self.folder / "f0.o").write_bytes(b"\x7fELF" + bytes(range(60)))
        self.assertEqual([(row["output"], row["start_ns"] // MS) for row in self.table("steps", ".")], [("f0", 0), ("f1", 100), ("f2", 200)])
        self.assertEqual([row["track"] for row in self.result("summary", "--filter", "kind=step", "--by", "track", ".")], ["Slot 1", "Slot 2"])
        info = self.result("info", ".")
        self.assertEqual((info["files"], info["notes"]), (3, []))

    def test_a_damaged_trace_is_still_noted(self):
        shutil.copytree(DATA / "traces/clang-build", self.folder / "build")
        (self.folder / "build/empty.json").touch()
        self.assertIn("empty.json", self.notes("build")["skipped-file"])

    def test_the_probe_is_no_step(self):
        self.assertCountEqual(self.column("steps", "output", DATA / "traces/cargo-build"), ["app", "ledger", "units"])


if __name__ == "__main__":
    unittest.main()

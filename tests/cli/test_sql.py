"""`sql`, and `convert` to a database."""
import csv
import json
import random
import re
import subprocess
import unittest
from pathlib import Path

import builds
import profiles
from sql_support import EVENTS, FOR_EVER, SANITIZED, SqlTest
from support import CLANG, CLI, DATA, MIRI

MANUAL = (Path(__file__).resolve().parents[2] / "docs/sql.md").read_text(encoding="utf-8")


class Tables(SqlTest):
    def test_slices(self):
        self.assertEqual(self.rows("SELECT id, name, cat, ts, dur, self_dur, depth, parent_id, kind, detail, thread_dur, unfinished FROM slice"), [
            (0, "outer", "c", 100000, 10000, 7000, 0, None, "thread", "x\ny", 4000, 0),
            (1, "inner", None, 102000, 3000, 3000, 1, 0, "thread", None, None, 0),
            (2, "tick", None, 103000, 0, 0, 2, 1, "instant", None, None, 0),
            (3, "load", "c", 104000, 16000, 16000, 0, None, "async", None, None, 0),
            (4, "open", None, 111000, 9000, 9000, 0, None, "thread", None, None, 1)])

    def test_arguments(self):
        self.assertEqual(self.rows("SELECT key, flat_key, value_type, int_value, real_value, string_value, display_value FROM args"), [
            ("args.detail", "args.detail", "string", None, None, "x\ny", "x\ny"),
            ("args.n", "args.n", "int", -3, None, None, "-3"),
            ("args.r", "args.r", "real", None, 0.5, None, "0.5"),
            ("args.big", "args.big", "real", None, 2.0**63, None, str(2**63)),
            ("args.o.list[0]", "args.o.list", "bool", 1, None, None, "true"),
            ("args.o.list[1].z", "args.o.list.z", "null", None, None, None, None)])
        self.assertEqual(self.rows("SELECT extract_arg(arg_set_id, 'args.o.list[0]'), extract_arg(arg_set_id, 'args.n') + 1 FROM slice LIMIT 2"),
                         [(1, -2), (None, None)])

    def test_protobuf_has_debug_keys_also_once_it_is_shared(self):
        self.cli("convert", "-o", "t.pftrace", self.write_trace(EVENTS))
        self.cli("share", "-o", "t.spanlane", "t.pftrace")
        for name in "t.pftrace", "t.spanlane":
            self.assertEqual(self.rows("SELECT key FROM args WHERE int_value = -3", name), [("debug.n",)])

    def test_tracks_flows_and_counters(self):
        self.assertEqual(self.rows("SELECT DISTINCT tid, thread_name, is_main_thread, pid, process_name FROM thread_slice ORDER BY 1"),
                         [(7, None, 1, 7, None), (8, "worker", 0, 7, None)])
        self.assertEqual(self.rows("SELECT name, pid FROM process_slice"), [("load", 7)])
        self.assertEqual(self.rows("SELECT count(*), count(utid), count(upid) FROM thread_or_process_slice"), [(5, 4, 5)])
        self.assertEqual(self.rows("SELECT slice_out, slice_in FROM flow"), [(0, 4)])
        self.assertEqual(self.rows("SELECT name, ts, value FROM counter JOIN process_counter_track t ON t.id = track_id"),
                         [("heap used", 101000, 1.5), ("heap used", 115000, 4)])
        self.assertEqual(self.rows("SELECT *, trace_dur() FROM trace_bounds"), [(100000, 120000, 20000)])

    def test_the_view_narrows_them(self):
        trace = self.write_trace(EVENTS)
        counts = "SELECT " + ", ".join(f"(SELECT count(*) FROM {table})" for table in ("slice", "args", "flow", "counter", "thread"))
        self.assertEqual(self.rows(counts, trace), [(5, 6, 1, 2, 2)])
        self.assertEqual(self.rows(counts, "--filter", "name=inner", trace), [(1, 0, 0, 2, 2)])
        self.assertEqual(self.rows(counts, "--from", "6us", "--to", "8us", trace), [(2, 6, 0, 0, 2)])
        self.assertEqual(self.rows("SELECT id, parent_id, dur, view_dur FROM slice", "--filter", "name=inner", "--to", "3us", trace),
                         [(1, 0, 3000, 1000)])

    def test_samples(self):
        by_leaf = ("SELECT name, line, sum(count) FROM sample JOIN stack ON stack.id = callsite_id "
                   "JOIN frame ON frame.id = frame_id GROUP BY 1, 2")
        for path, n_all, n_in_walk in (self.write("perf.txt", profiles.perf()), 5, 2), (self.write("heap.pb", profiles.pprof()), 2, 1):
            self.assertEqual(self.rows(by_leaf, path), [("spin", 3, n_all), ("spin", 4, 1)])
            self.assertEqual(self.rows(by_leaf, "--filter", "name=walk", path), [("spin", 3, n_in_walk)])
            self.assertEqual(dict(self.rows("SELECT metric, sum(value) FROM sample_weight GROUP BY 1", path)),
                             {metric["name"]: metric["total"] for metric in self.result("info", path)["metrics"]})
            self.assertEqual(dict(self.rows("SELECT name, sum(view_self_dur) FROM slice GROUP BY 1", path)),
                             {row["name"]: row["self_ns"] for row in self.result("summary", path)})
        self.assertEqual(self.rows("SELECT count(ts), count(dur) FROM slice", path), [(0, 0)])

    def test_the_tree_of_samples(self):
        path = self.write("a.folded", "main;read 2\nmain;parse;read 3\nmain 1\nidle 4\n")
        tree = "SELECT t.name, p.name, t.self_count, t.cumulative_count FROM {0} t LEFT JOIN {0} p ON p.id = t.parent_id".format("cpu_profiling_summary_tree")
        self.assertCountEqual(self.rows(tree, path), [("main", None, 1, 6), ("read", "main", 2, 2), ("parse", "main", 0, 3), ("read", "parse", 3, 3), ("idle", None, 4, 4)])
        self.assertCountEqual(self.rows(tree, "--filter", "name=parse", path), [("main", None, 0, 3), ("parse", "main", 0, 3), ("read", "parse", 3, 3)])
        self.assertEqual(self.rows("SELECT count(callsite_id), count(tid) FROM cpu_profiling_samples", self.write("perf.txt", profiles.perf())), [(6, 6)])

    def test_flows_are_followed(self):
        spans = {"a": (1, 0, 10), "b": (2, 20, 10), "in b": (2, 24, 4), "c": (3, 40, 10), "d": (4, 60, 10), "e": (5, 0, 10)}
        events = [{"ph": "X", "name": name, "pid": 1, "tid": tid, "ts": ts, "dur": dur} for name, (tid, ts, dur) in spans.items()]
        for number, ends in enumerate([("a", "b"), ("in b", "c"), ("c", "d"), ("e", "d")]):
            events += [{"ph": phase, "bp": "e", "name": "f", "id": number, "pid": 1, "tid": spans[end][0], "ts": spans[end][1] + 1} for phase, end in zip("sf", ends)]
        for table, start, found in (("following_flow", "a", ["a", "c", "in b"]), ("following_flow", "d", []), ("preceding_flow", "c", ["a", "in b"]),
                                    ("preceding_flow", "d", ["a", "c", "e", "in b"]), ("directly_connected_flow", "c", ["c", "in b"]),
                                    ("directly_connected_flow", "b", ["a"])):
            query = f"SELECT o.name FROM slice s, {table}(s.id) JOIN slice o ON o.id = slice_out WHERE s.name = '{start}' ORDER BY 1"
            self.assertEqual([name for name, in self.rows(query, self.write_trace(events))], found, query)

    def test_steps(self):
        builds.write_ninja(self.folder / "build")
        steps = self.result("report", "--table", "steps", "build")["steps"]
        self.assertCountEqual(self.rows("SELECT output, rule, dur, slack, critical FROM step", "build"),
                              [(step["output"], step["rule"], step["duration_ns"], step["slack_ns"], step["critical"]) for step in steps])
        self.assertCountEqual(self.rows("SELECT b.output FROM step a JOIN step_dependency ON step_id = a.id "
                                        "JOIN step b ON b.id = needs_id WHERE a.output = 'app'", "build"), [("obj/a.o",), ("obj/b c.o",)])

    def test_every_trace_agrees_with_its_summary(self):
        for trace in sorted((DATA / "traces").iterdir()):
            if trace.name != "expected.json":
                with self.subTest(trace.name):
                    self.assertCountEqual(
                        self.rows("SELECT kind, coalesce(name, ''), count(*), sum(view_self_dur) FROM slice GROUP BY 1, 2", trace),
                        [(row["kind"], row["name"], row["count"], row["self_ns"]) for row in self.result("summary", trace)])


class Queries(SqlTest):
    def test_functions(self):
        numbers = "WITH t(x) AS (VALUES (4), (1), (NULL), (10), (2)) "
        self.assertEqual(self.rows(numbers + "SELECT median(x), percentile(x, 0), percentile(x, 100), percentile(x, 25) FROM t"), [(3, 1, 10, 1.75)])
        self.assertEqual(self.rows(numbers + "SELECT median(x) OVER (ROWS 1 PRECEDING) FROM t"), [(4,), (2.5,), (1,), (10,), (6,)])
        self.assertEqual(self.rows("""SELECT sqrt(16), "text", str_split('a::b', '::', 1), str_split('a', ',', 1), 'abc' REGEXP 'b.$',
                                      time_from_ms(2), time_to_us(2500), during(track_id, ts + 2000, 'load') FROM slice WHERE id = 1"""),
                         [(4, "text", "b", None, 1, 2000000, 2, "load")])

    def test_a_mistake_is_pointed_at(self):
        self.assertRegex(self.refusal("SELECT 'é';\nCREATE PERFETTO VIEW v AS SELECT 'é' FORM slice"),
                         r"line 2, column 43: .*\n  ….*FORM slice\n {39}\^{5}\n$")
        self.assertIn("empty", self.refusal("; -- nothing"))
        self.assertIn("0 to 100", self.refusal("SELECT percentile(dur, 101) FROM slice"))

    def test_slips_are_named(self):
        self.write("q.sql", "SELECT 1")
        self.assertIn("@FILE", self.refusal("q.sql"))
        self.assertIn("It has: slow", self.refusal("slwo", "--view", '{"version": 3, "queries": {"slow": "SELECT 1"}}'))
        self.assertIn("no-break space", self.refusal("SELECT\xa01"))
        self.assertIn("“$x” has no value", self.refusal("SELECT $x"))
        self.assertIn("“$b” has no value", self.refusal("CREATE PERFETTO FUNCTION f(a INT) RETURNS INT AS SELECT $b"))
        self.assertIn("has none", self.cli("sql", "SELECT 1; DROP VIEW IF EXISTS v", MIRI).stderr)

    def test_totals_and_steps_are_there_when_looked_for(self):
        n_totals = self.result("info", CLANG)["spans"]["total"]
        for test in "name LIKE 'Total %'", "kind = 'total'", "kind IN ('none', \"total\")", "name GLOB 'Total*'":
            self.assertEqual(self.rows("SELECT count(*) FROM slice WHERE " + test, CLANG), [(n_totals,)], test)
        self.assertEqual(self.rows("SELECT 'Total', max(substr(name, 1, 6) = 'T' || 'otal ') FROM slice", CLANG), [("Total", 0)])
        [(found, n_steps)] = self.rows("SELECT count(*), (SELECT count(*) FROM step) FROM slice WHERE kind = 'step'", DATA / "traces/cargo-build")
        self.assertEqual((found, n_steps > 0), (n_steps, True))

    def test_samples_beside_spans_are_there_when_told_apart(self):
        trace = DATA / "traces/chromium.json.gz"
        spans = self.result("info", trace)["spans"]
        self.assertGreater(spans["sample"], 0)
        self.assertEqual(self.rows("SELECT count(*) FROM slice", trace), [(sum(spans.values()) - spans["sample"],)])
        self.assertEqual(self.rows("SELECT count(*) FROM slice WHERE kind = 'sample'", trace), [(spans["sample"],)])
        self.assertEqual(self.rows("SELECT count(*) FROM slice", "--filter", "kind=sample", trace), [(spans["sample"],)])

    def test_a_task_has_its_source_under_perfettos_key(self):
        trace = self.write_trace([{"ph": "X", "name": "RunTask", "pid": 1, "tid": 1, "ts": 0, "dur": 1, "args": {"src_file": "a.cc", "src_func": "Post"}}])
        self.assertEqual(self.rows("SELECT extract_arg(arg_set_id, 'task.posted_from.file_name'), extract_arg(arg_set_id, 'source.function_name') FROM slice", trace),
                         [("a.cc", "Post")])

    def test_sets_of_arguments_are_numbered_by_first_use(self):
        sets = [set_id for set_id, in self.rows("SELECT arg_set_id FROM slice WHERE arg_set_id AND kind NOTNULL GROUP BY 1 ORDER BY min(id)", DATA / "traces/chromium.pftrace.gz")]
        self.assertEqual(sets, list(range(1, max(len(sets), 100) + 1)))

    def test_a_file_as_people_save_it(self):
        self.assertEqual(self.rows("@" + str(self.write("q.sql", "\ufeff-- all\r\nSELECT count(*)\r\nFROM slice;\r\n\r\n"))), [(5,)])
        self.assertRegex(self.refusal("@" + str(self.write("q.sql", "SELECT 1".encode("utf-16")))), "q.sql: .*UTF-8")
        self.assertIn("none.sql", self.refusal("@none.sql", status=1))
        self.assertIn("not overwritten", self.refusal("@" + str(self.write("q.sql", "SELECT 1")), "-o", "q.sql", status=1))


class Results(SqlTest):
    def test_cells_keep_their_types(self):
        query = "SELECT column1 AS a, 2 AS a FROM (VALUES (9007199254740993), (-0.25), ('-1'), (NULL), (x'00ff'), (CAST(x'ff' AS TEXT)))"
        self.assertEqual(self.result("sql", query, MIRI),
                         [{"a": value, "a:1": 2} for value in (9007199254740993, -0.25, "-1", None, "x'00FF'", "\ufffd")])
        self.assertEqual(self.cli("sql", "--format", "csv", "--limit", "4", query, MIRI).stdout, "a,a:1\n9007199254740993,2\n-0.25,2\n'-1,2\n,2\n")

    def test_text_keeps_every_column_and_no_control_character(self):
        lines = self.cli("sql", "SELECT *, char(27) AS 'a\tb' FROM slice", MIRI).stdout.splitlines()
        self.assertIn("thread_instruction_delta", lines[0])
        self.assertEqual(lines[-1], "… and 5,258 more rows")
        self.assertNotRegex("".join(lines), "[\x1b\t]")
        self.assertTrue(self.cli("sql", FOR_EVER + "SELECT i FROM n", MIRI).stdout.endswith("… and many more rows\n"))

    def test_they_stream(self):
        for n in 0, 8192, 8193, 20000:
            self.assertEqual(self.rows(FOR_EVER + f"SELECT i FROM n LIMIT {n}"), [(i + 1,) for i in range(n)])
            self.assertEqual(len(self.rows(FOR_EVER + "SELECT i FROM n", "--limit", str(n), MIRI)), n)
        with subprocess.Popen([CLI, "sql", "--format", "csv", FOR_EVER + "SELECT i FROM n", MIRI], stdout=subprocess.PIPE, text=True) as process:
            self.assertEqual([process.stdout.readline() for _ in range(3)], ["i\n", "1\n", "2\n"])
            process.stdout.close()
        self.assertEqual(process.returncode, 1)

    def test_sorting(self):
        self.assertEqual(self.rows("VALUES (10), ('n/a'), (9), (NULL), (-0.5), (100)", "--sort", "column1", MIRI), [(None,), (-0.5,), (9,), (10,), (100,), ("n/a",)])
        self.assertEqual(self.rows("SELECT dur FROM slice", "--sort", "dur", "--limit", "2", self.write_trace(EVENTS)), [(16000,), (10000,)])


class Limits(SqlTest):
    def test_it_reaches_nothing_else(self):
        for query in ("ATTACH 'made.db' AS other", "VACUUM INTO 'made.db'", "SELECT load_extension('made.db')", "PRAGMA temp_store_directory = '.'",
                      "SELECT * FROM pragma_database_list", "CREATE TEMP TABLE t(a); CREATE TRIGGER x AFTER INSERT ON t BEGIN SELECT 1; END"):
            self.assertIn("may only read the trace", self.refusal(query), query)
        self.assertIn("may not be modified", self.refusal("DELETE FROM slice"))
        self.assertEqual(list(self.folder.iterdir()), [])

    @unittest.skipIf(SANITIZED, "the sanitizer's own memory counts")
    def test_a_runaway_stops_at_the_budget(self):
        for ending in ("SELECT group_concat(printf('%100d', i)) FROM n", "SELECT i, zeroblob(200) FROM n ORDER BY -i", "SELECT median(i) FROM n",
                       "SELECT DISTINCT printf('%200d', i) AS t FROM n ORDER BY 1"):
            self.assertIn("memory", self.refusal(FOR_EVER + ending, "--memory", "128M", status=1))
        self.assertIn("memory", self.refusal(FOR_EVER + "SELECT i, i, i FROM n", "--memory", "128M", "--limit", "all", status=1))
        self.assertIn("memory", self.refusal("CREATE TABLE t AS " + FOR_EVER + "SELECT zeroblob(999) FROM n", "--memory", "128M", status=1))

    def test_the_deepest_query_fits_half_the_usual_stack(self):
        def nested(n):
            return "WITH a0 AS (SELECT 1 x)" + "".join(f", a{i + 1} AS (SELECT x{'+1' * 980} x FROM a{i})" for i in range(n)) + f" SELECT x FROM a{n}"

        done = subprocess.run(["sh", "-c", 'ulimit -s 4096; exec "$@"', "sh", CLI, "sql", "--format", "csv", nested(4), MIRI], capture_output=True, text=True)
        self.assertEqual(done.stdout, "x\n3921\n")
        self.assertIn("limit", self.refusal(nested(5)))

    def test_a_long_query_is_refused(self):
        self.assertIn("limit", self.refusal("SELECT 1;" * 4001))
        self.assertIn("limit", self.refusal("SELECT * FROM " + "('a'," * 4001))
        self.assertEqual(self.rows("SELECT count(*) FROM (VALUES " + ",".join(["(1,'a')"] * 9000) + ")"), [(9000,)])
        self.assertIn("limit", self.refusal("@" + str(self.write("q.sql", "SELECT 1" + " " * (128 << 10)))))
        chain = "".join(f"CREATE PERFETTO FUNCTION f{i + 1}() RETURNS INT AS SELECT f{i}();" for i in range(100))
        self.assertIn("too deeply", self.refusal("CREATE PERFETTO FUNCTION f0() RETURNS INT AS SELECT 1;" + chain + "SELECT f100()"))


class Database(SqlTest):
    def test_it_has_the_same_tables(self):
        for trace in self.write_trace(EVENTS), DATA / "traces/node.cpuprofile", DATA / "traces/cargo-build":
            database = self.convert(trace)
            self.assertEqual(database.execute("PRAGMA integrity_check").fetchall(), [("ok",)])
            for table, about in self.rows(".tables", trace):
                if not about.startswith("Called"):
                    self.assertCountEqual(database.execute(f"SELECT * FROM {table}").fetchall(), self.rows(f"SELECT * FROM {table}", trace), table)

    def test_our_indexes_give_what_sqlites_own_tables_do(self):
        view = "--filter", "name!=ParseClass", "--from", "50ms", CLANG
        database, chance = self.convert(*view), random.Random(1)
        columns = ["id", "ts", "dur", "name", "depth", "parent_id", "arg_set_id", "track_id", "detail", "stack_id"]
        known = database.execute(f"SELECT {', '.join(columns)} FROM slice").fetchall()

        def test(row):
            column, value = chance.choice(list(zip(columns, row)))
            plain = "NULL" if value is None else "'" + value.replace("'", "''") + "'" if isinstance(value, str) else str(value)
            odd = [plain + " COLLATE NOCASE", "lower(" + plain + ")", "1"] if isinstance(value, str) else [f"'{value}'", plain + " + 0.5", plain + " * 1.0", "-1", "x'31'"]
            return f"s.{column} " + chance.choice(["= {}", "= {}", "= {}", "> {}", "<= {}", ">= {}", "< {}", "IS {}", "IS NULL", "IN ({}, 3)"]).format(
                chance.choice([plain, plain, chance.choice(odd)]))

        queries = []
        for _ in range(300):
            row = chance.choice(known)
            source = chance.choice(["", "", "JOIN args a USING (arg_set_id)", "LEFT JOIN slice p ON p.id = s.parent_id",
                                    "JOIN slice c ON c.parent_id = s.id AND c.name = s.name"])
            order = chance.choice(["s.id", "s.ts DESC, s.id DESC", "s.name, s.id"])
            queries.append(f"SELECT (SELECT group_concat(id) FROM (SELECT s.id FROM slice s {source} WHERE "
                           f"{' AND '.join(test(row) for _ in range(chance.randint(1, 3)))} ORDER BY {order}))")
        queries.append("SELECT group_concat(n) FROM (SELECT count(*) AS n FROM slice GROUP BY detail)")
        found = [row for first in range(0, len(queries), 50) for row in self.rows(" UNION ALL ".join(queries[first:first + 50]), *view)]
        self.assertGreater(sum(row != (None,) for row in found), 100)
        for query, row in zip(queries, found, strict=True):
            self.assertEqual(row, database.execute(query).fetchone(), query)

    def test_texts_that_look_like_numbers_compare_as_in_sqlite(self):
        trace = self.write_trace([{"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": i, "dur": 20 - 2 * i, "args": {"n": i + 3, "t": name}}
                                  for i, name in enumerate(["5", "05", "5.0", "1e1", "10", " 7", "abc", "ABC"])])
        database = self.convert(trace)
        for source in ("args a CROSS JOIN args b ON b.string_value = a.int_value", "args a LEFT JOIN slice s ON s.name = a.int_value",
                       "slice WHERE name IN (SELECT int_value FROM args)", "slice WHERE name IN (SELECT 'abc' COLLATE NOCASE)",
                       "slice WHERE name = 'Abc' COLLATE NOCASE OR name = '1E1' COLLATE NOCASE", "slice WHERE name = 5", "slice WHERE id IN (SELECT string_value FROM args)",
                       "json_each('[5]') j CROSS JOIN slice s ON s.name = j.value", "slice WHERE name = 'abc' OR id = 3 OR ts < 1",
                       "slice a CROSS JOIN slice b ON b.parent_id IS a.parent_id", "args a CROSS JOIN args b ON b.string_value IS a.string_value",
                       "slice s LEFT JOIN slice p ON p.id IS s.parent_id WHERE p.ts IS NULL"):
            self.assertEqual(self.rows("SELECT count(*) FROM " + source, trace), database.execute("SELECT count(*) FROM " + source).fetchall(), source)

    def test_the_next_slice_is_found_by_a_search(self):
        plan = self.rows("EXPLAIN SELECT (SELECT min(ts) FROM slice b WHERE b.track_id = a.track_id AND b.ts > a.ts) FROM slice a")
        opcodes = [row[1] for row in plan]
        self.assertEqual(opcodes[opcodes.index("AggStep") + 1], "Goto")


class Manual(SqlTest):
    def test_its_queries_find_something(self):
        queries = re.findall(r"```sql\n(-- ([\w.-]+):.*?)```", MANUAL, re.DOTALL)
        self.assertEqual(len(queries), 10)
        for query, trace in queries:
            self.assertGreater(len(self.rows(query, DATA / "traces" / trace)), 1, query)

    def test_its_columns_are_the_tables(self):
        listed = re.findall(r"(?m)^\| (`.*`) \| `([a-z_ ]+)` \|$", MANUAL)
        self.assertGreater(len(listed), 15)
        for tables, columns in listed:
            for table in re.findall(r"\w+", tables):
                [heading] = csv.reader(self.cli("sql", "--format", "csv", f"SELECT * FROM {table} LIMIT 0", MIRI).stdout.splitlines())
                self.assertEqual(heading, columns.split())
        self.assertEqual({row[0] for row in self.rows(".schema")}, {row[0] for row in self.rows(".tables")})


class Tracks(SqlTest):
    def test_a_picture_has_them(self):
        view = json.loads(Path(__file__).with_name("view-version-3.json").read_text())
        self.assertEqual(self.cli("timeline", "--format", "svg", "--view", json.dumps(view), MIRI).stderr, "")
        pictures = set()
        for name in "one", "two":
            view["added_tracks"][0]["query"] = f"SELECT trace_start() AS ts, trace_dur() AS dur, '{name}' AS name"
            pictures.add(self.cli("timeline", "--format", "svg", "--view", json.dumps(view), MIRI).stdout)
        self.assertEqual(len(pictures), 2)
        view["added_tracks"][0]["query"] = "SELECT dur FROM slice"
        self.assertIn("“Slow”: the result has no column “ts”", self.cli("timeline", "--format", "svg", "--view", json.dumps(view), MIRI).stderr)

    @unittest.skipIf(SANITIZED, "the sanitizer's own memory counts")
    def test_a_runaway_stops_at_the_budget(self):
        view = {"version": 3, "added_tracks": [{"title": "t", "query": FOR_EVER + "SELECT 1 AS ts, 0 AS dur, i FROM n"}]}
        self.assertIn("“t”: the query needs more memory", self.cli("timeline", "--format", "svg", "--memory", "128M", "--view", json.dumps(view), MIRI).stderr)


if __name__ == "__main__":
    unittest.main()

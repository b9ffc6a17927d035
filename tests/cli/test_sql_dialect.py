"""What Perfetto adds to SQL, and joins by time."""
import itertools
import random
import unittest

from sql_support import FOR_EVER, SANITIZED, SqlTest
from support import CLANG


class Statements(SqlTest):
    def test_perfettos_statements(self):
        self.assertEqual(self.rows("""-- a comment; first
            INCLUDE PERFETTO MODULE slices.with_context;
            CREATE PERFETTO TABLE t(id JOINID(slice.id)) AS SELECT 9 AS id;
            CREATE OR REPLACE PERFETTO TABLE t AS SELECT id FROM slice WHERE name != ';';
            CREATE PERFETTO INDEX i ON t(id);
            DROP VIEW IF EXISTS slices;
            CREATE VIEW thread_slice AS SELECT * FROM t;
            CREATE PERFETTO FUNCTION below(id LONG, unused STRING) RETURNS LONG AS SELECT count(*) FROM descendant_slice($id);
            SELECT below(id, '') FROM thread_slice LIMIT 3;"""), [(2,), (1,), (0,)])

    def test_what_is_missing_is_named(self):
        for query, name in (("INCLUDE PERFETTO MODULE android.startup; SELECT 1", "android.startup"), ("SELECT to_timecode(1)", "to_timecode"),
                            ("SELECT * FROM sched", "sched"), ("SELECT * FROM graph_scan!(a)", "graph_scan"),
                            ("CREATE VIRTUAL TABLE j USING window()", "window"), ("SELECT nam FROM slice", "nam")):
            self.assertIn(f"“{name}” is missing", self.refusal(query))

    def test_a_function_that_is_a_table(self):
        below = ("CREATE PERFETTO FUNCTION below(id LONG, least LONG) RETURNS TABLE(name STRING, dur LONG) AS "
                 "SELECT name, dur FROM descendant_slice($id) WHERE dur >= $least;")
        self.assertEqual(self.rows(below + "SELECT * FROM below(0, 0)"), [("inner", 3000), ("tick", 0)])
        self.assertEqual(self.rows(below + "SELECT s.name, a.name, b.name FROM slice s, below(s.id, 1) a, below(s.id, 0) b"),
                         [("outer", "inner", "inner"), ("outer", "inner", "tick")])
        self.assertIn("lacks an argument", self.refusal(below + "SELECT * FROM below(0)"))
        for returned in "TABLE(a LONG)", "TABLE(b LONG, a LONG)", "LONG":
            self.assertIn("columns", self.refusal(f"CREATE PERFETTO FUNCTION f() RETURNS {returned} AS SELECT 1 a, 2 b"))
        self.assertIn("malformed JSON", self.refusal("CREATE PERFETTO FUNCTION f() RETURNS TABLE(a LONG) AS SELECT json('{') a; SELECT * FROM f"))
        again = "CREATE OR REPLACE PERFETTO FUNCTION f() RETURNS TABLE(a LONG) AS SELECT {};"
        self.assertEqual(self.rows(again.format("1 a") + "SELECT * FROM f();" + again.format("2 a") + "SELECT * FROM f()"), [(2,)])
        self.assertIn("too deeply", self.refusal(again.format("1 a") + again.format("a FROM f()") + "SELECT * FROM f()"))

    def test_the_most_parameters(self):
        def listed(n):
            return ", ".join(f"p{i} LONG" for i in range(n))

        self.assertEqual(self.rows(f'CREATE PERFETTO FUNCTION "f"({listed(16)}) RETURNS TABLE(a LONG) AS SELECT $p15 a; SELECT * FROM f{tuple(range(16))}'), [(15,)])
        for what in "FUNCTION", "MACRO":
            self.assertIn("at most 16", self.refusal(f"CREATE PERFETTO {what} f({listed(17)}) RETURNS LONG AS SELECT 1"))

    @unittest.skipIf(SANITIZED, "the sanitizer's own memory counts")
    def test_an_endless_table_stops_at_the_budget(self):
        query = "CREATE PERFETTO FUNCTION f() RETURNS TABLE(i LONG) AS " + FOR_EVER + "SELECT i FROM n; SELECT * FROM f"
        self.assertIn("memory", self.refusal(query, "--memory", "128M", status=1))

    def test_a_function_may_call_itself(self):
        self.assertEqual(self.rows("CREATE PERFETTO FUNCTION fib(n LONG) RETURNS LONG AS SELECT iif($n < 2, $n, fib($n - 1) + fib($n - 2)); SELECT fib(15)"), [(610,)])

    def test_tables_have_indexes_and_keep_their_order(self):
        table = "CREATE PERFETTO TABLE t AS SELECT * FROM thread_slice ORDER BY ts DESC; CREATE PERFETTO INDEX a ON t(dur); CREATE PERFETTO INDEX b ON slice(dur);"
        for test, search in (("b.ts BETWEEN a.ts AND a.ts + a.dur", "(ts>? AND ts<?)"), ("b.utid = a.utid AND b.ts BETWEEN a.ts AND 5", "(utid=? AND ts>? AND ts<?)"),
                             ("b.dur BETWEEN a.dur AND 5", "(dur>? AND dur<?)"), ("b.id = a.parent_id", "(id=?)")):
            self.assertIn(search, self.rows(table + f"EXPLAIN QUERY PLAN SELECT (SELECT count(*) FROM t b WHERE {test}) FROM t a")[-1][-1])
        self.assertEqual(self.rows(table + "SELECT t.ts FROM t LIMIT 2"), [(111000,), (103000,)])

    def test_a_query_may_take_our_names(self):
        self.assertEqual(self.rows("DROP VIEW IF EXISTS frame; CREATE VIEW frame AS SELECT 1; DROP VIEW IF EXISTS frame; "
                                   "DROP TABLE IF EXISTS slices; CREATE OR REPLACE PERFETTO TABLE frame AS SELECT 2; SELECT * FROM frame"), [(2,)])

    def test_a_missing_name_is_underlined_where_it_stands(self):
        self.assertRegex(self.refusal("CREATE VIEW v AS SELECT ts, durr FROM slice;\nSELECT ts FROM v"), r"(?s)line 1, column 29:.* \^{4}\n$")
        self.assertRegex(self.refusal("SELECT s.ts, s.thx FROM slice s"), r"(?s)line 1, column 14:.* \^{5}\n$")


class Macros(SqlTest):
    def test_they_are_expanded(self):
        self.assertEqual(self.rows("""
            CREATE PERFETTO MACRO less(x Expr, xx Expr) RETURNS Expr AS ($x-$xx);
            CREATE PERFETTO MACRO longest(t TableOrSubquery, n Expr) RETURNS TableOrSubquery AS
              (SELECT name, '$n' AS kept FROM $t ORDER BY less!(0, dur) LIMIT $n); -- longest!(
            CREATE PERFETTO FUNCTION f(x LONG) RETURNS LONG AS SELECT less!(1, $x);
            SELECT *, less !(less!(9, max(1, 2)), -1), f(5), cast_int!(2.7), cast_string!(1), cast_double!('0.5'), 1!=(2)
            FROM longest!((SELECT name, dur FROM slice WHERE name != 'a!(,'), 1)"""), [("load", "$n", 8, -4, 2, "1", 0.5, 1)])

    def test_a_body_stays_apart_from_its_neighbours(self):
        self.assertEqual(self.rows("CREATE PERFETTO MACRO m(x Expr) RETURNS Expr AS -$x; SELECT 10-m!(3), m!(dur)FROM slice LIMIT 1"), [(13, -10000)])

    def test_one_can_look_for_totals(self):
        self.assertEqual(self.rows("CREATE PERFETTO MACRO n(k Expr) RETURNS Expr AS (SELECT count(*) FROM slice WHERE kind = $k); SELECT n!('total')", CLANG),
                         [(self.result("info", CLANG)["spans"]["total"],)])

    def test_overlaps_are_counted(self):
        self.assertEqual(self.rows("""INCLUDE PERFETTO MODULE intervals.overlap; WITH t(at, took) AS (VALUES (1, 4), (3, 2), (5, 1), (4, -1))
                                      SELECT * FROM intervals_overlap_count!(t, at, took)"""), [(1, 1), (3, 2), (4, 3), (5, 2), (6, 1)])

    def test_a_mistake_is_shown_where_it_was_written(self):
        macro = "CREATE PERFETTO MACRO m(x Expr) RETURNS Expr AS $x + {};\n"
        for query, place in ((macro.format("oops") + "SELECT m!(1)", "line 1, column 54"), (macro.format(1) + "SELECT m!(2 * oops)", "line 2, column 15"),
                             (macro.format(1) + "SELECT m!(1), m!(2), oops", "line 2, column 22"), (macro.format(1) + "SELECT 1, m!(1, 2)", "line 2, column 11"),
                             (macro.format(1) + "SELECT m!(1) +", "line 2, column 15"), ("SELECT 1, cast_int!(1 +)", "line 1, column 11"),
                             ("SELECT cast_int!(1", "line 1, column 8"), ("CREATE PERFETTO MACRO m() AS 1", "line 1, column 27")):
            self.assertIn(place + ":", self.refusal(query), query)

    def test_they_keep_to_the_limits(self):
        for body in "m!($x)", "m!($x $x)", "m!(1) m!(1)":
            self.assertIn("“m” is called too often", self.refusal(f"CREATE PERFETTO MACRO m(x Expr) RETURNS Expr AS {body}; SELECT m!(1)"))
        self.assertIn("limit", self.refusal(f"CREATE PERFETTO MACRO m(x Expr) RETURNS Expr AS {'$x+' * 70}1; SELECT m!(m!(1))"))


class SpanJoins(SqlTest):
    def join(self, operator, sides, partitioned):
        tables = "".join(f"CREATE VIEW {name}(ts, dur, {'p' if has else name + 'p'}, {name}) AS SELECT * FROM (VALUES "
                         f"{', '.join(str(row) for row in [(0, 0, 0, 0), *rows])}) LIMIT -1 OFFSET 1;" for name, rows, has in zip("ab", sides, partitioned))
        arguments = ", ".join(name + " PARTITIONED p" * has for name, has in zip("ab", partitioned))
        return self.rows(tables + f"CREATE VIRTUAL TABLE j USING {operator}({arguments}); SELECT ts, dur, {'p' if any(partitioned) else 0}, a, b FROM j")

    def test_they_agree_with_a_look_at_each_moment(self):
        chance = random.Random(1)
        for (operator, keeps), partitioned, size in itertools.product((("SPAN_JOIN", ()), ("span_left_join", (0,)), ("SPAN_OUTER_JOIN", (0, 1))),
                                                                      itertools.product((False, True), repeat=2), (0, 3, 9)):
            sides = [[(chance.randrange(-5, 30), chance.randint(1, 8), chance.randrange(3), i) for i in range(n)] for n in chance.sample([size, 5], 2)]
            pieces = {}
            for part, moment in itertools.product({row[2] for rows, has in zip(sides, partitioned) if has for row in rows} if any(partitioned) else [0], range(-5, 40)):
                a, b = ([i for ts, dur, p, i in rows if ts <= moment < ts + dur and (p == part or not has)] for rows, has in zip(sides, partitioned))
                for pair in itertools.product(a or [None] * (1 in keeps), b or [None] * (0 in keeps)):
                    if pair != (None, None):
                        pieces[moment + 1, part, *pair] = pieces.pop((moment, part, *pair), 0) + 1
            found = self.join(operator, sides, partitioned)
            self.assertCountEqual(found, [(end - dur, dur, *rest) for (end, *rest), dur in pieces.items()], (operator, partitioned, sides))
            self.assertEqual(found, sorted(found, key=lambda row: (row[2], row[0])))

    def test_spans_of_no_length(self):
        sides = [(0, 10, 0, 1), (20, 0, 0, 2)], [(0, 0, 0, 1), (4, 0, 0, 2), (10, 0, 0, 3), (20, 0, 0, 4)]
        self.assertEqual(self.join("span_join", sides, (True, True)), [(0, 0, 0, 1, 1), (4, 0, 0, 1, 2), (20, 0, 0, 2, 4)])
        self.assertEqual(self.join("span_outer_join", sides, (True, True)),
                         [(0, 0, 0, 1, 1), (0, 4, 0, 1, None), (4, 0, 0, 1, 2), (4, 6, 0, 1, None), (10, 0, 0, None, 3), (20, 0, 0, 2, 4)])

    def test_partitions_of_any_type_and_spelling(self):
        self.assertEqual(self.rows("""CREATE VIEW a AS SELECT 0 ts, 5 dur, CAST(1 AS INT) p, 'a' x; CREATE VIEW b AS SELECT 0 ts, 5 dur, CAST(1 AS TEXT) p, 'b' y;
                                      CREATE VIRTUAL TABLE j USING span_outer_join(a PARTITIONED 'p', b PARTITIONED "P"); SELECT * FROM j"""),
                         [(0, 5, 1, "a", None), (0, 5, "1", None, "b")])

    def test_two_in_a_row_on_a_trace(self):
        self.assertEqual(self.rows("""
            CREATE VIEW work AS SELECT ts, dur, name, hash(kind) AS k FROM slice WHERE depth = 0 AND kind = 'thread';
            CREATE VIEW loads AS SELECT ts, dur FROM slice WHERE name = 'load';
            CREATE VIEW heap AS SELECT ts, lead(ts, 1, trace_end()) OVER (ORDER BY ts) - ts AS dur, value FROM counter;
            CREATE VIRTUAL TABLE IF NOT EXISTS one USING SPAN_JOIN(work PARTITIONED k, loads);
            CREATE VIRTUAL TABLE two USING SPAN_JOIN(one, heap);
            DROP TABLE one;
            SELECT name, ts, dur, value, k = hash('thread'), k = hash('async') FROM two"""),
            [("outer", 104000, 6000, 1.5, 1, 0), ("open", 111000, 4000, 1.5, 1, 0), ("open", 115000, 5000, 4, 1, 0)])

    def test_mistakes(self):
        for arguments, cause in (("slice, slice", "have a column “id”"), ("slice, trace_bounds", "“trace_bounds” needs"), ("slice PARTITIONED cpu, step", "“cpu” is missing"),
                                 ("slice PARTITIONED id, step PARTITIONED upid", "same column"), ("none, slice", "“none” is missing"), ("slice", "not expected")):
            self.assertIn(cause, self.refusal(f"CREATE VIRTUAL TABLE j USING span_join({arguments})"))


class Ends(SqlTest):
    def test_bounds_on_them_give_what_sqlite_does(self):
        view = "--filter", "name!=ParseClass", CLANG
        database = self.convert(*view)
        inner = ["slice", "thread_or_process_slice", "(SELECT id, name, ts, dur * 9 AS dur FROM slice WHERE ts + dur > 0)",
                 "(SELECT id, name, ts, -dur AS dur FROM slice)", "(SELECT id, name, dur AS ts, ts AS dur FROM slice)", "(SELECT id, name, ts - 5000000 AS ts, dur FROM slice)"]
        tests = ["b.ts >= a.ts AND b.ts + b.dur <= a.ts + a.dur", "b.ts < a.ts + a.dur AND (b.ts + b.dur) > a.ts", "a.ts + a.dur / 2.5 <= b.ts + b.dur AND b.name = a.name",
                 "(a.ts + 0.5 < b.ts + b.dur AND b.ts + b.dur >= a.ts + a.dur AND b.ts <= a.ts)", "b.ts + b.dur < a.ts OR b.ts + b.dur > a.ts + 9000000",
                 "b.ts + b.dur < a.name", "b.ts + b.dur > a.parent_id * 400000", "b.ts + b.dur > a.ts = 0", "b.id BETWEEN 0 AND b.ts + b.dur > a.ts",
                 "b.ts + a.dur > a.ts", "b.ts + b.dur * 2 > a.ts", "b.ts + b.dur > a.ts << 1", "b.ts + b.dur <> a.ts", "NOT (b.ts + b.dur > a.ts)"]
        for table in inner:
            queries = [f"SELECT count(*), sum(b.id) FROM slice a LEFT JOIN {table} b ON {test} WHERE a.id % 100 = 1" for test in tests]
            queries.append(f"SELECT count(*), sum((SELECT b.id FROM {table} b WHERE b.ts + b.dur > a.ts AND b.ts < a.ts ORDER BY b.id DESC)) FROM slice a WHERE a.id % 100 = 1")
            for query, row in zip(queries, self.rows(" UNION ALL ".join(queries), *view), strict=True):
                self.assertEqual(row, database.execute(query).fetchone(), query)

    def test_they_leave_outer_joins_whole(self):
        chance = random.Random(1)
        trace = self.write_trace([{"ph": "X", "name": "n", "pid": 1, "tid": i % 4, "ts": 10 * i, "dur": chance.choice([0, 5, 25, 39])} for i in range(40)])
        database, joins = self.convert(trace), ("JOIN", "LEFT JOIN", "LEFT OUTER JOIN", "RIGHT JOIN", "FULL JOIN")
        for first, second, table in itertools.product(joins, joins, "abc"):
            queries = []
            for test in f"{table}.ts + {table}.dur < 200000", f"(SELECT 1 WHERE 1) AND ({table}.ts + {table}.dur > 200000)":
                for places in [("1", test, "1"), ("1", "1", test)] + [(test, "1", "1")] * (table != "c"):
                    queries.append("SELECT count(*), sum(a.id), sum(b.id), sum(c.id) FROM slice a {} slice b ON a.id = b.id + 3 AND {} {} slice c ON c.id = b.id + 1 AND {} WHERE {}"
                                   .format(first, places[0], second, *places[1:]))
            for query, row in zip(queries, self.rows(" UNION ALL ".join(queries), trace), strict=True):
                self.assertEqual(row, database.execute(query).fetchone(), query)

    def test_a_join_reads_only_the_rows_nearby(self):
        """json() fails on the name of any other."""
        names = ["0" if 50 <= i < 70 or i < 8 else "no" for i in range(200)]
        trace = self.write_trace([{"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": 10 * i, "dur": 5 if i else 5000} for i, name in enumerate(names)])
        query = "SELECT count(*) FROM slice a CROSS JOIN thread_slice b WHERE json(b.name) NOTNULL AND a.id = 60 AND "
        self.assertEqual(self.rows(query + "b.ts >= a.ts AND b.ts + b.dur <= a.ts + a.dur", trace), [(1,)])
        self.assertEqual(self.rows(query + "b.ts < a.ts + a.dur AND b.ts + b.dur > a.ts", trace), [(2,)])
        self.assertEqual(self.rows("".join(f"CREATE VIEW v{i} AS SELECT 1 FROM slice WHERE ts + dur > 0;" for i in range(99)) +
                                   "SELECT count(*) FROM slice a LEFT JOIN slice b ON json(b.name) NOTNULL AND b.ts <= a.ts AND b.ts + b.dur > a.ts WHERE a.id = 60", trace), [(2,)])
        self.assertIn("malformed JSON", self.cli("sql", query + "b.ts < a.ts + a.dur AND b.ts + b.dur + 0 > a.ts", trace, status=2).stderr)

    def test_a_column_keeps_its_name(self):
        column = "(SELECT count(*) FROM slice WHERE ts + dur > 0)"
        self.assertEqual(list(self.result("sql", "SELECT " + column, CLANG)[0]), [column])
        column = "dur > 0 AND ts + dur > 5"
        self.assertEqual(list(self.result("sql", f"CREATE VIEW v AS SELECT {column} FROM slice; SELECT * FROM v", CLANG)[0]), [column])


if __name__ == "__main__":
    unittest.main()

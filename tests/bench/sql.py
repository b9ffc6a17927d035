#!/usr/bin/env python3
"""Times whole runs of `sql` against md5sum of the same generated file, and against a file of a tenth of the size.

    sql.py SPANLANE_CLI MAKE_TRACE
"""
import statistics
import sys

import inputs
from commands import RUNS, measure

WITH_ARGS = "FROM slice s JOIN args a USING (arg_set_id)"
QUERIES: dict[str, dict[str, str]] = {
    "clang": {"By name": "select name, count(*), sum(dur) from slice group by name"},
    "miri": {
        "With its parent": "SELECT p.name, count(*), sum(c.dur) FROM slice c JOIN slice p ON p.id = c.parent_id GROUP BY 1",
        "With what overlaps it": "SELECT count(*) FROM slice a JOIN slice b ON b.ts < a.ts + a.dur AND b.ts + b.dur > a.ts "
                                 "WHERE a.name = 'step' AND b.name = 'borrow_tracker'",
        "With `args`: every argument": f"SELECT count(*), sum(s.dur), sum(length(a.display_value)) {WITH_ARGS}",
        "With `args`: one name, by value":
            f"SELECT a.string_value, count(*), sum(dur) {WITH_ARGS} WHERE a.key = 'args.' || s.name AND s.name = 'borrow_tracker' GROUP BY 1",
        "With `args`: all names, by name and value":
            f"SELECT s.name, a.string_value, count(*), sum(dur) {WITH_ARGS} WHERE a.key = 'args.' || s.name GROUP BY 1, 2",
    },
}


def main() -> None:
    cli, generator = sys.argv[1:]
    print("| Input | Query | Time | ÷ `md5sum` | ÷ a tenth of the input | Peak memory |\n|---|---|---|---|---|---|")
    for shape, queries in QUERIES.items():
        with inputs.generated(generator, f"{shape} 500") as (large, _), inputs.generated(generator, f"{shape} 50") as (small, _):
            for title, query in queries.items():
                command = [cli, "sql", "--format", "csv", query]
                turns = [(measure(["md5sum", str(large)])[0], measure([*command, str(small)])[0], *measure([*command, str(large)]))
                         for _ in range(RUNS)]
                yardstick, tenth, seconds, peak = (statistics.median(each) for each in zip(*turns))
                print(f"| `{shape} 500` | {title} | {seconds:.2f} s | {seconds / yardstick:.1f} | {seconds / tenth:.1f} | {peak:,.0f} MiB |", flush=True)


if __name__ == "__main__":
    main()

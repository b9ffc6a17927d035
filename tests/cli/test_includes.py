"""Who includes a header, what removing an #include saves, what files repeat; and rustc's items and generics."""
import json
import unittest

from builds import DATE, MS, span, write_clang
from support import CLANG, DATA, CliTest

FILES = {
    "a.cpp": '#include "common.h"\n#include "tiny.h"\n',
    "b.cpp": '#include "common.h"\n/*\n#include <string>\n*/\n#if 0\n#include <string>\n#endif\n// #include <string>\n',
    "common.h": "#ifndef COMMON\n#define COMMON\n  #  include <regex>\n#endif\n",
    "tiny.h": "#ifndef TINY\n#define TINY\n#include <string>\n#endif\n",
    "usr/include/regex": "#include <string>\n#include <states>\n",
    "usr/include/string": "",
    "usr/include/states": "#include <regex>\n",
}


class Includes(CliTest):
    def setUp(self):
        """<regex> takes 100 ms, 40 of them in <string>. a.cpp would get that anyway, through a header too quick to be recorded."""
        super().setUp()
        system = f"{self.folder}/usr/lib/../include"
        events = [span("Source", 0, 110, "./common.h"), span("Source", 5, 100, f"{system}/regex"),
                  span("Source", 10, 40, f"{system}/string"), span("Source", 50, 30, f"{system}/states"),
                  span("InstantiateClass", 120, 20, "vector<int>")]
        for name in "a", "b":
            write_clang(self.folder / f"build/{name}.json", DATE, 200, events, source=f"{name}.cpp")

    def write_sources(self):
        for name, text in FILES.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def table(self, name, *options):
        return self.result("report", "--table", name, *options, "build")[name]

    def savings(self, *options):
        return {(row["includer"].split("/")[-1], row["header"].split("/")[-1]): (row["count"], row["total_ns"] // MS, row["saving_ns"] // MS, row["upper_bound"])
                for row in self.table("includes", *options)}

    def test_without_sources_it_is_an_upper_bound(self):
        self.assertEqual(self.savings()["common.h", "regex"], (2, 200, 200, True))
        self.assertIn("at most 200 ms", self.table("findings")[0]["finding"])

    def test_what_comes_in_anyway_is_no_saving(self):
        self.write_sources()
        self.assertEqual(self.savings(), {("a", "common.h"): (1, 110, 70, False), ("b", "common.h"): (1, 110, 110, False),
                                          ("common.h", "regex"): (2, 200, 160, False), ("regex", "string"): (2, 80, 40, False),
                                          ("regex", "states"): (2, 60, 60, False)})
        self.assertEqual(self.table("findings")[0], {"table": "includes", "row": 1, "finding":
                                                     "Removing the #include of regex from common.h would save 160 ms of compiling."})

    def test_own_headers(self):
        self.assertEqual({includer for includer, _ in self.savings("--own-headers")}, {"a", "b", "common.h"})
        self.assertEqual([row["detail"] for row in self.table("headers", "--own-headers")], ["./common.h"])

    def test_the_trees_of_a_header(self):
        trees = self.result("report", "--header", "regex", "build")
        self.assertEqual([(row["tree"], row["count"], row["total_ns"] // MS) for row in trees["includers"]],
                         [("regex", 2, 200), ("  common.h", 2, 200), ("    a", 1, 100), ("    b", 1, 100)])
        self.assertEqual([(row["tree"], row["total_ns"] // MS) for row in trees["included"]], [("regex", 200), ("  string", 80), ("  states", 60)])
        self.cli("report", "--header", "nothing.h", "build", status=2)

    def test_what_is_repeated(self):
        self.assertEqual([(row["header"].split("/")[-1], row["repeated_ns"] // MS) for row in self.table("precompile")], [("common.h", 110), ("regex", 100)])
        self.assertEqual([(row["detail"], row["repeated_ns"] // MS) for row in self.table("instantiate")], [("vector<int>", 20)])
        self.assertIn({"header": "common.h", "steps": 2, "total_ns": 400 * MS, "lower_bound": True}, self.table("rebuilds"))


class Names(CliTest):
    def test_a_lone_trace_is_named_after_its_source(self):
        self.assertEqual([row["file"] for row in self.result("report", "--table", "files", CLANG)["files"]], ["wordfreq.cpp"])

    def test_a_header_is_the_same_in_clang_14_and_19(self):
        rows = self.result("diff", "--by", "detail", "--filter", "name=Source", DATA / "traces/clang14.json", CLANG)
        [row] = [row for row in rows if row["detail"].endswith("/12/map")]
        self.assertEqual((row["detail"], row["status"]), ("/usr/include/c++/12/map", ""))

    def test_a_function_is_compiled_once_in_each_file(self):
        rows = self.result("report", "--table", "functions", CLANG)["functions"]
        self.assertEqual({row["compilations"] for row in rows}, {1})
        self.assertGreater(max(row["count"] for row in rows), 1)


def instance(path, arguments="", crate=2):
    return f"Instance {{ def: Item(DefId({crate}:1 ~ {path})), args: [{arguments}] }}"


class Rust(CliTest):
    def profile(self, *spans):
        """As a converted profile of the crate `app`. Times are in milliseconds."""
        path = self.folder / "profile.json"
        path.write_text(json.dumps({"spanlane": {"version": 1, "producer": "rustc"}, "traceEvents": [
            {"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "app"}},
            *({**span(name, start, length), "cat": "Query", "args": {"arg0": argument} if argument else {}} for name, start, length, argument in spans)]}))
        return path

    def table(self, name, path):
        return self.result("report", "--table", name, path)[name]

    def test_generics(self):
        of_bytes, of_words = (instance("geom[74ce]::total", argument) for argument in ("u8", "'{erased}, u32"))
        path = self.profile(("items_of_instance", 0, 5, f"({of_bytes}, UsedItems)"), ("items_of_instance", 5, 1, f"({of_bytes}, MentionedItems)"),
                            ("size_estimate", 6, 1, of_bytes), ("size_estimate", 7, 1, of_words), ("symbol_name", 8, 2, of_words),
                            ("size_estimate", 10, 9, instance("geom[74ce]::plain", "'{erased}")))
        self.assertEqual(self.table("generics", path), [{"item": "geom::total", "count": 2, "self_ns": 10 * MS}])

    def test_a_constant_of_another_crate(self):
        constant = f"PseudoCanonicalInput {{ value: GlobalId {{ instance: {instance('geom[74ce]::BIG')}, promoted: None }} }}"
        path = self.profile(("typeck", 0, 100, "app::pick"), ("eval_to_allocation_raw", 10, 80, constant))
        self.assertEqual({row["item"]: row["self_ns"] // MS for row in self.table("items", path)}, {"geom::BIG": 80, "app::pick": 20})
        self.assertEqual([row["name"] for row in self.result("spans", "--filter", "item=geom::BIG", path)], ["eval_to_allocation_raw"])

    def test_collecting_is_codegen_and_waiting_is_no_work(self):
        for outer in "generate_crate_metadata", "codegen_crate":
            path = self.profile((outer, 0, 100, None), ("collect_and_partition_mono_items", 10, 30, None))
            [crate] = self.table("crates", path)
            self.assertEqual((crate["codegen_ns"], crate["waiting_ns"]), (30 * MS, 70 * MS if outer == "codegen_crate" else 0))
        self.assertNotIn("codegen_crate", str(self.table("findings", path)))

    def test_one_spelling(self):
        path = self.profile(("typeck", 0, 1, "app::{{impl}}[1]::fmt"), ("typeck", 1, 1, "DefId(0:6 ~ app[d67b]::{impl#1}::fmt)"),
                            ("typeck", 2, 1, "app::{{impl}}::fmt"))
        for spelling in "{impl#1}", "{{impl}}[1]":
            self.assertEqual(len(self.result("spans", "--filter", f'detail:"{spelling}"', path)), 2)
        self.assertNotIn("{{", self.cli("summary", "--by", "detail", path).stdout)
        self.assertEqual({row["item"]: row["count"] for row in self.result("summary", "--by", "item", path)}, {"app::{impl#1}::fmt": 2, "app::{impl#0}::fmt": 1})

    def test_threads_are_named_for_their_work(self):
        names = [row["full_thread"] for row in self.result("summary", "--by", "full_thread", DATA / "traces/rustc-llvm.mm_profdata.gz")]
        self.assertEqual({name.rstrip("0123456789 ") for name in names}, {"Compiler", "LLVM coordinator", "LLVM worker"})


if __name__ == "__main__":
    unittest.main()

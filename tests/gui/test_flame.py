"""The Flamegraph pane in the real window."""

import json

import harness

MARGIN, ROW_HEIGHT = 6, 21

# Name, category, start and duration.
SPANS = [
    ("main", "app", 0, 1000),
    ("parse", "front", 0, 500),
    ("lex", "front", 0, 200),
    ("check", "back", 500, 300),
    ("lex", "front", 500, 50),
]


class Flamegraph(harness.WindowTest):
    @classmethod
    def write_trace(cls, name, spans):
        events = [{"ph": "X", "name": name, "cat": cat, "ts": ts, "dur": dur} for name, cat, ts, dur in spans]
        (cls.desktop.home / name).write_text(json.dumps(events))
        return cls.desktop.home / name

    def open(self, spans=SPANS):
        self.path = self.write_trace("after.json", spans)
        self.start(self.path)
        self.app.click("Flamegraph")
        self.view = self.app.find(kind="SlFlameView")
        self.app.wait_state(pane="flamegraph")

    def at(self, row, share):
        return self.view.at(share)[0], self.view.y + MARGIN + row * ROW_HEIGHT + ROW_HEIGHT // 2

    def expect(self, *texts):
        """Waits until the pane has texts that start with these."""
        self.app.wait_state()

        def shown():
            return self.app.texts("SlFlamePane")
        harness.wait(lambda: all(any(found.startswith(text) for found in shown()) for text in texts), shown)

    def expect_at(self, row, share, *texts):
        self.app.wait_state()
        self.app.move(*self.at(row, share + 0.01))
        self.app.move(*self.at(row, share))
        self.expect(*texts)

    def test_pointer(self):
        self.open()
        self.expect_at(2, 0.6, "check", "300 µs · 30.0% · self 250 µs · 1 span")
        self.app.click(self.at(2, 0.6))
        self.expect_at(2, 0.1, "check")
        self.expect_at(3, 0.15, "lex", "50.0 µs")
        self.app.click("Zoom Out", within="SlFlamePane")
        self.expect_at(2, 0.1, "parse")

        self.expect_at(3, 0.1, "lex")
        self.app.click(self.at(3, 0.1), button=3)
        self.app.click("Callers and Callees")
        self.expect_at(2, 0.5, "lex", "250 µs · 25.0%")
        self.expect_at(1, 0.9, "check", "50.0 µs")
        self.app.click(self.app.find("lex", within="GtkButton"))
        self.app.click("Inverted")
        self.expect_at(1, 0.1, "parse", "300 µs")
        self.app.click("Count")
        self.expect_at(1, 0.1, "lex", "2 · 40.0%")

    def test_keyboard(self):
        self.open()
        self.app.click(self.at(0, 0.5))
        self.app.wait_state()
        self.app.key("Down", "Down", "Right")
        self.expect("check")
        self.app.key("Return")
        self.app.wait_state()
        self.app.key("Down", "t", "ctrl+c")
        self.assertEqual(self.app.wait_state(lambda state: state["selection"])["selection"]["start"], 500000)
        self.assertEqual(self.app.clipboard(), "lex\t50.0 µs · 5.0% · self 50.0 µs · 1 span")
        self.app.key("h")
        self.app.type("LEX")
        self.expect("25.0% of the total · 250 µs")

    def test_follows_the_view_and_exports_it(self):
        self.open()
        self.app.click("By: Name")
        self.app.click("Category", within="SlKeyPicker")
        self.expect_at(2, 0.1, "front", "By: Category")
        self.app.click(self.at(2, 0.6), button=3)
        self.app.click("Hide These Spans")
        self.app.wait_state(matches=4)
        self.expect_at(2, 0.52, "front", "550 µs")

        exported = self.app.save("flame.svg", lambda: self.app.key("ctrl+e"))
        options = ["--by", "cat", "--filter", self.app.state()["view"]["filter"]]
        command = self.desktop.run(harness.SPANLANE_CLI, "flamegraph", *options, self.path)
        self.assertEqual(exported.read_text(), command.stdout)
        self.app.click(self.at(0, 0.5), button=3)
        folded = self.app.save("flame.folded", lambda: self.app.click("Export Folded Stacks…"))
        self.assertEqual(folded.read_text(), "app 450000\napp;front 350000\napp;front;front 200000\n")

        self.app.action("win.show-only", "name", "nothing")
        self.expect("No spans pass the filter")

    def test_comparison(self):
        self.open()
        self.app.action("win.answer-chooser", self.write_trace("before.json", [SPANS[0], ("parse", "front", 0, 400)]))
        self.app.action("win.compare")
        self.app.wait_state(pane="compare")
        self.app.click("Flamegraph")
        self.expect("Doubled or new")
        self.expect_at(2, 0.1, "500 µs · 50.0% · self 300 µs · 1 span · before 400 µs · +25.0%")

    def test_deep_stack_scrolls(self):
        self.open([(f"level {depth}", "", depth, 10000 - 2 * depth) for depth in range(300)])
        self.app.click(self.at(1, 0.5), button=5, repeat=200)
        self.app.move(self.view.at()[0], self.view.y + self.view.height - MARGIN - ROW_HEIGHT // 2)
        self.expect("level 299")


if __name__ == "__main__":
    harness.main()

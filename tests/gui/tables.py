"""What the tests of panes and views share: reading the table on screen, and exporting it."""

import csv
import json

import harness


class PaneTest(harness.WindowTest):
    def write(self, name, events):
        path = self.desktop.home / name
        path.write_text(json.dumps(events))
        return path

    def rows(self):
        """The texts of the table's rows on screen."""
        rows = {}
        for label in self.app.widgets(kind="GtkLabel", within="SlTableCell"):
            rows.setdefault(label.y, []).append(label.text)
        return [rows[y] for y in sorted(rows)]

    def expect_names(self, names):
        harness.wait(lambda: [row[0] for row in self.rows()][:len(names)] == names, lambda: f"{names} in {self.rows()}")

    def expect_details(self, *texts):
        harness.wait(lambda: set(texts) <= set(self.app.texts("SlDetailsPane")),
                     lambda: f"{texts} in {self.app.texts('SlDetailsPane')}")

    def expect_clipboard(self, condition):
        harness.wait(lambda: condition(self.app.clipboard() or ""), "the clipboard")

    def cell(self, text):
        return self.app.find(text, within="SlTableCell")

    def expand(self, text):
        label = self.cell(text)
        self.app.click((label.x - 10, label.at()[1]))

    def choose(self, item):
        self.app.click(item, within="GtkPopoverMenu")

    def export(self):
        with self.app.save("table.csv", lambda: self.app.action("win.export")).open(newline="") as file:
            return list(csv.DictReader(file))

    def command_csv(self, *arguments):
        return list(csv.DictReader(self.desktop.run(harness.SPANLANE_CLI, *arguments, "--format", "csv").stdout.splitlines()))

"""What was going on meanwhile, chains of flows, and undoing changes of the view."""

import json

import harness
from harness import trace_path

MIRI = trace_path("miri-shaped.json").parent.parent / "miri-two-functions.json"


class Meanwhile(harness.WindowTest):
    def select(self, text):
        self.app.action("win.filter", text)
        self.app.wait_state(matches=1)
        self.app.action("win.next-match")
        self.app.wait_state(lambda state: state["selection"])
        self.app.action("win.pane", "details")

    def test_the_function_that_costs_the_borrow_tracker_most(self):
        app = self.start(MIRI)
        app.click("Views for Miri")
        app.click("Miri Borrow Tracker by Function")
        app.find("During frame", within="SlTableView")
        self.assertLess(app.find("hot", within="SlTableView").y, app.find("main", within="SlTableView").y)
        self.assertLessEqual(app.clicks, 3)

    def test_details_say_what_was_open(self):
        app = self.start(MIRI)
        self.select("name=borrow_tracker dur=6us")
        self.assertGreater(app.find("hot").y, app.find("Meanwhile").y)

    def test_gaps_by_what_was_open(self):
        app = self.start(MIRI)
        app.action("win.pane", "gaps")
        app.click("During frame")
        app.find("hot", within="SlTableView")
        app.action("win.copy-command")
        harness.wait(lambda: " gaps --group during.frame " in (app.clipboard() or ""), "the command")

    def test_a_whole_chain(self):
        path = self.desktop.home / "chain.json"
        path.write_text(json.dumps([{"ph": "X", "name": f"hop{i}", "pid": 1, "tid": i, "ts": 10 * i, "dur": 5, "bind_id": 7,
                                     "flow_in": i > 0, "flow_out": i < 3} for i in range(4)]))
        app = self.start(path)
        self.select("name=hop0")
        app.find("Whole Chain")
        app.click("hop3")
        app.wait_state(lambda state: state["selection"]["name"] == "hop3")


class Undoing(harness.WindowTest):
    def test_back_and_forth(self):
        app = self.start(MIRI)
        views = [app.state()["view"]]
        for action, text in ("add-track", "detail"), ("filter", "data_race"), ("apply-view", "miri-components"):
            app.action(f"win.{action}", text)
            views.append(app.wait_state(lambda state: state["view"] != views[-1])["view"])
        for view in reversed(views[:-1]):
            app.key("ctrl+z")
            app.wait_state(view=view)
        app.key("ctrl+z", "ctrl+shift+z", "ctrl+shift+z")
        app.wait_state(view=views[2], matches=2)

        app.action("win.group-by", "name")
        regrouped = app.wait_state(lambda state: state["view"] != views[2])["view"]
        app.action("win.redo")
        self.assertEqual(app.wait_state()["view"], regrouped)


if __name__ == "__main__":
    harness.main()

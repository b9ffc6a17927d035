"""The man pages and bash completion are in step with --help."""

import os
import re
import tempfile
import unittest
from pathlib import Path

from support import SOURCE, run

SPANLANE = os.environ["SPANLANE"]
CLI = os.environ["SPANLANE_CLI"]
BASH_COMPLETION = Path("/usr/share/bash-completion/bash_completion")

# What bash does at a Tab. Outside of an interactive shell, compopt has nothing to act on.
PRESS_TAB = """
source "$1" && source "$2" && shift 2
compopt() { :; }
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*" COMP_POINT=${#COMP_LINE}
_spanlane
for word in "${COMPREPLY[@]}"; do echo "$word"; done
"""


def options_in_help(*command):
    return set(re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", run(*command, "--help")))


def commands():
    return re.findall(r"(?m)^  ([a-z]+)  ", run(CLI, "--help"))


def options_in_manual(text):
    tags = "".join(re.findall(r"(?m)^\.TP\n(.*\n)", text))
    return set(re.findall(r"--[\w-]+", tags.replace("\\-", "-")))


def manual_section(program, title):
    page = (SOURCE / f"data/man/{program}.1").read_text(encoding="utf-8")
    return page.split(f".SH {title}\n")[1].split(".SH ")[0]


def complete(*words, **options):
    script = SOURCE / "data/completion/spanlane-cli"
    return set(run("bash", "-c", PRESS_TAB, "bash", BASH_COMPLETION, script, *words, **options).splitlines())


class ManualTest(unittest.TestCase):
    def test_window_options(self):
        ours = {option for option in options_in_help(SPANLANE) if not option.startswith("--help-")}
        self.assertEqual(options_in_manual(manual_section("spanlane", "OPTIONS")), ours)

    def test_commands_and_their_options(self):
        common = options_in_manual(manual_section("spanlane-cli", "OPTIONS"))
        sections = dict(part.split("\n", 1) for part in manual_section("spanlane-cli", "COMMANDS").split(".SS ")[1:])
        self.assertEqual(list(sections), commands())
        self.assertEqual(common, options_in_help(CLI) | options_in_help(CLI, "summary"))
        for command, text in sections.items():
            with self.subTest(command):
                self.assertEqual(options_in_manual(text), options_in_help(CLI, command) - common)


@unittest.skipUnless(BASH_COMPLETION.exists(), "needs bash-completion")
class CompletionTest(unittest.TestCase):
    def test_commands(self):
        self.assertEqual(complete(CLI, ""), set(commands()))
        self.assertEqual(complete(CLI, "s"), {"share", "source", "spans", "sql", "summary"})

    def test_options(self):
        self.assertEqual(complete(SPANLANE, "--"), options_in_help(SPANLANE))
        for command in commands():
            self.assertEqual(complete(CLI, command, "--"), options_in_help(CLI, command))

    def test_values(self):
        self.assertEqual(complete(CLI, "summary", "--format", ""), {"table", "json", "csv", "markdown"})
        self.assertEqual(complete(CLI, "flamegraph", "--format", "f"), {"folded"})
        self.assertEqual(complete(CLI, "convert", "--format", ""), {"json", "perfetto", "pprof", "speedscope", "sqlite"})
        self.assertEqual(complete(CLI, "summary", "--by", "cat,de"), {"cat,detail", "cat,depth"})
        self.assertEqual(complete(CLI, "summary", "--limit", ""), set())
        self.assertEqual(complete(SPANLANE, "--memory", "5"), {"512M"})
        self.assertEqual(complete(SPANLANE, "--view", "clang-h"), {"clang-headers"})

    def test_files_and_saved_views(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "trace.json").touch()
            self.assertEqual(complete(CLI, "info", "tr", cwd=folder), {"trace.json"})
            self.assertEqual(complete(CLI, "summary", "--reverse", "tr", cwd=folder), {"trace.json"})
            self.assertEqual(complete(CLI, "convert", "-o", "tr", cwd=folder), {"trace.json"})

            Path(folder, "spanlane/views").mkdir(parents=True)
            Path(folder, "spanlane/views/my, (slow).json").write_text('{"version": 1}')
            offered = complete(CLI, "summary", "--view", "my", env={"XDG_DATA_HOME": folder})
            self.assertEqual(offered, {r"my\,\ \(slow\)"})


if __name__ == "__main__":
    unittest.main()

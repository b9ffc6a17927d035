"""What the tests of desktop integration share."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

APP_ID = "io.github.spanlane.Spanlane"
SOURCE = Path(__file__).resolve().parents[2]
TRACES = SOURCE / "tests/data/traces"


def require(*programs):
    """Ends the test as skipped unless all these programs are installed."""
    missing = [program for program in programs if not shutil.which(program)]
    if missing:
        print("skipped, for lack of", ", ".join(missing))
        sys.exit(77)


def run(*command, env=None, **options):
    """The output of a command that must succeed. `env` is added to the environment."""
    result = subprocess.run(
        command, env={**os.environ, **(env or {})}, capture_output=True, encoding="utf-8", timeout=120, **options
    )
    if result.returncode != 0:
        raise AssertionError(f"{command} ended with {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout

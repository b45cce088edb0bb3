"""Run the benchmarks, and print each as a Markdown table."""

from __future__ import annotations

import argparse
import os
import tempfile
from importlib import import_module
from pathlib import Path

SECTIONS = ("targets", "features", "reading", "recovery", "coverage")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"default: {', '.join(SECTIONS)}")
    parser.add_argument("--seed", type=int, default=0, help="of every table")
    options = parser.parse_args()
    # One thread for potgui and its peers alike.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    for section in options.sections or SECTIONS:
        if section not in SECTIONS:
            parser.error(f"there is no section {section}")
        print(f"\n## {section}\n")
        with tempfile.TemporaryDirectory() as folder:
            headings = next(
                rows := import_module(f"benchmarks.{section}").rows(options.seed, Path(folder))
            )
            print("|", " | ".join(headings), "|\n" + "| --- " * len(headings) + "|")
            for row in rows:
                print("|", " | ".join(row), "|", flush=True)


main()

"""The `potgui` command: the window, or work without it."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from potgui.errors import PotguiError
from potgui.parallel import use_all_cores

COMMANDS = ("fit", "predict", "compare")  # each is a module here, imported only when it is called


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:  # this is the program, and no call from somebody's script
        use_all_cores()
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    try:
        if arguments and arguments[0] in COMMANDS:
            return import_module(f"potgui.cli.{arguments[0]}").run(arguments[1:])
        return _open_window(arguments)
    except PotguiError as error:
        print(f"potgui: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("potgui: interrupted", file=sys.stderr)
        return 130


def _open_window(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="potgui",
        description="Turn a table of lab data into a formula.",
        epilog="Without the window: potgui fit, potgui predict and potgui compare; each has --help",
    )
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="a project, or tables to stack"
    )
    parser.add_argument("--example", action="store_true", help="open with an example loaded")
    options = parser.parse_args(arguments)

    from potgui.gui.app import run

    return run(options.files, options.example)

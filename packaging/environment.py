"""A fresh virtual environment, for building or for trying an install."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = "Scripts" if os.name == "nt" else "bin"


def fresh_environment(folder: Path, *requirements: str) -> Path:
    """Install these into it, and return the folder of its programs."""
    subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
    programs = folder / PROGRAMS
    install = ["-m", "pip", "install", "--quiet", "--no-compile", *requirements]
    subprocess.run([programs / "python", *install], check=True)
    return programs

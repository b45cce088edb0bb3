"""Naming the system libraries that Qt lacks on Linux, where Qt itself would abort or mislead."""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Mapping

from potgui.errors import PotguiError

# Each library, with its package on Debian and Ubuntu.
ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
ON_X11 = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}


def check_system() -> None:
    """Raise a PotguiError if Qt cannot start here."""
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    require(ALWAYS | ON_X11 if platform == "xcb" else ALWAYS)
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise PotguiError("There is no display to open a window on. Try: potgui fit FILE")


def require(packages: Mapping[str, str]) -> None:
    if missing := [library for library in packages if not _loads(library)]:
        provides = " ".join(f"'{library}()(64bit)'" for library in missing)
        raise PotguiError(
            f"Qt needs {', '.join(missing)}, which this system lacks. To install:\n"
            f"  Debian, Ubuntu: sudo apt-get install {' '.join(packages[m] for m in missing)}\n"
            f"  Fedora:         sudo dnf install {provides}"
        )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


if __name__ == "__main__":  # what the tests need, which run without a display
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    try:
        check_system()
    except PotguiError as error:
        sys.exit(str(error))

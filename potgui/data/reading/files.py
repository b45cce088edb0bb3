"""Get at a file's content, or say why that cannot be done."""

from __future__ import annotations

import re
from pathlib import Path

from potgui.errors import PotguiError

MOST_BYTES = 2 * 1024**3  # reading takes about three times a file's size in memory
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # without a list, °C is read as Chinese
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_MOST_CONTROL = 0.01  # share of control characters in something that is still text
_INSPECTED = 4_096


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise PotguiError("This is a folder. Choose a file in it.")
        if (size := path.stat().st_size) > MOST_BYTES:
            limit = MOST_BYTES / 1024**3
            raise PotguiError(f"The file has {size / 1024**3:.1f} GB; the limit is {limit:g} GB.")
        return path.read_bytes()
    except FileNotFoundError as error:
        raise PotguiError("There is no such file.") from error
    except OSError as error:
        raise PotguiError(f"The file cannot be opened: {error.strerror}.") from error


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    if encoding:
        try:
            text = data.decode(encoding)
        except LookupError as error:
            raise PotguiError(f"There is no text encoding called {encoding!r}.") from error
        except UnicodeError as error:
            raise PotguiError(f"The file is not in {encoding}: {error}.") from error
    else:
        from charset_normalizer import from_bytes

        match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
        if match is None:
            raise _not_text()
        text, encoding = str(match), match.encoding.replace("_", "-")
    text = text.rstrip("\x00\x1a")  # padding, and the end-of-file mark of old programs
    start = text[:_INSPECTED]
    if len(_CONTROL.findall(start)) > _MOST_CONTROL * len(start) or start.startswith("%PDF"):
        raise _not_text()
    return text, encoding


def _not_text() -> PotguiError:
    return PotguiError(
        "This is a binary file, or text in an unusual encoding. Export the data as CSV or as an"
        " Excel workbook, or choose the encoding."
    )

"""Get at a file's content, or say why that cannot be done."""

from __future__ import annotations

import io
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from potgui.data.reading.text import Parts, read_parts
from potgui.errors import PotguiError

MOST_BYTES = 2 * 1024**3  # the text is held in memory while it is read
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # without a list, °C is read as Chinese
_BLOCK = 1024**2
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_MOST_CONTROL = 0.01  # share of control characters in something that is still text
_INSPECTED = 4_096


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        if path.is_dir():
            raise PotguiError("This is a folder. Choose a file in it.")
        if (size := path.stat().st_size) > MOST_BYTES:
            limit = MOST_BYTES / 1024**3
            raise PotguiError(f"The file has {size / 1024**3:.1f} GB; the limit is {limit:g} GB.")
        file = path.open("rb")
    except FileNotFoundError as error:
        raise PotguiError("There is no such file.") from error
    except OSError as error:
        raise PotguiError(f"The file cannot be opened: {error.strerror}.") from error
    with file:
        yield file if file.seekable() else io.BytesIO(file.read(MOST_BYTES))


def decode(file: BinaryIO, encoding: str | None) -> tuple[Parts, str]:
    """The text, and the name of its encoding."""
    encoding = encoding or _encoding_of(file)
    file.seek(0)
    try:
        with io.TextIOWrapper(file, encoding, newline="") as stream:
            parts = read_parts(stream)
    except LookupError as error:
        raise PotguiError(f"There is no text encoding called {encoding!r}.") from error
    except UnicodeError as error:
        raise PotguiError(f"The file is not all in {encoding}. Choose the encoding.") from error
    start = parts[0][:_INSPECTED] if parts else ""
    if len(_CONTROL.findall(start)) > _MOST_CONTROL * len(start) or start.startswith("%PDF"):
        raise _not_text()
    return parts, encoding


def _encoding_of(file: BinaryIO) -> str:
    from charset_normalizer import from_bytes

    file.seek(0)
    blocks = iter(lambda: file.read(_BLOCK) + file.readline(), b"")
    telling = next((block for block in blocks if not block.isascii()), b"")
    telling += b"\0" * (len(telling) % 2)  # in UTF-16 the line end has a second byte
    # The library's ratings are made for prose: in a table they prefer Â°C to °C. So every
    # encoding that fits is let through, and the list gives the order.
    matches = from_bytes(telling, cp_isolation=_ENCODINGS, threshold=math.inf)
    fitting = {match.encoding for match in matches}
    for encoding in _ENCODINGS:
        if encoding in fitting:
            return encoding.replace("_", "-")
    raise _not_text()


def _not_text() -> PotguiError:
    return PotguiError(
        "This is a binary file, or text in an unusual encoding. Export the data as CSV or as an"
        " Excel workbook, or choose the encoding."
    )

"""Get at a file's content, or say why that cannot be done."""

from __future__ import annotations

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from potgui.data.reading.text import not_text
from potgui.errors import PotguiError

MOST_BYTES = 2 * 1024**3  # its numbers take about as much memory
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # without a list, °C is read as Chinese
_BLOCK = 1024**2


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


@contextmanager
def decoded(file: BinaryIO, encoding: str | None) -> Iterator[io.TextIOWrapper]:
    encoding = encoding or _encoding_of(file)
    file.seek(0)
    try:
        stream = io.TextIOWrapper(file, encoding, newline="")
    except LookupError as error:
        raise PotguiError(f"There is no text encoding called {encoding!r}.") from error
    try:
        with stream:
            yield stream
    except UnicodeError as error:
        raise PotguiError(f"The file is not all in {encoding}. Choose the encoding.") from error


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
    raise not_text()

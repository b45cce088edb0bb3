"""Columns in a project: one .npy file for each that differs, with nothing pickled."""

from __future__ import annotations

import hashlib
import io
import zipfile
from typing import Any

import numpy as np

from potgui.data.table import is_text
from potgui.lazy import pd

Entry = dict[str, Any]


class Arrays:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._files: dict[str, np.ndarray] = {}

    def stored(self, values: np.ndarray) -> Entry:
        """Text is stored as a number for each row, which is its place in `texts`, or -1."""
        if values.dtype == object:
            codes, texts = pd.factorize(values)
            return {**self.stored(codes.astype("<i4")), "texts": list(map(str, texts))}
        file = io.BytesIO()
        np.save(file, values, allow_pickle=False)
        name = f"arrays/{hashlib.sha256(file.getbuffer()).hexdigest()[:24]}.npy"
        if name not in self._files:
            self._files[name] = values
            self._archive.writestr(zipfile.ZipInfo(name), file.getbuffer())
        return {"file": name}

    def loaded(self, entry: Entry) -> np.ndarray:
        if (name := entry["file"]) not in self._files:
            # Unpacked, a small file could fill the memory.
            if self._archive.getinfo(name).compress_type != zipfile.ZIP_STORED:
                raise ValueError("an array is compressed")
            values = np.load(io.BytesIO(self._archive.read(name)), allow_pickle=False)
            if (
                not isinstance(values, np.ndarray)
                or values.ndim != 1
                or values.dtype.kind not in "fiubMm"
            ):
                raise ValueError("an array is not a column of numbers")
            self._files[name] = values
        if "texts" in entry:
            return np.array([*map(str, entry["texts"]), None], object)[self._files[name]]
        return self._files[name]

    def stored_frame(self, frame: pd.DataFrame) -> list[Entry]:
        return [{"name": name, **self._stored_column(column)} for name, column in frame.items()]

    def loaded_frame(self, entries: list[Entry]) -> pd.DataFrame:
        columns = {str(entry["name"]): self.loaded(entry) for entry in entries}
        frame = pd.DataFrame(columns, copy=False)
        for entry in (entry for entry in entries if "zone" in entry):
            frame[entry["name"]] = (
                frame[entry["name"]].dt.tz_localize("UTC").dt.tz_convert(entry["zone"])
            )
        return frame

    def _stored_column(self, column: pd.Series) -> Entry:
        if is_text(column):
            return self.stored(column.astype(str).mask(column.isna()).to_numpy(object))
        if isinstance(column.dtype, pd.DatetimeTZDtype):
            return {**self.stored(column.dt.tz_convert(None).to_numpy()), "zone": str(column.dt.tz)}
        is_plain = isinstance(column.dtype, np.dtype)
        return self.stored(
            column.to_numpy() if is_plain else column.to_numpy(float, na_value=np.nan)
        )

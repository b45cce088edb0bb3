"""Dates and times of day, and which of day and month comes first."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

import numpy as np

from potgui.lazy import pd

_MONTH_NAMES = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTHS = {name: number for number, name in enumerate(_MONTH_NAMES.split(), 1)}
_MONTHS |= {"mär": 3, "mrz": 3, "mai": 5, "okt": 10, "dez": 12}
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_YEAR = r"(?:\d{4}|\d\d)"
_DAY = rf"""\d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/]\d\d?[-/]{_YEAR} | \d\d?\.\ ?\d\d?\.\ ?{_YEAR}
    | \d\d?(?:st|nd|rd|th|\.)?[-/\ ]?{_MONTH}[-/,\ ]{{0,2}}{_YEAR}
    | {_MONTH}[-/\ ]\d\d?(?:st|nd|rd|th)?,?[-/\ ]{_YEAR}"""
MOMENT = re.compile(
    rf"""(?=.)(?:(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\ )?(?P<day>{_DAY})(?:$|[T_]|,?\s+))?
    (?:(?P<hours>\d{{1,4}}):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-6]\d))?(?P<fraction>[.,]\d+)?
    \s?(?P<half>[ap])?(?(half)\.?m\.?)
    \s?(?:Z|UTC|GMT)?(?:(?P<sign>[-+])(?P<zone>\d\d):?(?P<zone_minutes>\d\d)?)?)?""",
    re.VERBOSE | re.IGNORECASE,
)
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_DAY_SECONDS = 86_400
_EPOCH = date(1970, 1, 1).toordinal()
_CENTURY_PIVOT = 69  # as in POSIX: 68 is 2068 and 69 is 1969
# The wrong order turns a step of a day into one of a month, so it is far less steady.
_STEADIER = 3.0


@dataclass(frozen=True)
class Moments:
    """A column of dates or times, read in both orders of day and month."""

    by_order: dict[str, np.ndarray]
    has_days: bool
    has_clock: bool

    @property
    def order_matters(self) -> bool:
        return not np.array_equal(self.by_order["dmy"], self.by_order["mdy"], equal_nan=True)

    def at(self, clock: Moments) -> Moments:
        """These days at those times of day."""
        times = clock.by_order["dmy"]
        since_midnight = times - times.astype("datetime64[D]")
        joined = {order: days + since_midnight for order, days in self.by_order.items()}
        return Moments(joined, has_days=True, has_clock=True)


def parse_moments(texts: Sequence[str]) -> Moments:
    if _ISO_DAY.match(texts[0]):  # loggers write millions of these, and pandas is quick at them
        parsed = pd.to_datetime(list(texts), format="ISO8601", errors="coerce", utc=True)
        if not parsed.hasnans:
            values = parsed.tz_localize(None).to_numpy("datetime64[us]")
            return Moments({"dmy": values, "mdy": values}, True, any(":" in t for t in texts))
    dmy, mdy, clock = np.array([_parts(text) for text in texts]).T
    has_days = not (np.isnan(dmy).all() and np.isnan(mdy).all())
    has_clock = not np.isnan(clock).all()
    if has_days:
        clock = np.nan_to_num(clock)
    else:
        dmy = mdy = _midnights_passed(clock)
    microseconds = np.round(clock * 1e6).astype("timedelta64[us]")
    by_order = {"dmy": dmy, "mdy": mdy}
    return Moments(
        {order: days.astype("datetime64[D]") + microseconds for order, days in by_order.items()},
        has_days,
        has_clock,
    )


def order_shown(moments: Moments) -> str | None:
    """The order in which more of the dates exist or, failing that, the steps are steadier."""
    invalid = {order: int(np.isnat(values).sum()) for order, values in moments.by_order.items()}
    if invalid["dmy"] != invalid["mdy"]:
        return min(invalid, key=invalid.__getitem__)
    unsteady = {order: _unsteadiness(values) for order, values in moments.by_order.items()}
    steadier, other = sorted(unsteady, key=unsteady.__getitem__)
    return steadier if unsteady[other] > _STEADIER * unsteady[steadier] else None


def steadier_order(moments: Moments) -> str | None:
    """A guess, where the difference is too small to settle it: days, or first days of months."""
    dmy, mdy = (_unsteadiness(moments.by_order[order]) for order in ("dmy", "mdy"))
    return None if dmy == mdy else "dmy" if dmy < mdy else "mdy"


def _unsteadiness(values: np.ndarray) -> float:
    """The longest step in units of the usual one; infinite for dates that turn back."""
    steps = np.diff(values[~np.isnat(values)]).astype(float)
    steps = steps[steps != 0]
    if not steps.size:
        return 1.0
    if steps.min() < 0 < steps.max():
        return np.inf
    return float(np.abs(steps).max() / np.quantile(np.abs(steps), 0.5, method="lower"))


def _midnights_passed(clock: np.ndarray) -> np.ndarray:
    """A clock that goes back by more than half a day has passed midnight."""
    if np.nanmax(clock, initial=0) > _DAY_SECONDS:  # a duration, which never wraps
        return np.zeros(len(clock))
    steps = pd.Series(clock).ffill().diff().to_numpy()
    return np.cumsum(steps < -_DAY_SECONDS / 2).astype(float)


def _parts(text: str) -> tuple[float, float, float]:
    """Days since 1970 with the day first and with the month first, and seconds since midnight."""
    match = MOMENT.fullmatch(text)
    if not match:
        return np.nan, np.nan, np.nan
    dmy, mdy = _days(match["day"]) if match["day"] else (np.nan, np.nan)
    return dmy, mdy, _seconds(match) if match["hours"] else np.nan


def _seconds(match: re.Match[str]) -> float:
    hours, minutes = int(match["hours"]), int(match["minutes"])
    fraction = float("." + match["fraction"][1:]) if match["fraction"] else 0.0
    if match["fraction"] and not match["seconds"]:  # 12:30.5 is a stopwatch's minutes and seconds
        return 60 * hours + minutes + fraction
    if match["half"]:
        hours = hours % 12 + 12 * (match["half"] in "pP")
    if match["zone"]:
        east = 60 * int(match["zone"]) + int(match["zone_minutes"] or 0)
        minutes -= east if match["sign"] == "+" else -east
    return 3600 * hours + 60 * minutes + int(match["seconds"] or 0) + fraction


@lru_cache(maxsize=4096)
def _days(text: str) -> tuple[float, float]:
    digits = re.findall(r"\d+", text)
    numbers = [int(part) for part in digits]
    if named := re.search(_MONTH, text.lower()):
        only = _day_number(numbers[1], _MONTHS[named[0][:3]], numbers[0])
        return only, only
    if len(digits[0]) == len("YYYY"):
        only = _day_number(*numbers)
        return only, only
    first, second, year = numbers
    dmy, mdy = _day_number(year, second, first), _day_number(year, first, second)
    if "." in text and not np.isnan(dmy):  # nobody puts the month first with dots
        return dmy, dmy
    return dmy, mdy


def _day_number(year: int, month: int, day: int) -> float:
    if year < 100:
        year += 2000 if year < _CENTURY_PIVOT else 1900
    try:
        return date(year, month, day).toordinal() - _EPOCH
    except ValueError:
        return np.nan

"""Tell a unit from a word, and take the unit out of a column's name."""

from __future__ import annotations

import re

_PREFIXED = """m g s A K mol cd Hz N Pa J W C V F Ω Ω Ohm ohm Ohms ohms S Wb T H L l M eV bar Torr
    torr cal Wh Whr Ah Bq Gy Sv Da rad lx lm Oe G P St U IU VA sec Nm Osm eq emu"""
_PLAIN = """% ‰ ° ℃ ℉ Å h hr d wk yr min deg degC degF degK oC atm psi psia psig mmHg inHg mmH2O
    rpm ppm ppb ppt ppmv dB dBm dBV cps cpm sccm slm slpm AU mAU a.u. au arb. arb RFU RLU OD NTU
    PSU CFU cc in ft lb lbs lbf kgf oz gal mi mph kph kn hp BTU ha px wt wt. vol at. pct RH
    $ € £ ¥ USD EUR"""
_WORDS = """second minute hour day week month year degree radian kelvin celsius fahrenheit meter
    metre gram litre liter volt amp ampere watt joule newton pascal hertz tesla gauss micron mole
    count cell pixel percent unit inch inches feet pound angstrom sec min hr deg"""
_CYRILLIC = (
    "(?:мк|[ГМкгдсмнп])?(?:моль|Гц|Па|Дж|Вт|Кл|Ом|См|Тл|эВ|бар|[мгслАКНВФМ])|атм|ч|мин|сут|об"
)
_MULTIPLE = "(?:kilo|centi|milli|micro|nano)?"


def _any_of(words: str) -> str:
    return "|".join(map(re.escape, words.split()))


_SYMBOL = (
    rf"(?:[GMkhdcmµμunpf]?(?:{_any_of(_PREFIXED)})|{_any_of(_PLAIN)}|[°º] ?[CFK]|(?:wt|vol|at|mol)%"
    rf"|{_CYRILLIC}|%(?:RH|T)|(?i:{_MULTIPLE}(?:{_any_of(_WORDS)})s?))"
)
# A bare exponent is rarely more than 3; A260 and T5 are names.
_FACTOR = rf"\(?{_SYMBOL}(?:\^\(?[-−]?[\d.]+\)?|[-−][1-4]|(?<=[ms])[23]|[⁻¹²³⁴]+)?\)?"
_UNIT = re.compile(rf"(?:1 ?/ ?)?{_FACTOR}(?:(?: ?[/·⋅*] ?|[ .-]){_FACTOR}){{0,5}}")
_ONLY_IN_UNITS = re.compile(r"[°%µμ^²³Ω]|\w/\w{1,4}$")
_BRACKETED = re.compile(r"\[([^\[\]]*)\]|\(((?:[^()]|\([^()]*\))*)\)")
_PLAIN_BRACKETS = str.maketrans("（）［］", "()[]")
_FUNCTION = re.compile(r"(?:^|\W)(?:log\d*|ln|lg|exp|sqrt|sin|cos|tan|abs|Re|Im|f|mean|sd)$")
_RATIOS = {"S/N", "C/N", "N/P", "C/H", "H/C", "O/C", "Na/K", "A/F", "L/d", "L/H", "W/L", "L/W"}
UNITS_LABEL = re.compile(r"(?i)#?\s*(?:[a-z][ _])?(?:units?|einheit(?:en)?)(?:[ _]labels?)?:?")
_DATE_FORMAT = re.compile(r"(?i)\b(?:dd|yy|yyyy|hh)\b")


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(text))


def is_bracketed(text: str) -> bool:
    return bool(_BRACKETED.fullmatch(text))


def unbracketed(text: str) -> str:
    return text[1:-1].strip() if is_bracketed(text) else text


def split_unit(label: str) -> tuple[str, str]:
    """The name and the unit in 'T (°C)', 'T [°C]', 'T/°C' or 'T, °C'; else the label and ''."""
    label = label.translate(_PLAIN_BRACKETS)
    for match in reversed(list(_BRACKETED.finditer(label))):
        before, after = label[: match.start()], label[match.end() :]
        if before.strip() and after[:1] in ("", " ") and _holds_unit(before, match[0], after):
            return (before.rstrip(" /,_") + after).strip(), unbracketed(match[0])
    if label not in _RATIOS:
        for match in re.finditer(r"/|, ", label):
            name, unit = label[: match.start()].strip(), label[match.end() :].strip()
            if _is_name(name) and is_unit(unit):
                return _with_numerator(name, unit) if match[0] == "/" else (name, unit)
    return label, ""


def _is_name(text: str) -> bool:
    """In 1/T and 10^3/T the slash divides."""
    return bool(re.search(r"[^\W\d⁰¹²³⁴⁵⁶⁷⁸⁹]", text)) and text.count("(") == text.count(")")


def _holds_unit(before: str, brackets: str, after: str) -> bool:
    inside = unbracketed(brackets)
    if not inside or inside.isdigit() or _FUNCTION.search(before) or _DATE_FORMAT.search(inside):
        return False
    if is_unit(inside):
        return True
    return not after and (brackets[0] == "[" or bool(_ONLY_IN_UNITS.search(inside)))


def _with_numerator(name: str, unit: str) -> tuple[str, str]:
    """In 'Conc mg/L' the slash lies inside the unit. A single letter is a quantity: 'Mass m/g'."""
    head, _, last = name.replace("_", " ").rpartition(" ")
    if len(last) > 1 and is_unit(last) and last.islower() and not last.startswith("d"):
        if head:
            return name[: len(head)], f"{last}/{unit}"
        if len(last) <= len("mmol"):
            return f"{name}/{unit}", ""
    return name, unit

"""The immutable formula, its parser and its printers."""

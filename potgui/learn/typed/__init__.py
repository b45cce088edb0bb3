"""Fitting the constants of a formula that the user typed, with no starting values."""

"""The pages that put the formula to use."""

"""The pages that say how far to trust the formula."""

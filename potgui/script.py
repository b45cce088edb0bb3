"""Python that repeats an analysis."""

"""Reading and synthesizing tables."""

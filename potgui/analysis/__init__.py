"""What can be said about a result, and done with it."""

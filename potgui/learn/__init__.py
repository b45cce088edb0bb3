"""Least squares, ratings and the methods. Each method is a generator of cycles."""

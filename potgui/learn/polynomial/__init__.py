"""The search for sparse polynomials: potentials and neighbours propose, least squares decides."""

from potgui.learn.polynomial.method import polynomial

__all__ = ["polynomial"]

"""Response surfaces: lines and centred quadratics with many terms, for short tables."""

from potgui.learn.surface.choice import Surface, surface

__all__ = ["Surface", "surface"]

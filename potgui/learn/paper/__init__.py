"""The methods of Sutton and Matheus (1991), and the baselines that they are compared with."""

from potgui.learn.paper.features import SAFE_DECADES

__all__ = ["SAFE_DECADES"]

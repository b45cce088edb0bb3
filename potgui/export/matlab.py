"""A MATLAB function file that works on arrays, and in Octave."""

from __future__ import annotations

import re

from potgui.export.function import NAME, Function
from potgui.formula.printing import Notation
from potgui.formula.tree import FUNCTIONS, Expr, Level
from potgui.learn.problem import Problem

_KEYWORDS = """
    arguments break case catch classdef continue do else elseif end end_try_catch end_unwind_protect
    endarguments endclassdef endenumeration endevents endfor endfunction endif endmethods endparfor
    endproperties endspmd endswitch endwhile enumeration events for function global if methods
    otherwise parfor persistent properties return spmd switch try until unwind_protect
    unwind_protect_cleanup while varargin varargout nargin nargout
"""
# A variable hides the function of its name.
_CALLED = "NaN cellstr char double ismember pi strcmp"
_OUTPUT = "predicted"
_RESERVED = {*_KEYWORDS.split(), *_CALLED.split(), *FUNCTIONS, NAME, _OUTPUT}


def matlab_function(formula: Expr, problem: Problem) -> str:
    function = Function(formula, problem, _RESERVED)
    names = function.names

    def level(node: Level) -> str:
        name, value = names[node.name], _literal(node.level)
        return f"strcmp({name}, {value})" if isinstance(node.level, str) else f"({name} == {value})"

    notation = Notation(name=names.__getitem__, level=level, times=".*", over="./", raised=".^")
    body = [
        *(f"% {comment}" for comment in function.comments()),
        # Arithmetic on a class of integers would round at every step.
        *(
            f"{name} = {'cellstr' if each.is_text else 'double'}({name});"
            for name, each in function.arguments.items()
        ),
        *(f"{name} = {value};" for name, value in function.assignments(notation)),
        f"{_OUTPUT} = " + " ...\n        ".join(function.terms(notation)) + ";",
    ]
    for name, each in function.categories.items():
        listed = ", ".join(map(_literal, each.levels))
        known = (
            f"ismember({name}, {{{listed}}})" if each.is_text else f"ismember({name}, [{listed}])"
        )
        body.append(f"{_OUTPUT} = {_OUTPUT} + 0./{known};  % NaN for any other level")
    head = f"function {_OUTPUT} = {NAME}({', '.join(function.arguments)})"
    return "\n    ".join([head, *body]) + "\nend\n"


def _literal(level: str | float) -> str:
    if not isinstance(level, str):
        return repr(level)
    quoted = "'" + level.replace("'", "''") + "'"
    spliced, count = re.subn(r"[\x00-\x1f]", lambda found: f"', char({ord(found[0])}), '", quoted)
    return f"[{spliced}]" if count else quoted

"""What was done, in sentences: the methods paragraph and the settings."""

from __future__ import annotations

from importlib.metadata import PackageNotFoundError, version

from potgui.analysis.validation import OPTIMISTIC, PESSIMISTIC, Validation
from potgui.data.roles import Role
from potgui.formula.digits import significant
from potgui.formula.printing import LABEL
from potgui.formula.tree import free_numbers
from potgui.learn.settings import LAW_METHODS, OPERATIONS
from potgui.result import Result
from potgui.wording import counted, listed

_PAPER = "Sutton and Matheus (1991)"
_SEARCHES = {
    "auto": "a deterministic search over sparse polynomials and elementary functions, which "
    "weighs the fit against the formula's length",
    "polynomial": "a deterministic search over sparse polynomials, which weighs the fit against "
    "the number of terms",
    "laws": "a deterministic search over elementary functions, which weighs the fit against the "
    "formula's length",
    "joint": f"feature construction by joint potentials, after {_PAPER}",
    "potentials": f"feature construction by potentials, after {_PAPER}",
    "correlation": "feature construction by correlation, after Sanger (1991)",
}


def program() -> str:
    try:
        return f"potgui {version('potgui')}"
    except PackageNotFoundError:  # run from a checkout
        return "potgui"


def methods_paragraph(result: Result, validation: Validation | None = None) -> str:
    problem, steering = result.problem, result.steering
    unit = f" {problem.units[problem.target]}" if problem.target in problem.units else ""
    gaps = problem.rows_with_gaps
    excluded = len(problem.table.frame) - len(problem) - gaps
    dropped = [f"{gaps:,} with missing values"] * bool(gaps)
    dropped += [f"{excluded:,} excluded by the authors"] * bool(excluded)
    sentences = [
        f"The dependence of {problem.target} on {listed(problem.columns) or 'no input'} was "
        f"modelled with {program()}, from {counted(len(problem), 'observation')}"
        + (f" (after leaving out {listed(dropped)})." if dropped else ".")
    ]
    if result.is_searched:
        search = _SEARCHES.get(result.settings.method, f"the method “{result.settings.method}”")
        is_steered = result.is_edited or steering.pinned or steering.pruned
        revised = ", and revised by the authors" if is_steered else ""
        sentences.append(f"The form of the model was selected by {search}{revised}.")
    else:
        sentences.append("The form of the model was specified by the authors.")
    sentences += [
        f"The constants were estimated by {_regression(result)}.",
        f"The fit gave R² = {result.r_squared_text} and a root-mean-square error (RMSE) of "
        f"{result.rmse_text}{unit}.",
    ]
    if validation:
        account = validation.account.removesuffix(OPTIMISTIC).removesuffix(PESSIMISTIC)
        sentences.append(f"For cross-validation, {account[0].lower()}{account[1:]}")
        if PESSIMISTIC in validation.account:
            sentences.append("With so few observations for each constant, this is pessimistic.")
        if validation.optimistic:
            sentences.append("This is optimistic, as the form was revised with all data in view.")
    if result.is_searched:
        sentences.append(
            "Standard errors and intervals are conditional on the selected form, and do not "
            "include the uncertainty of its selection."
        )
    return " ".join(sentences)


def _regression(result: Result) -> str:
    roles = result.problem.roles
    weights = [f"by {name}" for name in roles.having(Role.WEIGHT)]
    weights += [f"by the inverse square of {name}" for name in roles.having(Role.DEVIATION)]
    weights += ["for errors in proportion to the response"] * (result.model.errors == "relative")
    is_nonlinear = any(map(free_numbers, result.model.terms))
    kind = "nonlinear" if is_nonlinear else "linear"
    return f"{kind} least squares" + (f", weighted {listed(weights)}" if weights else "")


def settings_rows(result: Result) -> dict[str, str]:
    """Those that had a part in this result."""
    settings, steering, rows = result.settings, result.steering, {}
    if typed := result.typed:
        rows["Typed formula"] = typed.model.formula
        rows["Fixed"] = listed(f"{name} = {value}" for name, value in typed.model.fixed.items())
        limits = {name: typed.model.limits(name) for name in typed.model.bounds}
        rows["Bounds"] = listed(f"{low:g} ≤ {n} ≤ {high:g}" for n, (low, high) in limits.items())
    elif result.is_searched:
        rows["Method"] = settings.method
        rows["Search"] = result.search_summary + " · edited afterwards" * result.is_edited
        rows["Limits"] = (
            f"degree {settings.max_degree}, {counted(settings.max_terms, 'term')}, "
            f"{counted(settings.max_cycles, 'cycle')}, {settings.time_limit:g} s, "
            f"tolerance {significant(settings.tolerance, 3)}"
        )
        if settings.method in LAW_METHODS:
            allowed = ", ".join(name for name in OPERATIONS if name in settings.functions)
            rows["Laws"] = f"size {settings.max_size}, effort {settings.effort}; {allowed}"
        if settings.method == "joint":
            rows["Pairs rated"] = str(settings.joint_pairs)
        rows["Pinned"] = listed(map(LABEL.write, steering.pinned))
    else:
        rows["Method"] = "the terms were given; no search"
    rows["Pruned"] = listed(LABEL.write(ban.term) for ban in steering.pruned)
    rows["Errors"] = result.model.errors
    return {name: text for name, text in rows.items() if text}

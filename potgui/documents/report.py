"""A report in one HTML file, with no scripts and no outside resources."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from potgui.analysis import alternatives
from potgui.analysis.findings import Findings
from potgui.analysis.form import lettered, named_formula
from potgui.analysis.texts import anova_texts, constant_texts, scatter_text
from potgui.analysis.validation import Validation
from potgui.analysis.verdict import LACK_OF_FIT
from potgui.data.dataset import Edit
from potgui.data.roles import Role
from potgui.documents import page
from potgui.documents.figures import figures, is_weighted, shown_rows
from potgui.documents.tables import left_out
from potgui.documents.wording import methods_paragraph, program, settings_rows
from potgui.export.mathml import MathML
from potgui.export.sources import Input, described, inputs, steps
from potgui.formula.digits import (
    r_squared_text,
    significant,
)
from potgui.formula.printing import LABEL
from potgui.formula.tree import Expr, column_names
from potgui.lazy import pd
from potgui.learn.problem import Problem
from potgui.result import Result
from potgui.wording import listed, rows_named

MOST_ROWS_LISTED = 100
MOST_TIES = 3


def html_report(
    result: Result,
    digits: int | None = None,
    validation: Validation | None = None,
    edits: Sequence[Edit] = (),
    findings: Findings | None = None,
    answers: Mapping[str, Sequence[str]] | None = None,
) -> bytes:
    """`validation` is a finished cross-validation, and `edits` are those of the dataset.

    The window passes its `findings` instead, so that the report says what it says, and the lines
    of its `answers` by their headings.
    """
    findings = findings or _findings(result, validation)
    problem, rows = result.problem, findings.rows
    shown = len(shown_rows(rows))
    remarks = [f"The plots show {shown:,} of the rows, the worst included."] * (shown < len(rows))
    remarks += ["Rings mark outliers."] * bool(rows["outlier"].any())
    origin = [problem.table.name, result.rows_summary, program(), date.today().isoformat()]
    parts = [
        page.paragraph(" · ".join(filter(None, origin)), quiet=True),
        _equation(result.formula, problem, digits),
        page.paragraph(result.units_summary, quiet=True),
        page.paragraph(findings.verdict),
        page.section("Worth checking", page.bullets(_warnings(findings))),
        *(page.section(title, page.bullets(lines)) for title, lines in (answers or {}).items()),
        page.section("Constants", *_constants(findings)),
        page.section("How well it fits", *_quality(findings)),
        page.section(
            "Plots",
            page.figures(figures(findings.predictor, rows)),
            page.paragraph(" ".join(remarks), quiet=True),
        ),
        page.section("Data", *_data(result, edits)),
        page.section("Settings", page.facts(settings_rows(result))),
        page.section("Methods", page.paragraph(methods_paragraph(result, findings.validation))),
        page.section("At full precision", *map(page.paragraph, result.export().splitlines())),
    ]
    return page.page(f"A formula for {problem.target}", parts).encode()


def _findings(result: Result, validation: Validation | None) -> Findings:
    findings = Findings.of(result)
    if not validation:
        return findings
    # The folds of an edited result held no search.
    shares = {} if result.is_edited else validation.stabilities(result)
    return replace(
        findings, alternatives=alternatives(result), validation=validation, stability=shares
    )


def _equation(formula: Expr, problem: Problem, digits: int | None, whole: bool = True) -> str:
    """With its legend, if `whole`."""
    equations: list[list[str]] = []
    for left, right in MathML().lines(formula, problem, digits, length=0):
        if left:
            equations.append([])
        # The empty name keeps a leading + or − an operator with space around it.
        equations[-1].append((left or "<mi></mi>") + right)
    return "\n".join(map(page.formula, equations if whole else equations[:1]))


def _warnings(findings: Findings) -> list[str]:
    said, rows = [*findings.result.notes, *map(str, findings.copies)], findings.rows
    if findings.lone:
        said.append(str(findings.lone))
    elif len(outliers := rows.index[rows["outlier"]]):
        said.append(f"Far from the formula, and still in the fit: {rows_named(outliers)}.")
    if len(influential := rows.index[rows["influential"]]):
        said.append(f"The constants lean heavily on {rows_named(influential)}.")
    if findings.statistics.lack_of_fit < LACK_OF_FIT:
        said.append("The formula misses the replicates by more than their scatter (lack of fit).")
    ties = [one.model for one in findings.alternatives if one.rivals(findings.result.model)]
    return said + [f"Fits as well: {LABEL.write(model.formula)}" for model in ties[:MOST_TIES]]


def _constants(findings: Findings) -> list[str]:
    result = findings.result
    caveat = "The same rows chose the terms, so the true uncertainty is larger than this."
    return [
        _equation(lettered(named_formula(result)), result.problem, None, whole=False),
        page.table(constant_texts(findings), words=["Constant", "Term", "Unit"]),
        page.paragraph(caveat * result.is_searched, quiet=True),
    ]


def _quality(findings: Findings) -> list[str]:
    result, quality, validation = findings.result, findings.statistics, findings.validation
    rows = {"R²": result.r_squared_text, "RMSE": f"{result.rmse_text} {result.problem.target_unit}"}
    if quality.freedom:
        rows["Adjusted R²"] = r_squared_text(quality.adjusted_r_squared)
        rows["Residual standard deviation"] = scatter_text(findings)
    rows["In held-out rows"] = validation.account if validation else "not cross-validated"
    return [
        page.facts(rows),
        page.table(anova_texts(findings), words=["Analysis of variance"]),
        page.paragraph("The sums of squares are weighted." * is_weighted(result), quiet=True),
    ]


def _data(result: Result, edits: Sequence[Edit]) -> list[str]:
    problem, reading = result.problem, result.problem.table.reading
    reasons, used = left_out(problem), column_names(result.formula)
    needed = inputs(result.formula, problem)
    needed += [described(name, problem) for name in steps(result.formula, problem)]
    files = [str(path) for path in reading.paths] if reading else []
    changes = Counter(edit.label for edit in edits)
    rows = {
        "Source": listed(files) or problem.table.name or "a table given in Python",
        "Read as": " ".join([f"{reading.summary}.", *reading.notes]) if reading else "",
        "Changed since": listed(
            label + f" ({n:,} times)" * (n > 1) for label, n in changes.items()
        ),
        "Rows fitted": f"{len(problem):,} of {len(reasons):,}",
        **{
            f"Left out: {reason}": rows_named(np.flatnonzero(reasons == reason), MOST_ROWS_LISTED)
            for reason in filter(None, pd.unique(reasons))
        },
        "Inputs not in the formula": listed(n for n in problem.columns if n not in used),
        "Ignored columns": listed(problem.roles.having(Role.IGNORED)),
    }
    columns = {
        "Input": [each.name for each in needed],
        "Fitted over": list(map(_extent, needed)),
        "Unit": [each.unit or "" for each in needed],
    }
    caveat = "Outside these ranges the formula is untested. " * bool(needed)
    return [
        page.facts(rows),
        page.table(columns, words=list(columns)),
        page.paragraph(f"{caveat}Rows count from the first row of data.", quiet=True),
    ]


def _extent(each: Input) -> str:
    return (
        " to ".join(significant(end, 6) for end in each.span) if each.span else listed(each.levels)
    )

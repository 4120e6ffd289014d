"""A report as tables, and as the files that can be downloaded."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from tod_demo.core import Table
from tod_demo.files import to_csv
from tod_demo.files.values import as_text
from tod_demo.study.ratings import export
from tod_demo.study.report import Report
from tod_demo.study.text import one_line

Figures = Mapping[str, Any]
SIGNIFICANCE = 0.05
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}"}  # a row's end reads [ and *
)


def _table(columns: Sequence[str], records: Iterable[Figures], digits: int) -> Table:
    def cell(value: Any) -> str:
        if not isinstance(value, float):
            return as_text(value)
        return f"{value:.{digits}f}" if value == 0 or not 0 < value < 10**-digits else f"{value:.1e}"

    return Table(tuple(columns), tuple(tuple(cell(record.get(name)) for name in columns) for record in records))


def scores_table(figures: Figures, digits: int = 4) -> Table:
    records = (
        cell | {"system": system, "criterion": criterion, "missing": len(figures["missing"].get(system, ()))}
        for system, cells in figures["scores"].items()
        for criterion, cell in cells.items()
    )
    columns = ("system", "criterion", "n", "mean", "low", "high", "contexts", "missing", "distribution")
    return _table(columns, records, digits)


def tests_table(figures: Figures, digits: int = 4) -> Table:
    records = (test | {"criterion": name} for name, tests in figures["tests"].items() for test in tests)
    return _table(("criterion", "better", "worse", "contexts", "difference", "p", "p_holm"), records, digits)


def agreement_table(figures: Figures, digits: int = 4) -> Table:
    records = (found | {"criterion": name} for name, found in figures["agreement"].items())
    return _table(("criterion", "alpha", "outputs", "ratings"), records, digits)


def annotators_table(figures: Figures, digits: int = 4) -> Table:
    records = [found | {"annotator": name} for name, found in figures["annotators"].items()]
    of_study = ("status", "done", "assigned", "skipped", "checks", "checks_passed") if figures["blind"] else ()
    return _table(("annotator", *of_study, "outputs", "median_seconds", "leniency", "ranking_holds"), records, digits)


TABLES = {"scores": scores_table, "tests": tests_table, "agreement": agreement_table, "annotators": annotators_table}


def _escape(text: str) -> str:
    return one_line(text).translate(_LATEX)


def _latex_cell(figures: Figures, system: str, criterion: str) -> str:
    if not (cell := figures["scores"][system].get(criterion)):
        return "--"
    best = max(means[criterion] for means in figures["means"].values() if criterion in means)
    text = f"{cell['mean']:.2f}"
    text = rf"\textbf{{{text}}}" if text == f"{best:.2f}" else text
    wins = sum(test["better"] == system and test["p_holm"] < SIGNIFICANCE for test in figures["tests"][criterion])
    mark = r"$^\dagger$" if wins and wins == len(figures["systems"]) - 1 else ""
    return text + mark + ("" if cell["low"] is None else rf" $\pm$ {cell['high'] - cell['mean']:.2f}")


def latex(figures: Figures) -> str:
    """It needs the booktabs package."""
    criteria = figures["criteria"]
    header = ["System", *(_escape(name[:1].upper() + name[1:]) for name in criteria), "$n$"]
    body = []
    for system, cells in figures["scores"].items():
        sizes = "--".join(dict.fromkeys(f"{pick(cell['n'] for cell in cells.values()):,}" for pick in (min, max)))
        body.append([_escape(system), *(_latex_cell(figures, system, name) for name in criteria), sizes])
    alphas = ("--" if alpha is None else f"${alpha:.2f}$" for alpha in figures["alpha"].values())
    header_line, *lines, alpha_line = (
        " & ".join(row) + r" \\" for row in (header, *body, [r"Krippendorff's $\alpha$", *alphas, ""])
    )
    caption = r"Mean human ratings $\pm$ half the 95\% interval, clustered by context; $n$ ratings per criterion."
    if any("dagger$" in line for line in lines):
        caption += r" $\dagger$: above every other system (paired $t$-tests, Holm-corrected $p < 0.05$)."
    if figures["blind"] is False:
        caption += " The ratings were not blind."
    return "\n".join(
        [
            *(r"% Needs \usepackage{booktabs}", r"\begin{table}", r"\centering"),
            rf"\begin{{tabular}}{{l{'c' * len(criteria)}r}}",
            *(r"\toprule", header_line, r"\midrule", *lines, r"\midrule", alpha_line, r"\bottomrule"),
            *(r"\end{tabular}", rf"\caption{{{caption}}}", r"\end{table}", ""),
        ]
    )


def _csv(table: Callable[[Figures], Table]) -> Callable[[Report], bytes]:
    return lambda report: to_csv(table(report.figures))


FILES: dict[str, Callable[[Report], bytes]] = {
    "table.tex": lambda report: latex(report.figures).encode(),
    **{f"{name}.csv": _csv(table) for name, table in TABLES.items()},
    "report.json": lambda report: json.dumps(report.figures, allow_nan=False).encode(),
    "methods.txt": lambda report: f"{report.figures['methods']}\n".encode(),
    "ratings.csv": lambda report: export(report.ratings),
}

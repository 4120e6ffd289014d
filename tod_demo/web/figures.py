"""The numbers and cells that the browser draws for a reply. They outlive the table, and do not keep it in memory."""

from dataclasses import asdict
from typing import Any

from tod_demo.core import Grid, Reply, Table

WHOLE_TABLE_ROWS = 12
MOST_PROBABLE_ROWS = 8
MAX_STATED_ROWS = 40
MAX_SNIPPETS = 20
MAX_CELL_CHARACTERS = 200


def _rows_to_show(grid: Grid, reply: Reply, table: Table) -> list[int]:
    """Positions in `grid`: of a small table all, in its order; else the stated and the most probable rows."""
    positions = range(len(grid.targets))
    if len(table.rows) <= WHOLE_TABLE_ROWS:
        return sorted(positions, key=grid.targets.__getitem__)
    ranked = sorted(positions, key=lambda j: [line[j] for line in reversed(grid.values)], reverse=True)
    stated = list(dict.fromkeys(cell.row for cell in reply.cells))[:MAX_STATED_ROWS]
    return [j for rank, j in enumerate(ranked) if rank < MOST_PROBABLE_ROWS or grid.targets[j] in stated]


def _clip(cell: str) -> str:
    return cell if len(cell) <= MAX_CELL_CHARACTERS else cell[:MAX_CELL_CHARACTERS] + "…"


def _rows(grid: Grid, reply: Reply, table: Table) -> dict[str, Any]:
    shown = _rows_to_show(grid, reply, table)
    values = [[line[j] for j in shown] for line in grid.values]
    return {
        "steps": grid.labels,
        "indexes": [grid.targets[j] for j in shown],
        "cells": [list(map(_clip, table.rows[grid.targets[j]])) for j in shown],
        "values": values,
        "outOfView": max(0.0, 1 - sum(values[-1])) if any(grid.values[-1]) else None,
        "total": len(table.rows),
    }


def _columns(grid: Grid, table: Table) -> dict[str, Any]:
    """A column that the grid leaves out got no attention."""
    lines = (dict(zip(grid.targets, line, strict=True)) for line in grid.values)
    return {"values": [[line.get(column, 0.0) for column in range(len(table.columns))] for line in lines]}


def figure_data(reply: Reply, table: Table | None) -> dict[str, Any]:
    """`rows` and `columns` are None where the trace has no such grid."""
    trace = reply.trace
    data: dict[str, Any] = {
        "tokens": [asdict(token) for token in trace.tokens],
        "understood": trace.understood,
        "source": reply.source,
        "snippets": [asdict(snippet) for snippet in reply.snippets[:MAX_SNIPPETS]],
        "candidates": len(reply.snippets),
        "header": table.columns if table else (),
        "rows": None,
        "columns": None,
    }
    if table and trace.rows and trace.rows.labels and trace.rows.targets:
        data["rows"] = _rows(trace.rows, reply, table)
    if table and trace.columns and trace.columns.labels:
        data["columns"] = _columns(trace.columns, table)
    return data

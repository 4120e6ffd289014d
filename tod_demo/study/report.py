"""The one report behind the page, the terminal, CSV, JSON and LaTeX: of a study, a file of ratings, or the chat."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import pandas as pd

from tod_demo.study import methods
from tod_demo.study.analysis import analyse
from tod_demo.study.database import Database
from tod_demo.study.ratings import counted, read_ratings
from tod_demo.study.results import Results, load_chat_ratings, load_results

LOWEST_SHOWN = 20


@dataclass(frozen=True)
class Report:
    """`figures` can be written as JSON. `ratings` has every row, whether it counts or not."""

    figures: dict[str, Any]
    ratings: pd.DataFrame


def _report(ratings: pd.DataFrame, figures: dict[str, Any], circumstances: Iterable[str]) -> Report:
    rows = counted(ratings)
    if rows.empty:
        return Report(figures | {"methods": ""}, ratings)
    sentences = [*methods.what_was_rated(rows, figures), *circumstances, *methods.how_it_was_analysed(figures)]
    return Report(figures | {"methods": " ".join(sentences)}, ratings)


def _lowest(results: Results, scores: dict[int, list[list[int]]]) -> list[dict[str, Any]]:
    """The outputs with the lowest mean over raters and criteria."""
    means = {number: [fmean(column) for column in zip(*given, strict=True)] for number, given in scores.items()}
    lowest = []
    for number in sorted(means, key=lambda number: (fmean(means[number]), number))[:LOWEST_SHOWN]:
        item = results.material.items[number]
        context = results.material.contexts[item.context]
        lowest.append(
            {"item": number, "context": context.label, "system": item.system, "history": context.history}
            | {"response": item.response, "means": means[number], "has_heatmap": number in results.drawn}
        )
    return lowest


def _comments(results: Results) -> list[dict[str, Any]]:
    """Those on skipped items too, which have no row in an export."""
    comments = []
    for task in results.tasks:
        if task.comment:
            item = results.material.items[task.item]
            comments.append(
                {"rater": results.people[task.annotator_id].name, "system": item.system or item.kind}
                | {"context": results.material.contexts[item.context].label, "response": item.response}
                | {"comment": task.comment, "skipped": task.state == "skipped"}
            )
    return comments


def of_study(database: Database, key: str) -> Report:
    results = load_results(database, key)
    ratings, design, outputs = results.ratings(), results.study.design, len(results.material.outputs)
    figures = analyse(counted(ratings))
    scores = defaultdict(list)
    for task, use in results.rated():
        if use == "rating":
            scores[task.item].append(task.scores)
    figures |= {
        "title": results.study.name,
        "blind": True,
        "scale": list(design.scale),
        "progress": {
            "ratings": sum(map(len, scores.values())),
            "planned": outputs * design.ratings_per_output,
            "outputs_short": outputs - sum(len(given) == design.ratings_per_output for given in scores.values()),
        },
        "annotators": {name: done | figures["annotators"].get(name, {}) for name, done in results.progress().items()},
        "missing": results.material.missing(),
        "lowest": _lowest(results, scores),
        "comments": _comments(results),
    }
    return _report(ratings, figures, methods.how_it_was_run(results, figures))


def of_file(path: Path) -> Report:
    """An output counts as missing if another system was rated in its context. Whether raters were blind is unknown."""
    ratings, blank = read_ratings(path)
    rows = counted(ratings)
    figures = analyse(rows)
    contexts, rated = rows["context"].unique().tolist(), rows.groupby("system")["context"].agg(frozenset).to_dict()
    missing = {system: [label for label in contexts if label not in rated[system]] for system in figures["systems"]}
    notes = [f"Rows with no score ({blank:,}) were left out."] if blank else []
    return _report(ratings, figures | {"title": path.name, "blind": None, "missing": missing}, notes)


def of_chat(database: Database) -> Report:
    ratings = load_chat_ratings(database)
    figures = analyse(ratings) | {"title": "Ratings given in the chat", "blind": False, "missing": {}}
    note = "The ratings were not blind: raters wrote the messages themselves, and saw which system replied."
    return _report(ratings, figures | {"scale": [1, 2, 3, 4, 5]}, [note])

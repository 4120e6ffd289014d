"""Ratings in tidy form, one score a row: what every report is made from, and what an export holds."""

from pathlib import Path

import numpy as np
import pandas as pd

from tod_demo.core import InputError, Table
from tod_demo.files import limits, to_csv
from tod_demo.files.table import naming
from tod_demo.files.values import as_text
from tod_demo.study.design import MAX_ANNOTATORS
from tod_demo.study.material import MAX_SYSTEMS
from tod_demo.study.records import read_records, refuse_first, refuse_near_twins
from tod_demo.study.text import one_line

KEY = ["context", "system", "criterion"]
COLUMNS = [*KEY, "score", "rater", "counts_as", "seconds", "saved_at", "comment", "response"]
USES = ("rating", "check", "practice", "surplus", "excluded")
"""What a row counts as. Only a "rating" enters a statistic."""
MAX_CRITERIA = 20
MAX_DIFFERENT_SCORES = 1001
NO_SCORE = ("", "na", "n/a", "nan", "null")


def counted(ratings: pd.DataFrame) -> pd.DataFrame:
    return ratings[ratings["counts_as"] == "rating"]


def read_ratings(path: Path) -> tuple[pd.DataFrame, int]:
    """The ratings in a file, and the number of rows that have no score. Raters need not be named."""
    frame = read_records(path, [*KEY, "score"], ("rater", "counts_as", "seconds"))
    for column in (*KEY, "rater"):
        frame[column] = frame[column].map({name: one_line(name) for name in frame[column].unique()})
    blank = frame["score"].str.casefold().isin(NO_SCORE)
    frame = frame[~blank].assign(counts_as=lambda rows: rows["counts_as"].replace("", "rating"))
    scores = pd.to_numeric(frame["score"], errors="coerce").astype(float)
    with naming(path):
        refuse_first(frame, ~(scores.abs() < 1e9), 'has the score "{score}", which is not a number such as 4 or 3.5')
        refuse_first(frame, ~frame["counts_as"].isin(USES), f'counts as "{{counts_as}}", not as {" or ".join(USES)}')
        used = counted(frame)
        if used.empty:
            raise InputError("It has no rating that counts.")
        for column in KEY:
            refuse_first(used, used[column] == "", f"has no {column}")
        for column, limit in (("system", MAX_SYSTEMS), ("criterion", MAX_CRITERIA)):
            limits.check(used[column].nunique(), limit, f"different values of {column}")
            refuse_near_twins(used, column)
        limits.check(scores.nunique(), MAX_DIFFERENT_SCORES, "different scores")
        limits.check(used.groupby(KEY).size().max(), MAX_ANNOTATORS, "ratings of one output")
        repeated = used.duplicated([*KEY, "rater"]) & (used["rater"] != "")
        refuse_first(used, repeated, 'is a second {criterion} score by "{rater}" for "{system}" in "{context}"')
    seconds = pd.to_numeric(frame["seconds"], errors="coerce").replace([np.inf, -np.inf], np.nan)
    return frame.assign(score=scores, seconds=seconds), int(blank.sum())


def export(ratings: pd.DataFrame) -> bytes:
    rows = ratings.reindex(columns=COLUMNS).itertuples(index=False)
    return to_csv(Table(tuple(COLUMNS), tuple(tuple(map(as_text, row)) for row in rows)))

"""The statistics. Each function takes ratings that count, in tidy form. What cannot be computed is None."""

from itertools import combinations
from typing import Any

import evalica
import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests

from tod_demo.files.values import as_text
from tod_demo.study.ratings import KEY

DIGITS = 9  # means that agree this far are tied


def interval(scores: "pd.Series[float]", contexts: "pd.Series[Any]") -> tuple[float | None, float | None]:
    """A 95 % t interval for the mean, with a standard error that is clustered by context."""
    groups, labels = pd.factorize(contexts)
    if len(labels) < 2:
        return None, None
    model = OLS(scores.to_numpy(float), np.ones(len(scores)))
    low, high = model.fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True).conf_int()[0]
    return float(low), float(high)


def describe(ratings: pd.DataFrame) -> dict[str, Any]:
    """One system on one criterion."""
    low, high = interval(ratings["score"], ratings["context"])
    return {
        "n": len(ratings),
        "contexts": ratings["context"].nunique(),
        "mean": float(ratings["score"].mean()),
        "low": low,
        "high": high,
        "distribution": {as_text(score): int(n) for score, n in ratings["score"].value_counts().sort_index().items()},
    }


def _p_value(differences: "pd.Series[float]") -> float:
    if differences.round(DIGITS).nunique() > 1:
        return float(stats.ttest_1samp(differences, 0).pvalue)
    if round(differences.iloc[0], DIGITS) == 0:
        return 1.0
    return float(stats.binomtest(0, len(differences)).pvalue)  # with no variance there is no t, so count the signs


def paired_tests(ratings: pd.DataFrame) -> list[dict[str, Any]]:
    """On one criterion: t-tests on each pair's mean scores in the contexts that they share, better system first."""
    means = ratings.groupby(["context", "system"])["score"].mean().unstack()
    tests: list[dict[str, Any]] = []
    for pair in combinations(means.columns, 2):
        differences = (means[pair[0]] - means[pair[1]]).dropna()
        if len(differences) > 1:
            difference = float(differences.mean())
            better, worse = pair if round(difference, DIGITS) >= 0 else pair[::-1]
            found = {"contexts": len(differences), "difference": abs(difference), "p": _p_value(differences)}
            tests.append({"better": better, "worse": worse, **found})
    corrected = multipletests([test["p"] for test in tests], method="holm")[1] if tests else []
    tests = [test | {"p_holm": float(p)} for test, p in zip(tests, corrected, strict=True)]
    return sorted(tests, key=lambda test: test["p"])


def agreement(ratings: pd.DataFrame) -> dict[str, Any]:
    """On one criterion: Krippendorff's ordinal alpha over the outputs that have two ratings or more."""
    rows = ratings[ratings.duplicated(["context", "system"], keep=False)]
    outputs = rows.groupby(["context", "system"])
    alpha = None
    if rows["score"].nunique() > 1:
        matrix = np.full((outputs.size().max(), outputs.ngroups), np.nan)  # alpha does not ask who gave a rating
        matrix[outputs.cumcount(), outputs.ngroup()] = rows["score"]
        alpha = float(evalica.alpha(pd.DataFrame(matrix), distance="ordinal").alpha)
    return {"alpha": alpha, "outputs": outputs.ngroups, "ratings": len(rows)}


def _ranking_holds(ratings: pd.DataFrame) -> "pd.Series[bool]":
    """For each rater, whether the systems' order on every criterion is the same without their ratings."""
    parts = ratings.groupby(["criterion", "system", "rater"])["score"]
    sums, counts = parts.sum().unstack(fill_value=0), parts.size().unstack(fill_value=0)
    without = sums.rsub(sums.sum(axis=1), axis=0) / counts.rsub(counts.sum(axis=1), axis=0).replace(0, np.nan)
    ranks = without.round(DIGITS).groupby("criterion").rank()
    return ranks.eq((sums.sum(axis=1) / counts.sum(axis=1)).round(DIGITS).groupby("criterion").rank(), axis=0).all()


def number(value: Any) -> float | None:
    return None if pd.isna(value) else float(value)


def raters(ratings: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """Leniency is how far a rater's scores lie above the mean of the other raters of the same outputs."""
    if (ratings["rater"] == "").all():
        return {}
    same = ratings.groupby(KEY)["score"]
    others = (same.transform("sum") - ratings["score"]) / (same.transform("size") - 1).replace(0, np.nan)
    leniency = (ratings["score"] - others).groupby(ratings["rater"]).mean()
    times = ratings.drop_duplicates(["rater", "context", "system"]).groupby("rater")["seconds"]
    medians, holds = times.median(), _ranking_holds(ratings)
    return {
        str(name): {
            "outputs": int(outputs),
            "median_seconds": number(medians[str(name)]),
            "leniency": number(leniency[str(name)]),
            "ranking_holds": bool(holds[str(name)]),
        }
        for name, outputs in times.size().items()
        if name
    }


def analyse(ratings: pd.DataFrame) -> dict[str, Any]:
    """Systems come best first, by their mean over the criteria."""
    criteria = {str(name): rows for name, rows in ratings.groupby("criterion", sort=False)}
    overall = ratings.groupby(["system", "criterion"])["score"].mean().groupby("system").mean()
    systems = list(overall.round(DIGITS).sort_values(ascending=False, kind="stable").index)
    scores: dict[str, dict[str, Any]] = {system: {} for system in systems}
    for criterion, rows in criteria.items():
        for system, own in rows.groupby("system"):
            scores[str(system)][criterion] = describe(own)
    agreements = {criterion: agreement(rows) for criterion, rows in criteria.items()}
    return {
        "systems": systems,
        "criteria": list(criteria),
        "means": {system: {name: cell["mean"] for name, cell in cells.items()} for system, cells in scores.items()},
        "scores": scores,
        "tests": {criterion: paired_tests(rows) for criterion, rows in criteria.items()},
        "alpha": {criterion: found["alpha"] for criterion, found in agreements.items()},
        "agreement": agreements,
        "annotators": raters(ratings),
    }

"""A methods paragraph that says what happened, which may not be what was planned."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from tod_demo.study.ratings import KEY
from tod_demo.study.results import Results


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _listed(parts: Iterable[str]) -> str:
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last


def what_was_rated(ratings: pd.DataFrame, report: Mapping[str, Any]) -> Iterator[str]:
    sizes = ratings.groupby(KEY).size()
    each = _count(sizes.max(), "rating") if sizes.nunique() == 1 else f"{sizes.min()} to {sizes.max()} ratings"
    named = ratings["rater"].nunique() if (ratings["rater"] != "").all() else 0
    yield (
        f"{_count(named, 'annotator') if named else 'Annotators'} rated "
        f"{_count(len(ratings.drop_duplicates(['context', 'system'])), 'output')} of "
        f"{_count(len(report['systems']), 'system')} in {_count(ratings['context'].nunique(), 'dialogue context')} "
        f"for {_listed(report['criteria'])}, with {each} of each output."
    )


def how_it_was_run(results: Results, report: Mapping[str, Any]) -> Iterator[str]:
    design, material = results.study.design, results.material
    contexts = [material.contexts[number] for number in {item.context for item in material.outputs}]
    shown = ["the dialogue history"]
    for name, held in (
        ("the knowledge", [bool(context.knowledge) for context in contexts]),
        ("the reference response", [bool(context.reference) and design.show_reference for context in contexts]),
    ):
        if any(held):
            shown.append(name if all(held) else f"{name} where available")
    yield f"The contexts were taken from {material.source}, and the scale ran from {design.low} to {design.high}."
    form = "detokenised and lower-cased" if design.lower_case else "detokenised"
    yield (
        f"Annotators saw {_listed(shown)}, with one {form} output at a time and no system label, "
        "in an order that was shuffled for each annotator and balanced over systems."
    )
    if short := report["progress"]["outputs_short"]:
        outputs, planned = _count(len(material.outputs), "output"), _count(design.ratings_per_output, "rating")
        yield f"Of the study's {outputs}, {short:,} had fewer than the planned {planned}."
    people = report["annotators"].values()
    uses = Counter(use for _, use in results.rated())
    if checks := sum(person["checks"] for person in people):
        passed = sum(person["checks_passed"] for person in people)
        yield f"Annotators passed {passed:,} of {_count(checks, 'attention check')}, which enter no statistic."
    if uses["practice"]:
        yield f"Each began with {_count(design.practice, 'practice item')}; practice was not analysed."
    if excluded := sum(person["status"] == "excluded" for person in people):
        yield f"We excluded {_count(excluded, 'further annotator')} with {_count(uses['excluded'], 'rating')}."
    if skipped := sum(person["skipped"] for person in people):
        yield f"Annotators skipped {_count(skipped, 'item')}."
    if uses["surplus"]:
        yield f"We left out {_count(uses['surplus'], 'rating')} that came after an output had enough."


def how_it_was_analysed(report: Mapping[str, Any]) -> Iterator[str]:
    if missing := [f"{system} ({len(labels):,})" for system, labels in report["missing"].items() if labels]:
        yield f"Outputs were missing for {_listed(missing)}; each mean covers the outputs that were rated."
    yield "We report mean ratings with 95% confidence intervals, clustered by context."
    if any(report["tests"].values()):
        yield (
            "Systems were compared by two-sided paired t-tests on their mean ratings in shared contexts, "
            "with Holm's correction within each criterion."
        )
    alphas = [
        f"{found['alpha']:.2f} for {criterion} ({_count(found['outputs'], 'output')})"
        for criterion, found in report["agreement"].items()
        if found["alpha"] is not None
    ]
    if alphas:
        yield f"Krippendorff's ordinal alpha was {_listed(alphas)}."

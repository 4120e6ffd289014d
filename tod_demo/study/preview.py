"""What an owner should know before opening a study."""

import math
import re
from collections.abc import Iterator
from typing import Any

from scipy.optimize import brentq
from scipy.stats import nct, t

from tod_demo.study.design import Design
from tod_demo.study.material import Material
from tod_demo.study.plan import deal
from tod_demo.study.text import unjoin

POWER = 0.8
ALPHA = 0.05
# On a 1-5 scale, as in DSTC9's accuracy ratings: the variance among one output's raters, and that of the true
# difference between two systems from context to context.
RATER_VARIANCE = 0.76
DIFFERENCE_VARIANCE = 0.23
EXAMPLES_NAMED = 3


def detectable_difference(contexts: int, systems: int, design: Design) -> float | None:
    """The least difference in means that the paired test finds 80 % of the time, at Holm's strictest threshold."""
    if systems < 2 or contexts < 5:
        return None
    freedom = contexts - 1
    critical = t.isf(ALPHA / math.comb(systems, 2) / 2, freedom)
    shift = brentq(lambda shift: nct.sf(critical, freedom, shift) - POWER, critical, 2 * critical + 2)
    variance = DIFFERENCE_VARIANCE + 2 * RATER_VARIANCE / design.ratings_per_output
    return float(shift * math.sqrt(variance / contexts) * (design.high - design.low) / 4)


def _mention(system: str) -> re.Pattern[str]:
    """The name as whole words, with any spaces, hyphens or underscores. A single letter is too common to tell."""
    words = re.findall(r"[^\W_]+", system)
    if len("".join(words)) < 2:
        return re.compile(rf"\b(?:system|model) {re.escape(system)}(?!\w)", re.IGNORECASE)
    return re.compile(rf"(?<![^\W_]){'[ _.-]*'.join(words)}(?![^\W_])", re.IGNORECASE)


def _leaks(material: Material, design: Design) -> Iterator[str]:
    guidelines = " ".join([design.instructions, *(" ".join([c.name, c.question, *c.anchors]) for c in design.criteria)])
    texts = [(material.contexts[item.context].label, item.response) for item in material.outputs]
    texts += [(context.label, unjoin(" ".join([*context.history, context.reference]))) for context in material.contexts]
    for system in material.systems:
        mention = _mention(system)
        if labels := list(dict.fromkeys(label for label, text in texts if mention.search(text))):
            more = f" and {len(labels) - EXAMPLES_NAMED:,} more" if len(labels) > EXAMPLES_NAMED else ""
            yield f'Annotators would read the name "{system}" in context {", ".join(labels[:EXAMPLES_NAMED])}{more}.'
        if mention.search(guidelines):
            yield f'Annotators would read the name "{system}" in the guidelines.'


def _warnings(material: Material, design: Design) -> Iterator[str]:
    yield from material.notes
    yield from _leaks(material, design)
    cased = {item.system for item in material.outputs if not item.response.islower()}
    plain = sorted({item.system for item in material.outputs} - cased)
    if cased and plain and not design.lower_case:
        yield f"Lower case alone would give away {', '.join(plain)}. Consider showing every reply in lower case."
    for system, labels in material.missing().items():
        if labels:
            yield f"{system} has no output for {len(labels):,} of the contexts."
    if bare := sum(not context.knowledge for context in material.contexts):
        yield f"There is no knowledge to check facts against in {bare:,} of the contexts."


def preview(material: Material, design: Design) -> dict[str, Any]:
    """`workload` is the least and the most items for one annotator, with checks and practice."""
    loads = [len(share) + design.practice + design.checks * bool(share) for share in deal(material.items, design)]
    contexts = len({item.context for item in material.outputs})
    return {
        "source": material.source,
        "systems": material.systems,
        "contexts": contexts,
        "outputs": len(material.outputs),
        "ratings": len(material.outputs) * design.ratings_per_output,
        "workload": [min(loads), max(loads)],
        "detectable_difference": detectable_difference(contexts, len(material.systems), design),
        "warnings": list(_warnings(material, design)),
    }

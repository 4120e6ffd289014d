"""Other forms of a phrasebook predicate, which starts with a singular verb: "allows pets", "is in {v}"."""

import re

_IRREGULAR = {"is": "are", "has": "have", "was": "were", "does": "do", "goes": "go", "isn't": "aren't"}
_IRREGULAR |= {"doesn't": "don't", "hasn't": "haven't", "wasn't": "weren't"}
_AUXILIARIES = ("is", "was", "can", "will", "must", "should")
_DEGREE = re.compile(r"\b(more than|less than|fewer than|over|under|above|below)(?= \{v\})")


def plural(predicate: str) -> str:
    verb, _, rest = predicate.partition(" ")
    base = re.sub(r"(?<=..)ies$", "y", verb)
    base = re.sub(r"(?<=ch|sh|ss)es$|(?<=x)es$|(?<!s)s$", "", base)
    return f"{_IRREGULAR.get(verb, base)} {rest}"


def negated(predicate: str, contracted: bool) -> str:
    verb, _, rest = predicate.partition(" ")
    if verb in _AUXILIARIES:
        return f"{verb}n't {rest}" if contracted and verb in ("is", "was") else f"{verb} not {rest}"
    helper = "does" if verb.endswith("s") else "did"
    return f"{helper}n't {plural(predicate)}" if contracted else f"{helper} not {plural(predicate)}"


def question(predicate: str, subject: str) -> str:
    verb, _, rest = predicate.partition(" ")
    if verb in _AUXILIARIES or verb.endswith("n't"):
        return f"{verb} {subject} {rest}"
    return f"{'does' if verb.endswith('s') else 'did'} {subject} {plural(predicate)}"


def modifier(predicate: str) -> str | None:
    """The predicate as it follows a noun without "that", if it can."""
    verb, _, rest = predicate.partition(" ")
    if rest.startswith("no ") and verb == "has":
        return f"without {rest[3:]}"
    return {"is": rest, "was": rest, "has": f"with {rest}", "isn't": f"not {rest}"}.get(verb)


def with_degree(predicate: str, degree: str) -> str | None:
    """ "costs less than {v}" with other words, such as "at most {v}", in place of "less than {v}"."""
    return _DEGREE.sub("", predicate, 1).replace(" {v}", degree, 1) if _DEGREE.search(predicate) else None

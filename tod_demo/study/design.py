"""A study's protocol: who rates, how often, and on which scales."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, Field, ValidationError, model_validator

from tod_demo.core import InputError
from tod_demo.study import starter
from tod_demo.study.text import one_line

MAX_ANNOTATORS = 1000
MAX_NAME_CHARACTERS = 100


def checked_name(name: str) -> str:
    if not 0 < len(name := one_line(name)) <= MAX_NAME_CHARACTERS:
        raise InputError(f"A name needs 1 to {MAX_NAME_CHARACTERS} characters.")
    return name


Name = Annotated[str, AfterValidator(checked_name)]
Sentence = Annotated[str, Field(max_length=300)]


class Criterion(BaseModel, frozen=True, extra="forbid"):
    """`anchors` say what each score means, from the lowest up."""

    name: Name
    question: Sentence = ""
    anchors: tuple[Sentence, ...] = Field((), max_length=10)


class Design(BaseModel, frozen=True, extra="forbid"):
    """Higher scores are better. `checks` and `practice` are numbers of items for each annotator."""

    instructions: str = Field(max_length=10_000)
    criteria: tuple[Criterion, ...] = Field(min_length=1, max_length=8)
    low: int = Field(ge=0)
    high: int = Field(le=10)
    annotators: tuple[Name, ...] = Field(min_length=1, max_length=MAX_ANNOTATORS)
    ratings_per_output: int = Field(3, ge=1)
    checks: int = Field(0, ge=0, le=50)
    practice: int = Field(0, ge=0, le=3)
    idle_hours: float = Field(48, gt=0, le=10_000)
    show_reference: bool = True
    lower_case: bool = False
    seed: int = 0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 2 <= len(self.scale) <= 10:
            raise InputError("A scale has 2 to 10 points, so that each has a key.")
        if self.ratings_per_output > len(self.annotators):
            raise InputError(f"{self.ratings_per_output} ratings of each output need at least as many annotators.")
        for what, names in (("criteria", self.names), ("annotators", self.annotators)):
            if len({name.casefold() for name in names}) < len(names):
                raise InputError(f"Two {what} have the same name.")
        return self

    @property
    def scale(self) -> range:
        return range(self.low, self.high + 1)

    @property
    def names(self) -> list[str]:
        return [criterion.name for criterion in self.criteria]

    def anchors(self, criterion: Criterion) -> list[str]:
        """One for each score. Anchors that were written for another scale label only its ends."""
        given, points = list(criterion.anchors), len(self.scale)
        if len(given) == points:
            return given
        return [given[0], *[""] * (points - 2), given[-1]] if len(given) > 1 else [""] * points


def numbered(count: int) -> list[str]:
    return [f"Annotator {number}" for number in range(1, min(count, MAX_ANNOTATORS + 1) + 1)]


def read_guidelines(path: Path = starter.GUIDELINES) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path.name} cannot be read as TOML: {error}.") from error


def make_design(settings: Mapping[str, Any] | None = None) -> Design:
    """The shipped protocol with `settings` in place of its own.

    `annotators` may be a number, and a criterion may be just a name: a shipped one then keeps its anchors.
    """
    shipped = read_guidelines()
    values = shipped | {"annotators": 3} | dict(settings or {})
    if isinstance(values["annotators"], int):
        values["annotators"] = numbered(values["annotators"])
    if isinstance(values["criteria"], list):
        known = {criterion["name"]: criterion for criterion in shipped["criteria"]}
        values["criteria"] = [
            known.get(c.strip(), {"name": c}) if isinstance(c, str) else c for c in values["criteria"]
        ]
    try:
        return Design.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(part + 1) if isinstance(part, int) else part.replace("_", " ") for part in first["loc"])
        cause = first["msg"].removeprefix("Value error, ").rstrip(".")
        raise InputError(f"{place.capitalize()}: {cause}." if place else f"{cause}.") from error

"""The sample tables and FAQs, with questions to try on each."""

from dataclasses import dataclass
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_INSTALLED = _PACKAGE / "kb_samples"  # a wheel carries the checkout's top-level folder inside the package
FOLDER = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parent / "kb_samples"


@dataclass(frozen=True)
class Sample:
    title: str
    table: Path | None
    faq: Path | None
    questions: tuple[str, ...]


SAMPLES = {
    "navigation": Sample(
        "Navigation (the paper's Figure 4)",
        FOLDER / "navigation.csv",
        None,
        ("Address to the gas station", "How far is the hospital?", "Where is the nearest parking garage?"),
    ),
    "weather": Sample(
        "Weather",
        FOLDER / "weather.csv",
        None,
        (
            "What is the weather in Larkhaven on Tuesday?",
            "Will it snow in Frostmere on Friday?",
            "What is the highest temperature in Dunmarrow on Saturday?",
        ),
    ),
    "calendar": Sample(
        "Calendar",
        FOLDER / "calendar.csv",
        None,
        ("When is my dentist appointment?", "Who is coming to dinner?", "What time is my tennis activity?"),
    ),
    "restaurants": Sample(
        "Restaurants, with an FAQ",
        FOLDER / "restaurants.csv",
        FOLDER / "restaurants_faq.csv",
        (
            "I want a cheap Italian restaurant",
            "Can I bring my dog to Olive Lantern?",
            "What is their phone number?",
            "Does Saffron Heron have anything for vegans?",
        ),
    ),
    "minerals": Sample(
        "Minerals",
        FOLDER / "minerals.csv",
        None,
        (
            "What is the formula of quartz?",
            "Which mineral is the hardest?",
            "How many have a cubic crystal system?",
            "Is magnetite magnetic?",
        ),
    ),
    "moons": Sample(
        "Moons",
        FOLDER / "moons.csv",
        None,
        (
            "Who discovered Titan?",
            "Which moon of Jupiter has the largest diameter?",
            "Which moons were discovered after 1900?",
            "Is Triton retrograde?",
        ),
    ),
}

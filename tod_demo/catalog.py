"""The systems by name. Each is imported and loaded when it is first asked for, since torch is slow to import."""

import importlib
import threading
from dataclasses import dataclass
from pathlib import Path

from tod_demo.core import InputError, System

WEIGHTS = Path(__file__).parent / "weights"


@dataclass(frozen=True)
class Entry:
    """`package` has a `system.load(folder)` and a `train.train(run)`."""

    package: str
    summary: str
    reads: tuple[str, ...]


SYSTEMS = {
    "open-kb": Entry("tod_demo.models.open_kb", "Any table and any FAQ, with no retraining", ("table", "faq")),
    "kb-retriever-gumbel": Entry(
        "tod_demo.models.kb_retriever", "Qin et al.'s KB retriever, fine-tuned with Gumbel-Softmax", ("table",)
    ),
    "kb-retriever-distant": Entry(
        "tod_demo.models.kb_retriever", "Qin et al.'s KB retriever, trained by distant supervision", ("table",)
    ),
    "gks": Entry("tod_demo.models.gks", "Yang et al.'s graph-based knowledge selector", ("faq",)),
}
DEFAULT_SYSTEM = "open-kb"

_loaded: dict[tuple[str, Path], System] = {}
_preferred: dict[str, Path] = {}
_loading = threading.Lock()


def entry(name: str) -> Entry:
    if name not in SYSTEMS:
        raise InputError(f'There is no system named "{name}". Choose from: {", ".join(SYSTEMS)}.')
    return SYSTEMS[name]


def prefer_weights(weights: Path) -> None:
    """From now on, load each system that has a checkpoint in `weights` from there."""
    found = {name: weights for name in SYSTEMS if (weights / name).is_dir()}
    if not found:
        raise InputError(f"{weights} has no folder named after a system. It should be the --out of a training run.")
    _preferred.update(found)


def load(name: str, weights: Path | None = None) -> System:
    """The system with the checkpoint in `weights / name` (by default the shipped one), loaded once for the process."""
    weights = weights or _preferred.get(name, WEIGHTS)
    key = (name, weights)
    if key not in _loaded:
        with _loading:
            if key not in _loaded:
                _loaded[key] = importlib.import_module(f"{entry(name).package}.system").load(weights / name)
    return _loaded[key]

"""The training loop that every network uses: seeded, with a progress bar, and resumable at any step."""

import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import torch
from rich.console import Console
from rich.progress import Progress
from torch import Tensor, nn

from tod_demo.core import InputError
from tod_demo.models.checkpoint import trained_parameters

Batch = TypeVar("Batch")
Item = TypeVar("Item")
SECONDS_BETWEEN_SAVES = 60


@dataclass(frozen=True)
class Run:
    """What `tod-demo train` was asked for. Checkpoints go to `out / system`.

    `part` picks one of a system's checkpoints (a domain, say); `epochs` and `backbone` override the recipe's.
    """

    system: str
    data: Path
    out: Path
    seed: int = 0
    part: str | None = None
    epochs: int | None = None
    backbone: str | None = None

    def state_file(self, stage: str) -> Path:
        return self.out / "unfinished" / f"{self.system}-{stage}.pt"

    def provenance(self, outcome: "Outcome") -> dict[str, Any]:
        options = {"system": self.system, "part": self.part, "epochs": self.epochs, "seed": self.seed}
        options["backbone"] = self.backbone
        flags = " ".join(f"--{name} {value}" for name, value in options.items() if value is not None)
        return {"command": f"tod-demo train {flags} --data data", "seed": self.seed, **asdict(outcome)}


@dataclass(frozen=True)
class Schedule:
    """AdamW with a linear warm-up and decay. `rates` gives other rates to parameters by the start of their names."""

    epochs: int
    rate: float
    seed: int = 0
    rates: Mapping[str, float] = field(default_factory=dict)
    weight_decay: float = 0.01
    warmup: float = 0.05
    clip: float = 1.0


@dataclass(frozen=True)
class Outcome:
    development_score: float
    training_seconds: int


def length_batches(
    items: Sequence[Item], size: int, length: Callable[[Item], int], rng: random.Random
) -> list[list[Item]]:
    """Shuffled batches whose items are about equally long, so that little is spent on padding."""
    ordered = sorted(items, key=lambda item: length(item) * rng.uniform(0.95, 1.05))
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    rng.shuffle(batches)
    return batches


def _optimiser(network: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    groups: dict[float, list[nn.Parameter]] = {}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            rate = next((rate for start, rate in schedule.rates.items() if name.startswith(start)), schedule.rate)
            groups.setdefault(rate, []).append(parameter)
    options = [{"params": parameters, "lr": rate, "peak": rate} for rate, parameters in groups.items()]
    return torch.optim.AdamW(options, weight_decay=schedule.weight_decay, fused=True)


def fit(
    network: nn.Module,
    batches: Callable[[random.Random], Sequence[Batch]],
    loss: Callable[[Batch], Tensor],
    validate: Callable[[], float],
    schedule: Schedule,
    state_file: Path,
) -> Outcome:
    """Train `network`, and leave it in evaluation mode with the weights of its best epoch (highest `validate`).

    `batches` makes an epoch, and must draw all its randomness from its argument. If `state_file` exists the run
    goes on from there, to the same weights as if it had not been interrupted. The file is removed at the end.
    """
    optimiser = _optimiser(network, schedule)
    torch.manual_seed(schedule.seed)
    state: dict[str, Any] = {"schedule": asdict(schedule), "epoch": 0, "step": 0, "seconds": 0.0, "score": None}
    if state_file.exists():
        state = torch.load(state_file)
        if state["schedule"] != asdict(schedule):
            raise InputError(f"{state_file} is from a run with other settings. Repeat those, or delete the file.")
        network.load_state_dict(state["weights"], strict=False)
        optimiser.load_state_dict(state["optimiser"])
        torch.set_rng_state(state["rng"])
    saved_at = time.monotonic()

    def save() -> None:
        nonlocal saved_at
        state["seconds"] += time.monotonic() - saved_at
        state.update(weights=trained_parameters(network), optimiser=optimiser.state_dict(), rng=torch.get_rng_state())
        state_file.parent.mkdir(parents=True, exist_ok=True)
        torch.save(state, state_file.with_suffix(".part"))
        state_file.with_suffix(".part").replace(state_file)
        saved_at = time.monotonic()

    with Progress(console=Console(stderr=True), refresh_per_second=1) as progress:
        bar = progress.add_task(state_file.stem, total=schedule.epochs)
        for epoch in range(state["epoch"], schedule.epochs):
            steps, losses = batches(random.Random(f"{schedule.seed}/{epoch}")), []
            network.train()
            for step in range(state["step"], len(steps)):
                done = (epoch + (step + 0.5) / len(steps)) / schedule.epochs
                for group in optimiser.param_groups:
                    group["lr"] = group["peak"] * min(done / schedule.warmup, (1 - done) / (1 - schedule.warmup))
                optimiser.zero_grad()
                value = loss(steps[step])
                value.backward()  # type: ignore[no-untyped-call]
                nn.utils.clip_grad_norm_(network.parameters(), schedule.clip)
                optimiser.step()
                losses.append(value.item())
                state["step"] = step + 1
                progress.update(bar, completed=done * schedule.epochs)
                if time.monotonic() - saved_at > SECONDS_BETWEEN_SAVES:
                    save()
            network.eval()
            with torch.no_grad():
                score = validate()
            if state["score"] is None or score >= state["score"]:
                state.update(score=score, best=trained_parameters(network))
            state.update(epoch=epoch + 1, step=0)
            save()
            mean = sum(losses) / max(len(losses), 1)
            progress.console.print(
                f"epoch {epoch + 1}: loss {mean:.3f}, development {score:.2f}, {state['seconds']:.0f} s"
            )
    network.load_state_dict(state["best"], strict=False)
    network.eval()
    state_file.unlink()
    return Outcome(round(state["score"], 2), round(state["seconds"]))

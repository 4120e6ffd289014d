"""A small network over a few hand-made features, as choosing the domain and the confidence each need."""

from pathlib import Path

from torch import Tensor, nn

from tod_demo.models import checkpoint


class Scorer(nn.Module):
    """Linear if `hidden` is 0."""

    def __init__(self, features: int, hidden: int) -> None:
        super().__init__()
        self.config = {"features": features, "hidden": hidden}
        self.direct = nn.Linear(features, 1)
        self.deep = nn.Sequential(nn.Linear(features, hidden), nn.GELU(), nn.Linear(hidden, 1)) if hidden else None

    @classmethod
    def load(cls, folder: Path) -> "Scorer":
        network = cls(**checkpoint.read_config(folder))
        checkpoint.restore(folder, network)
        return network

    def forward(self, features: Tensor) -> Tensor:
        """[..., features] to logits [...]."""
        logits: Tensor = self.direct(features) + (self.deep(features) if self.deep else 0)
        return logits.squeeze(-1)

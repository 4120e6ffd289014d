"""Train `gks`, whose three checkpoints are the parts `selector`, `domains` and `confidence`."""

from dataclasses import replace

from tod_demo.core import InputError
from tod_demo.models.gks.network import Config
from tod_demo.models.gks.train_scorers import train_confidence, train_domains
from tod_demo.models.gks.train_selector import train_selector
from tod_demo.models.training import Run

PARTS = {"selector": train_selector, "domains": train_domains, "confidence": train_confidence}


def train(run: Run) -> None:
    if run.part is not None and run.part not in PARTS:
        raise InputError(f'gks has no part named "{run.part}". Choose from: {", ".join(PARTS)}.')
    config = Config(backbone=run.backbone) if run.backbone else Config()
    for part in [run.part] if run.part else PARTS:
        PARTS[part](replace(run, part=part), config)

"""`tod-demo train --system open-kb`."""

from tod_demo.core import InputError
from tod_demo.models.open_kb.faq.train import train_judge
from tod_demo.models.open_kb.speaker.train import train_speaker
from tod_demo.models.open_kb.train_parser import train_parser
from tod_demo.models.training import Run

PARTS = {"parser": train_parser, "speaker": train_speaker, "judge": train_judge}


def train(run: Run) -> None:
    if run.part not in (None, *PARTS):
        raise InputError(f'open-kb has no part named "{run.part}". Choose from: {", ".join(PARTS)}.')
    for name, train_part in PARTS.items():
        if run.part in (None, name):
            train_part(run)

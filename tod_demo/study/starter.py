"""Where the guidelines, example dialogues and practice items that ship with the project are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_INSTALLED = _PACKAGE / "starter"  # a wheel carries the checkout's folder inside the package
FOLDER = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parent / "annotations" / "starter"

GUIDELINES = FOLDER / "guidelines.toml"
DIALOGUES = FOLDER / "dialogues.jsonl"
PRACTICE = FOLDER / "practice.jsonl"

"""The checkpoint format: a folder with `weights.safetensors` and `config.json`.

Only trained parameters are stored, in half precision. Frozen ones come from the backbone that the configuration
names. `config.json` holds `format`, the network's `config`, and the `provenance` of the run that made it.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from tod_demo.core import InputError

FORMAT = 1


def trained_parameters(network: nn.Module) -> dict[str, Tensor]:
    return {name: value.detach().clone() for name, value in network.named_parameters() if value.requires_grad}


def save(folder: Path, network: nn.Module, config: Mapping[str, Any], provenance: Mapping[str, Any]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    weights = {name: value.half().cpu().contiguous() for name, value in trained_parameters(network).items()}
    save_file(weights, folder / "weights.safetensors")
    record = {"format": FORMAT, "provenance": provenance, "config": config}
    (folder / "config.json").write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")


def read_config(folder: Path) -> dict[str, Any]:
    path = folder / "config.json"
    if not path.is_file():
        raise InputError(f"There is no checkpoint in {folder}.")
    record = json.loads(path.read_text(encoding="utf-8"))
    if record["format"] > FORMAT:
        raise InputError(f"The checkpoint in {folder} is from a newer release. Upgrade tod-demo to open it.")
    return dict(record["config"])


def restore(folder: Path, network: nn.Module) -> None:
    """Fill the trained parameters of `network`, and leave it in evaluation mode."""
    weights = load_file(folder / "weights.safetensors")
    expected = {name for name, value in network.named_parameters() if value.requires_grad}
    if odd := expected ^ weights.keys():
        raise InputError(f"The checkpoint in {folder} does not fit its network: see {min(odd)}.")
    network.load_state_dict(weights, strict=False)
    network.eval()

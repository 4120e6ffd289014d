"""Pretrained encoders, by their Hugging Face name or from a folder."""

from pathlib import Path

from huggingface_hub import try_to_load_from_cache
from transformers import AutoModel, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import logging

from tod_demo.core import InputError

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def load_backbone(name: str = MINILM) -> tuple[PreTrainedTokenizerBase, PreTrainedModel]:
    """A tokenizer and a fresh copy of the encoder. Once they are cached, no request is made."""
    local = Path(name).is_dir() or isinstance(try_to_load_from_cache(name, "model.safetensors"), str)
    if local:
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, local_files_only=local)
        return tokenizer, AutoModel.from_pretrained(name, local_files_only=local)
    except OSError as error:
        raise InputError(
            f"The encoder {name} is not on this computer and could not be downloaded. Connect to the internet "
            "once, or copy it into the Hugging Face cache (the folder that HF_HOME names)."
        ) from error

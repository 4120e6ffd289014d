"""Sentence embeddings from an encoder that is never trained here, and so keeps its general knowledge."""

import threading
from collections import OrderedDict
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from tod_demo.core import Snippet
from tod_demo.models.backbone import load_backbone
from tod_demo.models.gks.masking import masked_entry
from tod_demo.models.gks.words import Familiarity

CACHED_TEXTS = 20_000
BATCH = 64
MAX_TOKENS = 128
COMMON_WORD_RANK = 6000


class Embedder:
    """Embeds a text once, and forgets the least recently used beyond `capacity`."""

    def __init__(self, backbone: str, capacity: int = CACHED_TEXTS) -> None:
        self._tokenizer, self._encoder = load_backbone(backbone)
        self._tokenizer.split_special_tokens = True  # a typed "[SEP]" is text
        self._ranks = self._tokenizer.get_vocab()
        self._capacity = capacity
        self._cache: OrderedDict[str, Tensor] = OrderedDict()
        self._lock = threading.Lock()

    def rank(self, word: str) -> int | None:
        """The word's place in the encoder's vocabulary, which is in order of frequency."""
        return min((self._ranks[form] for form in (word, word.removesuffix("s")) if form in self._ranks), default=None)

    def familiarity(self, word: str) -> Familiarity:
        if (rank := self.rank(word)) is None:
            return Familiarity.UNKNOWN
        return Familiarity.COMMON if rank < COMMON_WORD_RANK else Familiarity.RARE

    @torch.no_grad()
    def _encode(self, texts: list[str]) -> list[Tensor]:
        inputs = self._tokenizer(texts, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
        states = self._encoder(**inputs).last_hidden_state.float()
        vectors = functional.normalize((states * inputs["attention_mask"].unsqueeze(-1)).sum(1), dim=-1)
        return [vector.clone() for vector in vectors]

    def __call__(self, texts: Sequence[str]) -> Tensor:
        """Unit vectors, [texts, width]."""
        with self._lock:
            known = {text: self._cache[text] for text in texts if text in self._cache}
        missing = sorted(set(texts) - known.keys(), key=lambda text: (len(text), text))
        for start in range(0, len(missing), BATCH):
            batch = missing[start : start + BATCH]
            known.update(zip(batch, self._encode(batch), strict=True))
        with self._lock:
            for text, vector in known.items():
                self._cache[text] = vector
                self._cache.move_to_end(text)
            while len(self._cache) > self._capacity:
                self._cache.popitem(last=False)
        return torch.stack([known[text] for text in texts])

    def cosines(self, question: str, snippets: Sequence[Snippet]) -> Tensor:
        """For each entry, the mean of the cosines of `question` with the two texts of `masked_entry`."""
        vectors = self([question, *(text for snippet in snippets for text in masked_entry(snippet))])
        return (vectors[1:] @ vectors[0]).float().view(-1, 2).mean(1)

"""The parser's network: a pretrained encoder with links as attention biases, and a head for each part of a plan."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from tod_demo.core.plan import Context, Operation, Relation
from tod_demo.models.open_kb.features import COLUMN_FACTS, Batch
from tod_demo.models.open_kb.link import Link

OUTSIDE, BEGINS, CONTINUES = range(3)  # a word's place in a mention
IMPOSSIBLE = -1e4
_GAIN = 8.0  # link weights are few and must grow large, so they are scaled to learn faster than the rest


@dataclass(frozen=True)
class Logits:
    """For B messages of W words, about C columns."""

    operation: Tensor  # (B, operations)
    context: Tensor  # (B, contexts)
    asked: Tensor  # (B, C), each column on its own
    flag: Tensor  # (B, C, 3): not a constraint, must be no, must be yes
    extreme: Tensor  # (B, 1 + 2C): none, then each column's lowest and highest
    place: Tensor  # (B, W, 3)
    relation: Tensor  # (B, W, relations)
    column: Tensor  # (B, W, C)


def _head(width: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, 256), nn.GELU(), nn.Linear(256, outputs))


class ParserNetwork(nn.Module):
    """`encoder` is a BERT-shaped model. Its word embeddings stay frozen, so unseen words keep their meaning."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        config = encoder.config
        width, self.heads = config.hidden_size, config.num_attention_heads
        self.embeddings, self.layers = encoder.embeddings, encoder.encoder.layer
        self.embeddings.word_embeddings.requires_grad_(False)
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0  # training seldom sees a message twice
        self.word_facts = nn.Linear(len(Link) + 2, width, bias=False)
        self.column_facts = nn.Linear(len(Link) + COLUMN_FACTS, width, bias=False)
        nn.init.normal_(self.word_facts.weight, std=0.01)
        nn.init.normal_(self.column_facts.weight, std=0.01)

        # Pairs of tokens: linked word to column, linked column to word, same column, different columns.
        bias = torch.zeros(len(self.layers), 2 * len(Link) + 2, self.heads)
        bias[:, : 2 * len(Link), : self.heads // 3] = 1.5
        bias[:, -2], bias[:, -1] = 1.0, -3.0
        self.pair_bias = nn.Parameter(bias / _GAIN)

        self.message_head = _head(2 * width, len(Operation) + len(Context) + 1)
        self.column_head = _head(2 * width, 1 + 3 + 2)
        self.word_head = _head(width, 3 + len(Relation))
        self.word_query, self.column_key = nn.Linear(width, 128), nn.Linear(width, 128)
        self.link_score = nn.Linear(len(Link), 1, bias=False)
        nn.init.constant_(self.link_score.weight, 1 / _GAIN)

    def _embed(self, batch: Batch) -> Tensor:
        table = self.embeddings.word_embeddings
        shown = (batch.samples > 0).float()
        values = (table(batch.samples) * shown[..., None]).sum(2) / shown.sum(2, keepdim=True).clamp(min=1).sqrt()
        stands_for_values = batch.in_column * (batch.in_column.cumsum(1) == 1)
        tokens = torch.where(
            stands_for_values.any(2, keepdim=True), stands_for_values @ values / 2, table(batch.tokens)
        )

        in_distinct_column = (batch.links[..., : Link.RANGE].amax(3) * batch.facts[:, None, :, -2]).amax(2)
        word_facts = torch.cat([batch.links.amax(2), torch.stack([batch.capitals, in_distinct_column], 2)], 2)
        column_facts = torch.cat([batch.links.amax(1), batch.facts], 2)
        tokens = (
            tokens + batch.in_word @ self.word_facts(word_facts) + batch.in_column @ self.column_facts(column_facts)
        )
        segments = batch.in_column.any(2).long()
        embedded: Tensor = self.embeddings(inputs_embeds=tokens, position_ids=batch.positions, token_type_ids=segments)
        return embedded

    @staticmethod
    def _pairs(batch: Batch) -> Tensor:
        """Shape (B, T, T, kinds of pair)."""
        linked = torch.einsum("btw,bwck,bsc->btsk", batch.in_word, batch.links, batch.in_column)
        same = batch.in_column @ batch.in_column.transpose(1, 2)
        in_any = batch.in_column.sum(2)
        different = in_any[:, :, None] * in_any[:, None, :] - same
        return torch.cat([linked, linked.transpose(1, 2), same[..., None], different[..., None]], 3)

    def forward(self, batch: Batch) -> Logits:
        states, pairs = self._embed(batch), self._pairs(batch)
        padding = ~batch.present[:, None, None, :] * IMPOSSIBLE
        for layer, bias in zip(self.layers, self.pair_bias, strict=True):
            states = layer(states, attention_mask=(pairs @ (_GAIN * bias)).permute(0, 3, 1, 2) + padding)

        def pool(membership: Tensor) -> Tensor:
            return membership.transpose(1, 2) @ states / membership.sum(1).clamp(min=1)[..., None]

        words, columns, first = pool(batch.in_word), pool(batch.in_column), states[:, 0]
        no_column = ~batch.in_column.any(1) * IMPOSSIBLE
        whole = torch.cat([first, pool(batch.in_word.sum(2, keepdim=True))[:, 0]], 1)
        operation, context, no_extreme = self.message_head(whole).float().split([len(Operation), len(Context), 1], 1)
        by_column = self.column_head(torch.cat([columns, first[:, None].expand_as(columns)], 2)).float()
        asked, flag, extreme = by_column.split([1, 3, 2], 2)
        place, relation = self.word_head(words).float().split([3, len(Relation)], 2)
        fit = self.word_query(words) @ self.column_key(columns).transpose(1, 2) / 8
        return Logits(
            operation=operation,
            context=context,
            asked=asked[..., 0] + no_column,
            flag=flag,
            extreme=torch.cat([no_extreme, (extreme + no_column[..., None]).flatten(1)], 1),
            place=place,
            relation=relation,
            column=fit.float() + _GAIN * self.link_score(batch.links)[..., 0].float() + no_column[:, None],
        )

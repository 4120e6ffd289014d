"""The GKS network (Yang et al. 2021, "Knowledge Selection"), with the kernels and edges of KGAT (Liu et al. 2020).

Shapes: G graphs, N nodes in each, T tokens in a node, H the encoder's width, K kernels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from tod_demo.models import checkpoint
from tod_demo.models.backbone import MINILM, load_backbone

KERNEL_MEANS = torch.tensor([1.0] + [0.95 - 0.1 * step for step in range(20)])
KERNEL_WIDTHS = torch.tensor([0.001] + [0.1] * 20)
KERNEL_FLOOR = 1e-10
KERNEL_SCALE = 0.1  # brings the logs, which go down to -23, near the size of the other features
EXCLUDED = -1e4


@dataclass(frozen=True)
class Config:
    """`backbone` is the pair encoder, of which the top `trained_layers` learn; `embedder` gives the cosines."""

    backbone: str = MINILM
    embedder: str = MINILM
    trained_layers: int = 3
    hidden: int = 64
    cosine_weight: float = 10.0
    max_tokens: int = 128


@dataclass(frozen=True)
class Graph:
    """A question, the texts of the entries that may answer it, and its cosine with each."""

    question: str
    entries: tuple[str, ...]
    cosines: tuple[float, ...]


@dataclass(frozen=True)
class Scores:
    """The four terms of a node's logit, each [G, N]. `related` is also the logit of related against unrelated."""

    cosine: Tensor
    related: Tensor
    kernels: Tensor
    edges: Tensor

    @property
    def logits(self) -> Tensor:
        return self.cosine + self.related + self.kernels + self.edges


def kernel_features(matrix: Tensor, columns: Tensor) -> Tensor:
    """Pool a translation matrix [..., I, J] over the true ones of `columns` [..., J], giving [..., I, K]."""
    exponents = (matrix.float().unsqueeze(-1) - KERNEL_MEANS).square() * (-0.5 / KERNEL_WIDTHS**2)
    matches = exponents.clamp(min=-40).exp() * columns[..., None, :, None]  # smaller ones are slow subnormals
    return matches.sum(-2).clamp(min=KERNEL_FLOOR).log()


def _mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask.unsqueeze(-1)).sum(-2) / mask.sum(-1, keepdim=True).clamp(min=1)


def _segment(states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """The states [G, N, T, H] where `mask` holds, moved to the front and cut to the longest, with their new mask."""
    order = (~mask).byte().argsort(dim=-1, stable=True)[..., : max(int(mask.sum(-1).max()), 1)]
    return states.take_along_dim(order.unsqueeze(-1), -2), mask.gather(-1, order)


def _by_graph(nodes: Tensor, sizes: list[int]) -> Tensor:
    return pad_sequence(list(nodes.split_with_sizes(sizes)), batch_first=True)


def _mlp(inputs: int, hidden: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, 1))


class Selector(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.tokenizer, self.encoder = load_backbone(config.backbone)
        self.tokenizer.split_special_tokens = True
        self.encoder.requires_grad_(False)
        self.encoder.get_submodule("encoder.layer")[-config.trained_layers :].requires_grad_(True)  # type: ignore[index]
        for module in self.encoder.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0  # on a CPU it costs a third of the training time
        width = self.encoder.config.hidden_size
        self.related = _mlp(3 * width, config.hidden)
        self.readout = nn.Linear(len(KERNEL_MEANS), 1, bias=False)
        self.token_attention = nn.Linear(len(KERNEL_MEANS), 1, bias=False)
        self.sender_attention = _mlp(2 * width, config.hidden)
        self.edge_readout = _mlp(2 * width, config.hidden)

    @classmethod
    def load(cls, folder: Path) -> "Selector":
        network = cls(Config(**checkpoint.read_config(folder)))
        checkpoint.restore(folder, network)
        return network

    def _encode(self, graphs: Sequence[Graph]) -> tuple[Tensor, Tensor]:
        """Token states [G, N, T, H], and each token's part [G, N, T]: 1 question, 2 entry, 0 neither."""
        pairs = [(graph.question, entry) for graph in graphs for entry in graph.entries]
        inputs = self.tokenizer(
            pairs, padding=True, truncation=True, max_length=self.config.max_tokens, return_tensors="pt"
        )
        parts = torch.tensor([[0 if s is None else s + 1 for s in inputs.sequence_ids(n)] for n in range(len(pairs))])
        states = self.encoder(**inputs).last_hidden_state.float()
        sizes = [len(graph.entries) for graph in graphs]
        return _by_graph(states, sizes), _by_graph(parts, sizes)

    def _edges(self, nodes: Tensor, entry: Tensor, in_entry: Tensor, present: Tensor) -> Tensor:
        """KGAT's edge step over the entries' tokens: what each node [G, N, H] hears from its graph, [G, N, H]."""
        unit = functional.normalize(entry, dim=-1)
        matrix = torch.einsum("gsih,grjh->grsij", unit, unit)  # receiver r, sender s
        features = kernel_features(matrix, in_entry.unsqueeze(2)) * KERNEL_SCALE
        tokens = self.token_attention(features).squeeze(-1).masked_fill(~in_entry.unsqueeze(1), EXCLUDED).softmax(-1)
        messages = torch.einsum("grsi,gsih->grsh", tokens, entry)
        senders = self.sender_attention(torch.cat([nodes.unsqueeze(2).expand_as(messages), messages], -1)).squeeze(-1)
        attention = senders.masked_fill(~present.unsqueeze(1), EXCLUDED).softmax(-1)
        return torch.einsum("grs,grsh->grh", attention, messages)

    def forward(self, graphs: Sequence[Graph]) -> Scores:
        """A graph with fewer than N nodes is padded with nodes that a softmax gives no probability."""
        states, parts = self._encode(graphs)
        with torch.autocast("cpu", enabled=False):  # the narrowest kernel needs full precision
            present = parts.any(-1).bool()
            (question, in_question), (entry, in_entry) = _segment(states, parts == 1), _segment(states, parts == 2)
            asked, offered, nodes = _mean(question, in_question), _mean(entry, in_entry), states[:, :, 0]
            related = self.related(torch.cat([nodes, asked * offered, (asked - offered).abs()], -1))
            matrix = functional.normalize(question, dim=-1) @ functional.normalize(entry, dim=-1).mT
            kernels = self.readout(_mean(kernel_features(matrix, in_entry), in_question) * KERNEL_SCALE)
            edges = self.edge_readout(torch.cat([nodes, self._edges(nodes, entry, in_entry, present)], -1))
            cosine = pad_sequence([torch.tensor(graph.cosines) for graph in graphs], True) * self.config.cosine_weight
            return Scores(cosine.masked_fill(~present, EXCLUDED), related[..., 0], kernels[..., 0], edges[..., 0])

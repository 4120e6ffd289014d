import math
from dataclasses import asdict, replace

import pytest
import torch

from tod_demo.models import checkpoint
from tod_demo.models.gks.lessons import Lesson
from tod_demo.models.gks.network import Config, Graph, Selector, kernel_features
from tod_demo.models.gks.train_selector import graph_loss

DOGS = Graph("Can I bring my dog?", ("Pets? Yes.", "Is there parking? Behind the inn.", "Wifi? No."), (0.6, 0.2, 0.1))
CARDS = Graph("cards", ("Can I pay by card, or must it be cash? Cards of all kinds are taken.",), (0.5,))


@pytest.fixture(scope="module")
def network():
    torch.manual_seed(0)
    return Selector(Config(trained_layers=1)).eval()


def test_kernel_features_by_hand():
    features = kernel_features(torch.tensor([[1.0, 0.85, 0.95]]), torch.tensor([True, True, False]))
    assert features.shape == (1, 21)
    assert features[0, 0] == pytest.approx(0, abs=1e-6)
    assert features[0, 1] == pytest.approx(math.log(math.exp(-0.125) + math.exp(-0.5)), abs=1e-5)
    assert features[0, 20] == pytest.approx(math.log(1e-10))


def test_gradients_reach_every_trained_parameter_and_no_other(network):
    lessons = [Lesson(DOGS, (1, 0, None)), Lesson(CARDS, (0,))]
    graph_loss(network([DOGS, CARDS]), lessons).backward()
    for name, parameter in network.named_parameters():
        assert (parameter.grad is not None) == (not name.startswith("encoder.") or ".layer.5." in name), name
        if parameter.requires_grad and name.endswith("weight"):
            assert parameter.grad.isfinite().all() and parameter.grad.any(), name


@torch.no_grad()
def test_batched_equals_single(network):
    together = network([DOGS, CARDS]).logits
    torch.testing.assert_close(together[0], network([DOGS]).logits[0], atol=1e-4, rtol=0)
    torch.testing.assert_close(together[1, :1], network([CARDS]).logits[0], atol=1e-4, rtol=0)
    assert together[1].softmax(0).tolist() == [1, 0, 0]


@torch.no_grad()
def test_only_the_edges_let_a_node_see_the_others(network):
    before, after = network([DOGS]), network([replace(DOGS, entries=(*DOGS.entries[:2], "Dogs? Never."))])
    assert abs(before.kernels[0, 0] - after.kernels[0, 0]) < 1e-5
    assert abs(before.edges[0, 0] - after.edges[0, 0]) > 1e-4


@torch.no_grad()
def test_the_order_of_nodes_does_not_matter(network):
    backwards = Graph(DOGS.question, DOGS.entries[::-1], DOGS.cosines[::-1])
    torch.testing.assert_close(network([backwards]).logits.flip(1), network([DOGS]).logits, atol=1e-4, rtol=0)


@torch.no_grad()
def test_save_then_load_agrees(network, tmp_path):
    checkpoint.save(tmp_path, network, asdict(network.config), {})
    torch.testing.assert_close(Selector.load(tmp_path)([DOGS]).logits, network([DOGS]).logits, atol=0.01, rtol=0)

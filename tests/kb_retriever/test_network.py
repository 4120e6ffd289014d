from dataclasses import replace

import pytest
import torch

from tod_demo import InputError, catalog
from tod_demo.corpora import camrest
from tod_demo.models import checkpoint, training
from tod_demo.models.kb_retriever import losses, supervision, train
from tod_demo.models.kb_retriever.domains import DOMAINS
from tod_demo.models.kb_retriever.network import Config, Network
from tod_demo.models.kb_retriever.system import load_network

DOMAIN = DOMAINS["restaurants"]


@pytest.fixture
def turns(made_up_data):
    return [supervision.label(DOMAIN, example) for example in camrest.read(made_up_data, "train")]


@pytest.fixture
def network(turns):
    torch.manual_seed(0)
    return Network(Config(DOMAIN.name, supervision.build_vocabulary(DOMAIN, turns, supervision.table_values(turns))))


@pytest.fixture
def teach(turns, network):
    values = supervision.table_values(turns)
    return lambda chosen: losses.collate(
        [supervision.lesson(DOMAIN, turn, network.config.vocabulary, values) for turn in chosen]
    )


def likelihood(network, batch):
    return losses.reply_likelihood(network.eval(), batch, network.retriever(batch.inputs)[:, -1])


@pytest.mark.parametrize("loss", [losses.distant_loss, losses.gumbel_loss])
def test_gradients_reach_every_parameter(network, teach, turns, loss):
    loss(network, teach(turns[:8])).backward()
    for name, parameter in network.named_parameters():
        assert parameter.grad.isfinite().all() and parameter.grad.any(), name


def test_batched_equals_single(network, teach, turns):
    assert len({len(turn.rows) for turn in turns[:8]}) > 1
    singly = torch.cat([likelihood(network, teach([turn])) for turn in turns[:8]])
    torch.testing.assert_close(likelihood(network, teach(turns[:8])), singly, atol=1e-4, rtol=1e-4)


def test_the_order_of_rows_does_not_matter(network, teach, turns):
    forwards, backwards = (teach([replace(turns[0], rows=turns[0].rows[::step])]).inputs for step in (1, -1))
    torch.testing.assert_close(network.eval().retriever(forwards), network.retriever(backwards).flip(-1))


def test_only_the_retrieved_row_can_be_copied(network, teach, turns):
    turn = turns[1]  # "it is PHONE"
    wrong = torch.full((1, len(turn.rows)), losses.NEVER)
    wrong[0, turn.support[0] - 1] = 0
    chances = losses.reply_likelihood(network.eval(), teach([turn]), wrong).exp()
    assert (chances > 0).tolist() == [True, True, False, True]


def test_save_then_load_agrees(network, teach, turns, tmp_path):
    network.half().float()
    checkpoint.save(tmp_path, network, network.config.to_json(), {})
    assert torch.equal(likelihood(load_network(tmp_path), teach(turns)), likelihood(network, teach(turns)))


def test_the_vocabulary_says_no_value_and_knows_no_name(network):
    vocabulary = network.config.vocabulary
    assert set(vocabulary.words[3 : vocabulary.spoken]) == {"serves", "food", "it", "is"}
    assert not {"elm", "house", "555"} & set(vocabulary.words)


def test_interrupted_training_resumes_to_the_same_weights(made_up_data, tmp_path, monkeypatch):
    whole = training.Run(train.GUMBEL, made_up_data, tmp_path / "whole", part=DOMAIN.name, epochs=2)
    train.train(whole)
    broken, forget, steps = replace(whole, out=tmp_path / "broken"), losses.forget_words, []

    def interrupting(*arguments):
        steps.append(None)
        if len(steps) in (2, 9):  # once in each stage
            raise KeyboardInterrupt
        return forget(*arguments)

    monkeypatch.setattr(training, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(losses, "forget_words", interrupting)
    for stage in (train.DISTANT, train.GUMBEL):
        with pytest.raises(KeyboardInterrupt):
            train.train(broken)
        assert replace(broken, system=stage).state_file(DOMAIN.name).exists()
    train.train(broken)
    first, second = (run.out / run.system / DOMAIN.name / "weights.safetensors" for run in (whole, broken))
    assert first.read_bytes() == second.read_bytes()
    assert list(catalog.load(train.GUMBEL, broken.out).networks) == [DOMAIN.name]


def test_an_unknown_part_is_refused(tmp_path):
    with pytest.raises(InputError, match="navigation, weather"):
        train.train(training.Run(train.GUMBEL, tmp_path, tmp_path, part="hotels"))

import itertools
import random
import subprocess
import sys
from dataclasses import fields

import pytest
import torch

from tod_demo.core.plan import Operation
from tod_demo.corpora.phrasebook.book import read_subjects
from tod_demo.corpora.phrasebook.compose import generate
from tod_demo.models import checkpoint
from tod_demo.models.backbone import MINILM
from tod_demo.models.open_kb.features import collate
from tod_demo.models.open_kb.index import index_of
from tod_demo.models.open_kb.parser import Parser
from tod_demo.models.open_kb.train_parser import loss, prepare


@pytest.fixture(scope="module")
def parser():
    torch.manual_seed(0)
    return Parser.untrained(MINILM)


@pytest.fixture(scope="module")
def examples():
    return list(itertools.islice(generate(read_subjects(), random.Random(0)), 400))


def test_generated_messages_cover_the_operations_and_repeat_by_seed(examples):
    assert len({example.plan.operation for example in examples}) >= len(Operation) - 4
    again = itertools.islice(generate(read_subjects(), random.Random(0)), 400)
    assert [(e.message, e.plan) for e in again] == [(e.message, e.plan) for e in examples]


def test_gradients_arrive(parser, examples):
    loss(parser, [prepare(parser, example) for example in examples[:6]]).backward()
    for name, parameter in parser.network.named_parameters():
        assert not parameter.requires_grad or parameter.grad.abs().sum() > 0 or "key.bias" in name, name


@torch.no_grad()
def test_batched_equals_single(parser, examples):
    features = [prepare(parser, example).features for example in examples[:4]]
    together = parser.network(collate(features))
    for place, one in enumerate(features):
        alone = parser.network(collate([one]))
        for part in fields(alone):
            own = getattr(alone, part.name)[0]
            assert torch.allclose(getattr(together, part.name)[(place, *map(slice, own.shape))], own, atol=1e-4)


def test_the_order_of_columns_does_not_matter(parser, examples):
    columns = index_of(examples[0].table).columns
    forwards, backwards = (parser.parse(examples[0].message, order) for order in (columns, columns[::-1]))
    assert forwards.asked == pytest.approx(backwards.asked[::-1], abs=1e-5)


def test_save_then_load_agrees(parser, examples, tmp_path):
    checkpoint.save(tmp_path, parser.network, {"backbone": MINILM}, {})
    message, columns = examples[0].message, index_of(examples[0].table).columns
    loaded = Parser.load(tmp_path).parse(message, columns)
    assert loaded.asked == pytest.approx(parser.parse(message, columns).asked, abs=5e-3)


def test_a_seed_gives_the_same_messages_in_another_process(examples):
    script = (
        "import itertools, random; from tod_demo.corpora.phrasebook import book, compose;"
        "print(ascii([e.table.version + e.message for e in"
        " itertools.islice(compose.generate(book.read_subjects(), random.Random(0)), 400)]))"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.strip() == ascii([example.table.version + example.message for example in examples])

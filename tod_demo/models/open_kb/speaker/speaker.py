"""Reword open-kb's answer in the manner of the corpora, or leave it as it is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor

from tod_demo.core import Reply
from tod_demo.core.plan import Operation
from tod_demo.models import checkpoint
from tod_demo.models.open_kb import tracing
from tod_demo.models.open_kb.index import Index
from tod_demo.models.open_kb.reader import Reader, Reading
from tod_demo.models.open_kb.speaker import check, dining, forecast, manners, wishes
from tod_demo.models.open_kb.speaker.content import WORTH_STATING, contents
from tod_demo.models.open_kb.speaker.errands import turned_down
from tod_demo.models.open_kb.speaker.hints import with_hints
from tod_demo.models.open_kb.speaker.honesty import CANNOT, admission
from tod_demo.models.open_kb.speaker.layout import Layout, Style, recognise
from tod_demo.models.open_kb.speaker.network import Content, Manner, SpeakerNetwork
from tod_demo.models.open_kb.speaker.remit import MOST_ROWS, Remit, remit
from tod_demo.models.open_kb.speaker.scene import Arrays, Embedder, Scene, Topic
from tod_demo.models.open_kb.speaker.search import MOST_DAYS, Draft, Vocabulary, drafts, manner_of
from tod_demo.models.open_kb.speaker.writing import reply_of


def _single(arrays: Arrays) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array)[None] for name, array in arrays.items()}


def _cells(index: Index, row: int) -> list[str]:
    return [index.cell(row, place) for place in range(len(index.columns))]


class Speaker:
    def __init__(self, network: SpeakerNetwork, vocabulary: Vocabulary) -> None:
        self.network, self.vocabulary, self._plain = network, vocabulary, frozenset(vocabulary.plain)
        self._layouts: WeakKeyDictionary[Index, Layout | None] = WeakKeyDictionary()

    @classmethod
    def load(cls, folder: Path) -> "Speaker":
        config = checkpoint.read_config(folder)
        vocabulary = Vocabulary([Style(**style) for style in config["styles"]], config["plain"])
        network = SpeakerNetwork(Embedder(config["backbone"]), len(vocabulary.spoken))
        checkpoint.restore(folder, network)
        return cls(network, vocabulary)

    def _layout(self, index: Index) -> Layout | None:
        if index not in self._layouts:
            names, first = [column.name for column in index.columns], _cells(index, 0) if index.size else []
            self._layouts[index] = recognise(self.vocabulary.styles, names, first, self.network.embedder)
        return self._layouts[index]

    def _drafts(self, content: Content, slots: set[int], manner: Manner, topic: Topic, task: Remit) -> Iterator[Draft]:
        chosen = sorted(slots)
        if not slots and manner == Manner.TELLS and manners.only_thanks(topic, task):
            yield Draft.by_rule(manners.WELCOME)
        if len({topic.slot_days[slot] for slot in slots} - {None}) <= MOST_DAYS:
            brief = self.network.brief(content, torch.tensor([chosen or [0]]), torch.tensor([manner]))
            barred = set() if manner == Manner.REFUSES else {CANNOT}
            barred |= set() if task.ranked else check.RANKING_WORDS
            found = drafts(self.network, brief, chosen, topic, self.vocabulary.spoken, barred)
            yield from (draft for draft in found if manner_of(draft.pieces) == manner)
        if manner == Manner.REFUSES and topic.scene.layout.style.measure and slots:
            ending = admission()
            for draft in self._drafts(content, slots, Manner.TELLS, topic, task):
                yield Draft((*draft.pieces, *ending), (*draft.chances, *({} for _ in ending)))
        if topic.scene.layout.weekly and topic.scene.layout.subject in slots and manner == Manner.TELLS:
            yield Draft.by_rule(forecast.day_by_day(slots, topic))

    def _say(self, content: Content, chances: Sequence[float], topic: Topic, task: Remit) -> Draft | None:
        """The first draft to pass the check."""
        if task.result.query.operation == Operation.ACT:
            ways = [Manner.REFUSES]
        else:
            ways = [Manner.REFUSES] * bool(content.refuses[0] > 0) + [Manner.TELLS]
        for slots in contents(topic, chances, task):
            for manner in ways:
                for draft in self._drafts(content, slots, manner, topic, task):
                    if not any(manners.faults(draft.pieces, slots, topic, task)):
                        return manners.with_its_week(draft, topic)
        return None

    @torch.inference_mode()
    def reword(self, history: Sequence[str], reader: Reader, reading: Reading) -> Reply | None:
        """None if the plain sentence should stand."""
        if not (layout := self._layout(reader.index)):
            return None
        if refusal := turned_down(history, reading, layout):
            return refusal
        followed = wishes.followed(history, reading, layout, reader, self._plain)
        hinted = with_hints(history[-1], followed, layout, reader)
        task = remit(history, hinted, layout, reader.index)
        if reply := task and self._speak(history, reader, layout, task):
            return reply
        plain = dining.restated(hinted, layout, reader)
        return None if plain is reading else tracing.reply_of(plain.answer, plain.result, reader.phrases)

    def _speak(self, history: Sequence[str], reader: Reader, layout: Layout, task: Remit) -> Reply | None:
        index, network = reader.index, self.network
        allowed = task.result.rows
        rows = np.arange(index.size) if index.size <= MOST_ROWS else np.sort(allowed)
        scene = Scene(layout, history, [_cells(index, row) for row in rows], self._plain)
        batch = _single(scene.arrays(network.embedder))
        about_none = task.result.query.operation == Operation.ACT or not (task.bound and len(allowed))
        batch["rows"] = torch.tensor([[*np.isin(rows, allowed).tolist(), about_none]])
        encoded = network.encode(batch)
        scores = network.score_rows(batch, encoded)[0].exp().tolist()
        topic = Topic(scene, int(np.argmax(scores)))
        content = network.select(batch | _single(topic.arrays()), encoded)
        chances = content.stated[0].sigmoid().tolist()
        for slot in filter(topic.is_cell, range(len(topic.row))):  # a cell is only as likely as the rows that hold it
            chances[slot] *= sum(scores[row] for row in topic.sharing([slot]))
        if not (draft := dining.counted(topic, chances, task) or self._say(content, chances, topic, task)):
            return None
        picked = [p if p > WORTH_STATING and slot not in task.asked else 1.0 for slot, p in enumerate(chances)]
        joint = ({slot: picked[slot] * p for slot, p in step.items()} for step in draft.chances)
        draft = replace(draft, chances=tuple(joint))
        return reply_of(draft, topic, dict(zip(rows.tolist(), scores, strict=False)), task.result, reader, history)

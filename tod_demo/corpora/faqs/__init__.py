"""Small model-written FAQs on unlike subjects, with paraphrased and unanswerable questions.

`train` is trained on, `calibration` fits the confidence of `gks`, that and `everyday` fit the judge of `open-kb`, and
`check` is only scored. No subject is in two of them.
In the files an entry is `question | answer | paraphrase | ...`.
"""

import tomllib
from pathlib import Path

from tod_demo.core import Faq, Knowledge, Snippet
from tod_demo.corpora.dstc import Example


def read(split: str) -> list[Example]:
    """One turn for each paraphrase, and one with no `gold` for each unanswerable question."""
    examples = []
    for subject, sheet in tomllib.loads((Path(__file__).parent / f"{split}.toml").read_text("utf-8")).items():
        entries = {f"{subject}/{n}": line.split(" | ") for n, line in enumerate(sheet["entries"].strip().splitlines())}
        knowledge = Knowledge(faq=Faq(tuple(Snippet(key, entry[0], entry[1]) for key, entry in entries.items())))
        examples += [Example((text,), knowledge, True, (key,)) for key, entry in entries.items() for text in entry[2:]]
        examples += [Example((text,), knowledge, False) for text in sheet["unanswerable"].split(" | ")]
    return examples

"""Play a folder of scripted conversations, and count the right replies. conversations/README.md gives the rules.

Usage: python benchmarks/accuracy.py benchmarks/conversations/development [--system NAME] [--show]
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from tod_demo import Chat
from tod_demo.models.open_kb.words import terms

DENIAL = re.compile(r"\b(?:no|none|not|nothing|cannot|sorry)\b|n't\b", re.IGNORECASE)


def quotes(text: str, phrases: str) -> bool:
    padded = f" {' '.join(terms(text))} "
    return any(f" {' '.join(words)} " in padded for words in map(terms, phrases.split("|")) if words)


def complaints(reply: str, turn: dict[str, Any], table: pd.DataFrame | None, typed: str) -> Iterator[str]:
    yield from (f"lacks {wanted}" for wanted in turn.get("say", ()) if not quotes(reply, wanted))
    yield from (f"has {unwanted}" for unwanted in turn.get("never", ()) if quotes(reply, unwanted))
    answer, denies = turn.get("answer"), bool(DENIAL.search(reply))
    if len(reply.split()) > 60:
        yield "is too long"
    if (answer == "no" and not denies) or (answer == "yes" and (denies or not quotes(reply, "yes"))):
        yield f"should be {answer}"
    if table is None or "rows" not in turn:
        return
    meant, shown = table.iloc[:, 0].isin(turn["rows"]), list({table.columns[0], *turn.get("columns", ())})
    fair = " | ".join([turn["user"], *table[meant].stack()])
    if answer != "no":
        strays = (cell for cell in table.loc[~meant, shown].stack() if quotes(reply, cell) and not quotes(fair, cell))
        yield from (f"takes {cell} from another row" for cell in strays)
    if turn.get("columns"):
        unasked = table[meant].drop(columns=shown).iloc[0]
        if sum(quotes(reply, cell) and not quotes(typed, cell) for cell in unasked) > 2:
            yield "adds cells that were not asked for"


def play(folder: Path, case: dict[str, Any], system: str) -> Iterator[tuple[dict[str, Any], str, list[str]]]:
    table = pd.read_csv(folder / case["table"], dtype=str, keep_default_na=False) if case["table"] else None
    chat = Chat(table, case["faq"] and folder / case["faq"], system)
    for turn in case["turns"]:
        if table is not None and (edit := turn.get("set")):
            table.loc[table.iloc[:, 0] == edit["row"], edit["column"]] = edit["value"]
            chat.update(table=table)
        reply = chat.say(turn["user"]).text
        yield turn, reply, list(complaints(reply, turn, table, " | ".join(chat.history[::2])))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("--system", default="open-kb")
    options.add_argument("--show", action="store_true", help="print the wrong replies")
    chosen = options.parse_args()
    asked, right = Counter[str](), Counter[str]()
    for line in (chosen.folder / "cases.jsonl").read_text(encoding="utf-8").splitlines():
        for turn, reply, faults in play(chosen.folder, json.loads(line), chosen.system):
            groups = [turn["kind"], "(FAQ turns)" if turn["kind"].startswith("faq") else "(table turns)", "(all)"]
            asked.update(groups)
            right.update([] if faults else groups)
            if faults and chosen.show:
                print(f"{turn['user']} -> {reply} [{faults[0]}]")
    for group in sorted(asked):
        print(f"{group:14} {right[group]:3} of {asked[group]:3}  {100 * right[group] / asked[group]:5.1f} %")


if __name__ == "__main__":
    main()

"""Make a written question look like a transcript of speech."""

import random
import re

OPENINGS = (
    "ok",
    "ok great",
    "yeah",
    "perfect thank you",
    "that sounds good",
    "awesome thanks and",
    "oh and one more thing",
    "got it and do you know",
    "great can you check",
    "cool i was just wondering",
    "before i forget",
    "alright that works for me so",
    "sure let me write that down and",
)
CLOSINGS = ("by any chance", "at all", "do you know", "or not", "over there", "at this place", "or anything like that")
SLIPS = (("a", "e"), ("e", "i"), ("i", "e"), ("o", "a"), ("t", "d"), ("s", "z"), ("c", "k"), ("m", "n"), ("p", "b"))


def _heard(word: str, rng: random.Random) -> str:
    luck = rng.random()
    if luck < 0.03:
        return f"{word} {word}"
    if luck < 0.05 and len(word) <= 3:
        return ""
    if luck < 0.09 and len(word) > 4:
        return word.replace(*rng.choice(SLIPS), 1)
    if luck < 0.11 and len(word) > 5:
        cut = rng.randrange(2, len(word) - 2)
        return rng.choice((f"{word[:cut]} {word[cut:]}", f"{word[:cut]} {word}"))
    return word


def transcribed(text: str, rng: random.Random) -> str:
    """No case or punctuation, some chatter around it, and a few words repeated, dropped or misheard."""
    opening = rng.choice(OPENINGS) if rng.random() < 0.7 else ""
    closing = rng.choice(CLOSINGS) if rng.random() < 0.25 else ""
    words = [_heard(word, rng) for word in re.findall(r"[\w']+", text.lower())]
    return " ".join(filter(None, [opening, *words, closing]))

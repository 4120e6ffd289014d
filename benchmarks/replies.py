"""Time open-kb's replies through `Chat`, on made-up tables of growing size.

Usage: python benchmarks/replies.py [ROWS ...]
"""

import random
import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterator

import pandas as pd
from faker import Faker

from tod_demo import Chat


def parcels(rows: int) -> pd.DataFrame:
    fake, rng = Faker("en_GB"), random.Random(0)
    fake.seed_instance(0)
    first, last, towns = ([make() for _ in range(1000)] for make in (fake.first_name, fake.last_name, fake.city))
    return pd.DataFrame(
        {
            "tracking": f"PX-{number:06}",
            "recipient": f"{rng.choice(first)} {rng.choice(last)}",
            "town": rng.choice(towns),
            "weight_kg": f"{rng.uniform(0.1, 30):.2f}",
            "value": f"£{rng.uniform(1, 5000):,.2f}",
            "sent": f"2026-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            "status": rng.choice(["delivered", "in transit", "held", "returned"]),
            "insured": rng.choice(["yes", "no"]),
        }
        for number in range(rows)
    )


def questions(table: pd.DataFrame) -> Iterator[str]:
    """Each has other values, and so is parsed afresh."""
    for number, row in enumerate(table.sample(10, random_state=0).itertuples()):
        yield f"where is {row.tracking} going?"
        yield f"and how heavy is it{'?' * (number + 1)}"
        yield f"what's the status of the parcel for {row.recipient}"
        yield f"how many parcels to {row.town} weigh over {number + 2} kg?"
        yield f"which is the most valuable one sent before {row.sent}?"
        yield f"average weight of insured parcels worth under {row.value}"


def milliseconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    action(*arguments)
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    print(f"Loading and a first reply: {milliseconds(Chat(parcels(10)).say, 'how many parcels are there?'):.0f} ms")
    print("rows | read | first reply | median | slowest | edit and reply (all in ms) | peak memory (MB)")
    for rows in map(int, sys.argv[1:] or (10, 100, 10_000, 100_000)):
        table, chat = parcels(rows), Chat()
        read = milliseconds(chat.update, table)
        first, *later = (milliseconds(chat.say, question) for question in questions(table))
        table.loc[0, "town"] = "Nether Wallop"
        edit = milliseconds(chat.update, table) + milliseconds(chat.say, "where is PX-000000 going?")
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        figures = (rows, read, first, statistics.median(later), max(later), edit, memory)
        print(" | ".join(f"{figure:,.0f}" for figure in figures))


if __name__ == "__main__":
    main()

"""Load a study with simulated annotators, and time the rating page in a browser.

It starts a server of its own on loopback, with its ratings in a temporary folder. Every phase is bounded in count and
in time. The browser phase needs Playwright and Chromium.

Usage: python benchmarks/study.py [--annotators 200] [--seconds 15]
"""

import argparse
import asyncio
import json
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

import httpx
from playwright.sync_api import sync_playwright
from sqlalchemy import select

from tod_demo.files import read_table
from tod_demo.files.samples import SAMPLES
from tod_demo.study import schema
from tod_demo.study.database import Database
from tod_demo.study.design import make_design
from tod_demo.study.desk import open_desk
from tod_demo.study.material import Context, Evidence, Item, Material
from tod_demo.study.studies import Studies

SYSTEMS = ["a", "b", "c", "d", "e"]
ITEMS_EACH = 60
FLAT_OUT_ITEMS = 30
FLAT_OUT_SECONDS = 12
PAUSE_SECONDS = (2, 6)
CHAT_PAUSE_SECONDS = 1
SAMPLE = SAMPLES["navigation"]

# From the key that completes a rating until the frame with the next reply has been drawn.
TIME_THE_NEXT_ITEM = """() => {
  window.times = [];
  let before;
  const place = () => document.querySelector(".place").textContent;
  addEventListener("keydown", () => (before = place()), true);
  addEventListener("keydown", ({ timeStamp }) => {
    if (place() !== before) requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - timeStamp)));
  });
}"""


def open_study(database: Database, people: int) -> list[str]:
    assert SAMPLE.table
    table = read_table(SAMPLE.table)
    count = people * ITEMS_EACH // (3 * len(SYSTEMS))
    contexts = [
        Context(str(n), SAMPLE.questions, "A reference.", (Evidence(table.columns, table.rows),)) for n in range(count)
    ]
    items = [Item(n, system, f"It is {n} miles to stop {s}.") for n in range(count) for s, system in enumerate(SYSTEMS)]
    studies = Studies(database)
    studies.create("load", Material("a benchmark", SYSTEMS, contexts, items), make_design({"annotators": people}))
    studies.open("load")
    return [invite["token"] for invite in studies.invites("load")]


class Annotator:
    """It writes HTTP by hand on one connection: a client library would take more of the CPU than the server does."""

    def __init__(self, port: int, token: str, tasks: list[str]) -> None:
        self.port, self.token, self.tasks = port, token, iter(tasks)
        self.rng = random.Random(token)
        self.acknowledged: dict[str, list[int]] = {}

    async def save(self, task: str) -> None:
        scores = self.rng.choices(range(1, 6), k=3)
        body = json.dumps([{"task": task, "revision": 1, "scores": scores, "seconds": 4}])
        head = f"POST /api/rate/{self.token}/save HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
        self.writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        answer = await self.reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"content-length: (\d+)", answer)
        assert length and answer.startswith(b"HTTP/1.1 200"), answer
        assert not json.loads(await self.reader.readexactly(int(length[1])))["refused"]
        self.acknowledged[task] = scores

    async def rate(self, items: int, seconds: float, pauses: bool) -> list[float]:
        """The wait for each acknowledgement. After a pause it includes making a new connection."""
        waits: list[float] = []
        end = time.perf_counter() + seconds
        while len(waits) < items:
            pause = self.rng.uniform(PAUSE_SECONDS[0] if waits else 0, PAUSE_SECONDS[1]) if pauses else 0
            if time.perf_counter() + pause > end:
                break
            await asyncio.sleep(pause)
            start = time.perf_counter()
            if pauses or not waits:
                self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
            await self.save(next(self.tasks))
            waits.append(time.perf_counter() - start)
            if pauses:
                self.writer.close()
        if waits:
            self.writer.close()
        return waits


def together(people: list[Annotator], items: int, seconds: float, pauses: bool) -> list[float]:
    async def run() -> list[list[float]]:
        raters = asyncio.gather(*(person.rate(items, seconds, pauses) for person in people))
        return await asyncio.wait_for(raters, seconds + 5)

    return [wait for waits in asyncio.run(run()) for wait in waits]


class Chatter(threading.Thread):
    """A visitor who asks the default system a question every second, through the page's own events."""

    def __init__(self, url: str) -> None:
        super().__init__(daemon=True)
        self.http = httpx.Client(base_url=url, trust_env=False, timeout=60)
        self.events = {event["api_name"]: event["id"] for event in self.http.get("config").json()["dependencies"]}
        self.visitor = self.call(0, "")["visitor"]
        self.replies, self.stop = 0, threading.Event()
        self.ask()  # waits for the system to load

    def call(self, event: int, *data: str) -> Any:
        return self.http.post("gradio_api/run/predict", json={"fn_index": event, "data": data}).json()["data"][0]

    def ask(self) -> None:
        answer = self.call(self.events["send"], self.visitor, SAMPLE.questions[self.replies % len(SAMPLE.questions)])
        assert "turn" in answer, answer

    def run(self) -> None:
        while not self.stop.wait(CHAT_PAUSE_SECONDS):
            self.ask()
            self.replies += 1


def next_item_times(link: str, items: int) -> list[float]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(link)
        page.wait_for_selector(".history li")
        page.evaluate(TIME_THE_NEXT_ITEM)
        page.keyboard.type("453" * items, delay=40)
        page.wait_for_function(f"times.length === {items}", timeout=5000)
        return [milliseconds / 1000 for milliseconds in page.evaluate("times")]


def spread(seconds: list[float]) -> str:
    cuts = statistics.quantiles(seconds, n=20, method="inclusive")
    return f"median {1000 * cuts[9]:.0f} ms, 95th percentile {1000 * cuts[18]:.0f} ms"


def measure(url: str, database: Database, people: list[Annotator], seconds: float) -> None:
    chatter = Chatter(url)
    start = time.perf_counter()
    saves = len(together(people, FLAT_OUT_ITEMS, FLAT_OUT_SECONDS, pauses=False))
    print(f"Flat out: {saves / (time.perf_counter() - start):,.0f} saves a second ({saves:,} saves, one a request)")
    chatter.start()
    waits = together(people, 10, seconds, pauses=True)
    chatter.stop.set()
    print(f"A rating every 2 to 6 s each: {spread(waits)} ({len(waits):,} saves, {chatter.replies} chat replies)")
    sent = {task: scores for person in people for task, scores in person.acknowledged.items()}
    with database.snapshot() as connection:
        stored = {row.id: row.scores for row in connection.execute(select(schema.tasks))}
        rows = connection.scalars(select(schema.revisions.c.task_id)).all()
    lost, doubled = sum(stored[task] != scores for task, scores in sent.items()), len(rows) - len(set(rows))
    print(f"Of {len(sent):,} acknowledged: {lost} lost or changed, {doubled} doubled")
    print(f"Next item in the browser: {spread(next_item_times(f'{url}rate/{people[0].token}', 19))} (19 items)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--annotators", type=int, default=200, choices=range(3, 501), metavar="3..500")
    parser.add_argument(
        "--seconds", type=int, default=15, choices=range(6, 31), metavar="6..30", help="at a human pace"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        database = Database(Path(folder))
        script = f"import pathlib, tod_demo.web.server as s; s.serve(port=0, data_dir=pathlib.Path({folder!r}))"
        with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as server:
            try:
                tokens = open_study(database, options.annotators)
                desks = {token: [task["id"] for task in open_desk(database, token)["tasks"]] for token in tokens}
                address = server.stdout and re.search(r"http://127.0.0.1:(\d+)/", server.stdout.readline())
                assert address, "The server did not start."
                print(f"{options.annotators} annotators, SQLite, one server process")
                people = [Annotator(int(address[1]), token, tasks) for token, tasks in desks.items()]
                measure(address[0], database, people, options.seconds)
            finally:
                server.kill()


if __name__ == "__main__":
    main()

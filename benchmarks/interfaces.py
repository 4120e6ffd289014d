"""Time each system through Python, and the default one through the command line and a browser.

It starts a server of its own on loopback. The browser part needs Playwright and Chromium.

Usage: python benchmarks/interfaces.py
"""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from replies import milliseconds, parcels, questions

from tod_demo import Chat, catalog
from tod_demo.files.samples import SAMPLES

COMMAND = Path(sys.executable).with_name("tod-demo")
PAINTED = """count => document.querySelectorAll(".reply").length > count
  && new Promise(done => requestAnimationFrame(() => setTimeout(done, 0, true)))"""


def report(what: str, *times: float) -> None:
    print(f"{what}: {statistics.median(times):,.0f} ms")


def through_python() -> None:
    for system in catalog.SYSTEMS:
        for name in ("navigation", "restaurants"):
            sample = SAMPLES[name]
            if sample.faq or "table" in catalog.entry(system).reads:
                chat = Chat(sample.table, sample.faq, system)
                chat.say("Is anyone there?")
                worded = [question + end for end in ("", " please", " thanks") for question in sample.questions]
                report(f"Python, {system}, {name}", *(milliseconds(chat.say, question) for question in worded))


def through_the_command_line() -> None:
    def run(*arguments: str) -> None:
        subprocess.run([COMMAND, *arguments], check=True, capture_output=True)

    report("tod-demo --help", *(milliseconds(run, "--help") for _ in range(3)))
    report("tod-demo chat, one question", milliseconds(run, "chat", "--table", str(SAMPLES["moons"].table), "Titan?"))


def ask(page: Page, question: str) -> float:
    box, count = page.get_by_placeholder("Ask a question"), page.locator(".reply").count()
    box.fill(question)
    return milliseconds(box.press, "Enter") + milliseconds(lambda: page.wait_for_function(PAINTED, arg=count))


def through_the_browser(folder: str) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started, serve = time.perf_counter(), [COMMAND, "serve", "--port", "0", "--data-dir", folder]
        with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = server.stdout and re.search(r"http://127.0.0.1:\d+/", server.stdout.readline())
                assert address, "The server did not start."
                page.goto(address[0])
                page.wait_for_selector("#app.ready")
                report("Browser, start until the page is ready", 1000 * (time.perf_counter() - started))
                ask(page, SAMPLES["navigation"].questions[0])
                report("Browser, start until the first reply", 1000 * (time.perf_counter() - started))
                for rows in (100, 100_000):
                    table = parcels(rows)
                    file = Path(folder) / "parcels.csv"
                    table.to_csv(file, index=False)
                    started = time.perf_counter()
                    page.locator("#table [type=file]").set_input_files(file)
                    page.locator("#table .count", has_text=f"{rows:,} rows").wait_for()
                    later = list(questions(table))[:24]
                    ask(page, "where is PX-000001 going?")
                    report(f"Browser, upload of {rows:,} rows until a reply", 1000 * (time.perf_counter() - started))
                    report(f"Browser, send until painted, {rows:,} rows", *(ask(page, question) for question in later))
            finally:
                server.kill()


if __name__ == "__main__":
    through_python()
    through_the_command_line()
    with tempfile.TemporaryDirectory() as scratch:
        through_the_browser(scratch)

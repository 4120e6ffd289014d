import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from . import scripted
from .studies import Owner

expect.set_options(timeout=20_000)


class Server:
    """The app in a process of its own, which can be killed and started again at the same address."""

    def __init__(self, command, data_dir):
        self.command, self.data_dir, self.port = command, data_dir, 0
        self.start()

    def start(self):
        command = [sys.executable, *self.command, "--port", str(self.port), "--data-dir", self.data_dir]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.url, self.port = re.search(r"(http://127.0.0.1:(\d+)/)", self.process.stdout.readline()).groups()

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def query(self, sql, *values):
        with closing(sqlite3.connect(self.data_dir / "ratings.sqlite")) as connection:
            return connection.execute(sql, values).fetchall()

    def scores(self, rater):
        return self.query("SELECT correctness, fluency, humanlikeness FROM chat_ratings WHERE rater = ?", rater)


class App:
    """The page, as a visitor uses it."""

    def __init__(self, page):
        self.page = page
        self.keys = page.keyboard
        self.message = page.get_by_placeholder("Ask a question")
        self.replies = page.locator(".reply")
        self.notices = page.locator(".notices")
        self.heatmap = page.locator(".matrix .body")
        self.caption = page.locator(".caption")
        self.status = page.locator(".rating [role=status]")
        self.sheet = page.locator("#table:visible, #faq:visible")
        self.count = self.sheet.locator(".count")

    def wait(self):
        self.page.wait_for_selector("#app.ready", timeout=60_000)

    def reload(self):
        self.page.reload()
        self.wait()

    def send(self, message):
        self.message.fill(message)
        self.message.press("Enter")

    def ask(self, message):
        number = self.replies.count()
        self.send(message)
        expect(self.replies).to_have_count(number + 1, timeout=90_000)
        return self.replies.last.inner_text()

    def cell(self, row, column):
        return self.sheet.locator(f'[data-row="{row}"][data-column="{column}"]:not([scope])')

    def row(self, row):
        return self.sheet.locator(f'[data-row="{row}"]:not([scope])')

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()

    def pick(self, picker, option):
        self.page.get_by_label(picker, exact=True).click()
        self.page.get_by_role("option", name=option).click()

    def upload(self, name, content):
        file = {"name": name, "mimeType": "text/csv", "buffer": content}
        self.sheet.locator("[type=file]").set_input_files(file)

    def sign_in(self, name):
        self.page.get_by_label("Your name").fill(name)
        self.keys.press("Enter")

    def rate(self, **scores):
        for criterion, score in scores.items():
            self.page.get_by_label(f"{criterion.title()} {score}").check()

    def texts(self, part):
        return self.page.locator(f".matrix .{part} .textpoint text")

    def plotted(self):
        return self.heatmap.evaluate("plot => plot.data[0].z")


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The browser tests need chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    server = Server([Path(scripted.__file__)], tmp_path_factory.mktemp("ratings"))
    yield server
    server.kill()


@pytest.fixture
def real_server(tmp_path):
    server = Server(["-c", "from tod_demo.cli import main; main()", "serve"], tmp_path)
    yield server
    server.kill()


@pytest.fixture
def open_page(browser):
    """Open a path in a new browser profile. A script error or a request to another host fails the test."""
    contexts, faults = [], []

    def open_page(server, path="", **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda r: r.url.startswith((server.url, "data:", "blob:")) or faults.append(r.url))
        page.goto(server.url + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def visit(open_page):
    def visit(server, **options):
        app = App(open_page(server, **options))
        app.wait()
        return app

    return visit


@pytest.fixture
def owner(server):
    owner = Owner(server)
    with owner.http:
        yield owner


@pytest.fixture
def app(visit, server):
    return visit(server)


@pytest.fixture
def scripted_systems(monkeypatch):
    scripted.install(monkeypatch.setattr)

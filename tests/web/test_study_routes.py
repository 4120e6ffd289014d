import contextlib
import itertools
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
from fastapi import FastAPI
from fastapi.testclient import TestClient
from sqlalchemy import event

from tod_demo.study.database import Database
from tod_demo.web.api import REFUSALS
from tod_demo.web.studies import add_studies

from .studies import SYSTEMS


def entry(task, score=3, revision=1, **rest):
    return [{"task": task["id"], "revision": revision, "scores": [score] * 3, **rest}]


def studies_app(database):
    app = FastAPI(exception_handlers=dict(REFUSALS))
    add_studies(app, database)
    return app


def test_only_the_owners_key_opens_an_owners_route(owner, server):
    study, (token,) = owner.open_study()
    paths = studies_app(Database(server.data_dir)).openapi()["paths"]
    guarded = {path: next(iter(methods)) for path, methods in paths.items() if "/rate/" not in path}
    assert len(guarded) == 11
    for (path, method), key in itertools.product(guarded.items(), (token, owner.key[:-1], "é")):
        url = path.format(key=key, secret=key, study=study, file="ratings.csv")
        assert owner.http.request(method, url, json={"study": study}).status_code == 403, url
    assert owner.http.get(f"owner/{owner.key}").headers["Referrer-Policy"] == "no-referrer"
    assert owner.http.get(f"rate/{owner.key}").status_code == 403


def test_nothing_that_an_annotator_can_fetch_names_a_system_or_holds_the_key(owner):
    study, (token,) = owner.open_study(checks=2)
    answers = [owner.http.get(path) for path in (f"rate/{token}", "", "config")]
    answers += [owner.http.post(f"api/rate/{token}/{path}") for path in ("desk", "more")]
    answers.append(owner.http.post(f"api/rate/{token}/save", json=entry(answers[-1].json()["tasks"][0])))
    for answer in answers:
        assert answer.is_success and not re.search("|".join([*SYSTEMS, "secret-label", owner.key, study]), answer.text)
    owner.post(f"studies/{study}/status", name="Annotator 1", status="revoked")
    refused = [owner.http.post(f"api/rate/{token}/{path}", json=[]) for path in ("desk", "more", "save")]
    assert {answer.status_code for answer in [*refused, owner.http.get(f"rate/{token}")]} == {403}


def test_every_acknowledged_rating_outlives_a_kill(owner, server):
    study, tokens = owner.open_study(200, annotators=4)
    acknowledged, enough = [], threading.Event()

    def rate(token):
        with contextlib.suppress(httpx.TransportError):
            for task in owner.http.post(f"api/rate/{token}/desk").json()["tasks"]:
                owner.http.post(f"api/rate/{token}/save", json=entry(task)).raise_for_status()
                acknowledged.append(task["id"])
                if len(acknowledged) >= 60:
                    enough.set()

    with ThreadPoolExecutor(4) as pool:
        raters = pool.map(rate, tokens)
        enough.wait(60)
        server.kill()
    server.start()
    list(raters)
    stored = {
        task for (task,) in server.query("SELECT id FROM study_tasks WHERE state = 'rated' AND study_id = ?", study)
    }
    assert 60 <= len(acknowledged) < 400 and stored >= set(acknowledged)
    assert owner.report(study)["progress"]["ratings"] == len(stored)


def test_a_full_disk_is_answered_with_an_error(owner, server):
    study, (token,) = owner.open_study()
    database = Database(server.data_dir)
    event.listen(database.engine, "checkout", lambda connection, *_: connection.execute("PRAGMA max_page_count=1"))
    with TestClient(studies_app(database)) as client:
        task = client.post(f"/api/rate/{token}/desk").json()["tasks"][0]
        entries = [entry(task, revision=n, comment="x" * 2000)[0] for n in range(1, 50)]
        answer = client.post(f"/api/rate/{token}/save", json=entries)
    assert answer.status_code == 503 and "disk is full" in answer.json()["message"]
    assert owner.report(study)["progress"]["ratings"] == 0

import socket

import httpx
import pytest

from tod_demo.core import InputError


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=30) as client:
        opened = client.post("gradio_api/run/predict", json={"fn_index": 0, "data": [""]})
        client.headers["X-Visitor"] = opened.json()["data"][0]["visitor"]
        yield client


def change(client, request_id, revision, **edit):
    return client.post("api/sheets/table/change", json={"id": request_id, "revision": revision, "command": edit})


def test_a_repeated_edit_is_made_once_and_a_stale_one_is_refused(client):
    assert [change(client, "a", 0, action="delete_row").json()["total"] for _ in range(2)] == [7, 7]
    assert change(client, "b", 0, action="delete_row").status_code == 409


def test_bad_requests_are_refused_with_a_message(client):
    assert "not in the form" in change(client, "a", 0, action="explode").json()["message"]
    assert client.post("api/sheets/table/view", headers={"X-Visitor": "other"}).status_code == 410
    assert "It is empty" in client.post("api/sheets/table/upload?name=../a.csv").json()["message"]
    binary = {"Content-Type": "application/octet-stream"}
    refused = client.post("api/sheets/faq/upload?name=a.csv", content=b"x,y\n1,2\n", headers=binary)
    assert refused.json()["message"].startswith('a.csv: An FAQ needs a column named "question"')
    broken = rb'{"id": "c", "revision": 0, "command": {"action": "set", "text": "\ud800"}}'
    refused = client.post("api/sheets/table/change", content=broken, headers={"Content-Type": "application/json"})
    assert refused.status_code == 400
    assert client.post("api/sheets/table/view").json()["revision"] == 0


def test_gradio_neither_stores_nor_serves_files(client, server):
    assert client.post("gradio_api/upload", files={"files": b"x"}).status_code == 404
    assert client.get(f"gradio_api/file={server.data_dir}/ratings.sqlite").status_code == 404


def test_a_port_in_use_is_explained(tmp_path):
    from tod_demo.web.server import serve  # Gradio is slow to import

    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="Cannot listen"):
        serve(port=taken.getsockname()[1], data_dir=tmp_path)

"""A study's owner, at the level of requests."""

import base64
import json

import httpx

SYSTEMS = ("zebrafish", "quokka")


def outputs(contexts):
    """Each reply's number tells a test which one it is."""
    rows = [
        {"context": f"secret-label-{c}", "history": ["Hi", "Hello.", f"Question <b>{c}</b>?"], "system": system}
        | {"response": f"Reply {2 * c + s} .", "reference": f"Gold {c}.", "knowledge": [{"name": "Io", "size": c}]}
        for c in range(contexts)
        for s, system in enumerate(SYSTEMS)
    ]
    return "\n".join(map(json.dumps, rows)).encode()


class Owner:
    def __init__(self, server):
        self.key = server.query("SELECT value FROM settings WHERE name = 'owner_key'")[0][0]
        self.http = httpx.Client(base_url=server.url, trust_env=False, timeout=60, headers={"Connection": "close"})

    def post(self, path, **content):
        return self.http.post(f"api/owner/{self.key}/{path}", json=content).raise_for_status()

    def open_study(self, contexts=3, **design):
        """Gives its id, and the invites' tokens."""
        file = {"name": "outputs.jsonl", "content": base64.b64encode(outputs(contexts)).decode()}
        study = self.post("create", outputs=file).json()["id"]
        self.post(f"studies/{study}/design", **{"annotators": 1, "ratings_per_output": 1} | design)
        self.post(f"studies/{study}/open")
        return study, [invite["token"] for invite in self.post(f"studies/{study}/view").json()["invites"]]

    def report(self, study):
        return self.post("report/report.json", study=study).json()

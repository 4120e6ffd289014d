import csv
import io
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from .studies import outputs

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def begin(page):
    click(page, "Start rating")
    return page


def saved(page):
    expect(page.locator(".saving")).to_have_text("Saved")


def stored(owner, study):
    """The scores of each reply, as the digits that were typed."""
    found = {}
    for row in csv.DictReader(io.StringIO(owner.post("report/ratings.csv", study=study).content.decode("utf-8-sig"))):
        reply = row["response"].replace(" .", ".")
        found[reply] = found.get(reply, "") + row["score"]
    return found


def replies(owner, token):
    return [task["response"] for task in owner.http.post(f"api/rate/{token}/desk").json()["tasks"]]


def test_from_a_file_of_outputs_to_the_table(owner, server, open_page):
    page = open_page(server, f"owner/{owner.key}")
    page.get_by_label("Outputs", exact=True).set_input_files({"name": "o.jsonl", "mimeType": "", "buffer": outputs(2)})
    click(page, "Create draft")
    page.get_by_label("Annotators", exact=True).fill("<i>x</i>")
    click(page, "Open the study")
    expect(page.get_by_role("alert")).to_contain_text("need at least as many annotators")
    page.get_by_label("Ratings of each output").fill("1")
    click(page, "Open the study")
    link = page.get_by_role("link", name="Open the link for <i>x</i>").get_attribute("href")
    rater = begin(open_page(server, link.removeprefix(server.url)))
    expect(rater.locator(".history li").last).to_contain_text("Question <b>")
    expect(rater.locator("[aria-pressed=true]")).to_have_count(0)
    rater.keyboard.type("453" * 4)
    expect(rater.locator(".finished")).to_contain_text("Everything is saved")
    click(page, "Refresh")
    expect(page.get_by_role("region", name="Results").get_by_role("row", name="quokka")).to_contain_text("5.00")
    expect(page.locator(".js-plotly-plot")).to_have_count(6)
    with page.expect_download() as download:
        click(page, "LaTeX")
    assert r"quokka & \textbf{4.00}" in download.value.path().read_text()


def test_the_owners_link_leads_to_an_example_study_and_a_poor_replys_heatmap(owner, server, open_page):
    page = open_page(server, f"owner/{owner.key}#chat")
    page.get_by_role("link", name="Studies").click(timeout=60_000)
    click(page, "Try the example study")
    expect(page.locator(".figures")).to_contain_text("32outputs in 16 contexts")
    click(page, "Studies", "link")
    page.get_by_label("My own dialogues").check()
    dialogues = b"context,history,sample\n1,Address of Valero,navigation"
    page.get_by_label("Dialogues", exact=True).set_input_files({"name": "d.csv", "mimeType": "", "buffer": dialogues})
    page.get_by_label("scripted").check()
    click(page, "Create draft")
    click(page, "Open the study")
    link = page.get_by_role("link", name="Open the link").first.get_attribute("href")
    rater = begin(open_page(server, link.removeprefix(server.url)))
    rater.keyboard.type("111")
    saved(rater)
    click(page, "Refresh")
    click(page, "Heatmap")
    expect(page.locator(".caption")).to_contain_text("at “200 Alester Ave”")
    assert page.locator(".matrix .body").evaluate("plot => plot.data[0].z[3][0]") == pytest.approx(0.64)


def test_no_key_is_lost_or_misplaced_however_fast(owner, server, open_page):
    study, (token,) = owner.open_study(30)
    page = begin(open_page(server, f"rate/{token}"))
    typed = {reply: f"{n % 5 + 1}{n // 5 % 5 + 1}{n // 25 + 1}" for n, reply in enumerate(replies(owner, token))}
    page.keyboard.type("".join(typed.values()) + "555")
    expect(page.locator(".finished")).to_contain_text("Everything is saved")
    assert stored(owner, study) == typed


def test_back_revise_skip_comment_and_resume_on_a_phone(owner, server, open_page):
    study, (token,) = owner.open_study()
    order = replies(owner, token)
    page = begin(open_page(server, f"rate/{token}"))
    page.keyboard.type("111c2 is rude\ns4")
    for key in ("Backspace", "5", "5", "5", "ArrowLeft", "ArrowLeft", "ArrowLeft", "2"):
        page.keyboard.press(key)
    saved(page)
    phone = open_page(server, f"rate/{token}", **PHONE)
    expect(phone.locator(".response p")).to_have_text(order[3])
    for part in (".response", ".evidence", ".history li:last-child", ".skip"):
        expect(phone.locator(part)).to_be_in_viewport(ratio=0.99)
    for name in ("correctness 3", "fluency 4"):
        phone.get_by_role("button", name=name).tap()
    phone.get_by_role("button", name="humanlikeness 5").dblclick()
    expect(phone.locator(".place")).to_have_text("5 of 6")
    expect(phone.locator("[aria-pressed=true]")).to_have_count(0)
    saved(phone)
    assert stored(owner, study) == {order[0]: "211", order[2]: "555", order[3]: "345"}
    comments = [(c["response"].replace(" .", "."), c["comment"], c["skipped"]) for c in owner.report(study)["comments"]]
    assert comments == [(order[1], "2 is rude", True)]


def test_ratings_wait_out_an_outage_and_a_closed_tab(owner, server, open_page):
    study, (token,) = owner.open_study()
    order = replies(owner, token)
    page = begin(open_page(server, f"rate/{token}"))
    server.kill()
    try:
        page.keyboard.type("123451")
        expect(page.locator(".notices")).to_contain_text("cannot be reached. 2 ratings not saved yet")
        context = page.context
        page.close()
    finally:
        server.start()
    page = context.new_page()
    page.route("**/save", lambda route: route.abort(), times=1)
    page.goto(f"{server.url}rate/{token}")
    expect(page.locator(".response p")).to_have_text(order[2])
    saved(page)
    assert stored(owner, study) == {order[0]: "123", order[1]: "451"}


@pytest.fixture
def proxy(owner):
    """A reverse proxy that serves the app under a path."""

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            if not self.path.startswith("/lab/"):
                return self.send_error(404)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {"Content-Type": self.headers.get("Content-Type", ""), "X-Forwarded-For": "127.0.0.1"}
            answer = owner.http.request(self.command, self.path.removeprefix("/lab/"), content=body, headers=headers)
            self.send_response(answer.status_code)
            self.send_header("Content-Type", answer.headers.get("Content-Type", ""))
            self.end_headers()
            return self.wfile.write(answer.content)

        do_GET = do_POST = forward

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{listener.server_port}/lab/")
        listener.shutdown()


def test_an_invite_works_behind_a_reverse_proxy_and_takes_up_left_work(owner, proxy, open_page):
    study, (token, _) = owner.open_study(2, annotators=2)
    owner.post(f"studies/{study}/status", name="Annotator 2", status="revoked")
    page = begin(open_page(proxy, f"rate/{token}"))
    page.keyboard.type("444444")
    click(page, "Rate more")
    expect(page.locator(".place")).to_have_text("3 of 4")
    page.keyboard.type("444444")
    expect(page.locator(".finished")).to_contain_text("You can close this page")
    assert list(stored(owner, study).values()) == ["444"] * 4
    page.goto(f"{proxy.url}owner/{token}")
    expect(page.get_by_role("heading")).to_have_text("This link does not work")

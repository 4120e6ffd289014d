import json

from playwright.sync_api import expect

from tod_demo import catalog


def test_edit_ask_see_rate_and_restart_with_the_default_system(visit, real_server):
    app = visit(real_server)
    app.cell(3, 0).click()
    app.keys.type("77 Quillfeather Way")
    app.page.locator(".examples button").first.click()
    expect(app.replies.locator("mark").filter(has_text="77 Quillfeather Way")).to_be_visible(timeout=120_000)
    app.replies.get_by_text("77 Quillfeather Way").click()
    expect(app.heatmap).to_contain_text("77 Quillfeather Way")
    plotted = app.plotted()
    assert plotted[3][0] == max(map(max, plotted))
    app.sign_in("rater-1")
    app.rate(correctness=5, fluency=4, humanlikeness=3)
    expect(app.status).to_have_text("Saved")

    real_server.kill()
    real_server.start()
    assert real_server.scores("rater-1") == [(5, 4, 3)]
    [(system, history, text)] = real_server.query("SELECT system, history, text FROM chat_replies")
    assert (system, text) == (catalog.DEFAULT_SYSTEM, app.replies.inner_text())
    assert json.loads(history) == [app.page.locator(".user").inner_text()]


def test_a_rating_waits_for_a_name_and_each_rater_has_their_own(app, server):
    app.ask("hello")
    app.rate(correctness=2)
    expect(app.status).to_have_text("Enter your name to save")
    app.sign_in("rater-2")
    app.rate(correctness=4, fluency=5)
    expect(app.status).to_have_text("Saved")
    app.sign_in("rater-3")
    expect(app.page.locator(".rating :checked")).to_have_count(0)
    app.rate(humanlikeness=1)
    expect(app.status).to_have_text("Saved")
    assert (server.scores("rater-2"), server.scores("rater-3")) == ([(4, 5, None)], [(None, None, 1)])
    app.ask("again")
    app.reload()
    expect(app.page.locator(".rated").first).to_have_text("Rated – · – · 1")


def test_a_failed_save_is_shown_and_sent_after_a_reload(app, server):
    app.ask("hello")
    app.sign_in("rater-4")
    app.page.route("**/ratings", lambda route: route.fulfill(status=503, json={"message": "The disk is full."}))
    app.rate(fluency=3)
    expect(app.status).to_have_text("Not saved yet")
    expect(app.notices).to_contain_text("1 rating not saved yet. The disk is full.")
    app.reload()
    expect(app.status).to_have_text("Not saved yet")
    assert server.scores("rater-4") == []
    app.page.unroute_all()
    expect(app.status).to_have_text("Saved")
    expect(app.notices).to_be_empty()
    assert server.scores("rater-4") == [(None, 3, None)]


def test_a_reply_on_screen_can_be_rated_during_and_after_a_restart(app, server):
    app.ask("first")
    app.ask("second")
    app.sign_in("rater-5")
    server.kill()
    try:
        app.rate(correctness=1)
        expect(app.status).to_have_text("Not saved yet")
    finally:
        server.start()
    expect(app.status).to_have_text("Saved")
    app.send("third")
    expect(app.notices).to_contain_text("no longer holds your tables")
    expect(app.message).to_have_value("third")
    app.click("Inspect and rate")
    app.rate(correctness=2)
    expect(app.status).to_have_text("Saved")
    assert sorted(server.scores("rater-5")) == [(1, None, None), (2, None, None)]
    app.click("Start again")
    expect(app.notices).to_contain_text("fresh start")
    assert app.ask("Address of Valero") == "It is 200 Alester Ave."

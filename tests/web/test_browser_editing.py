from pathlib import Path

from playwright.sync_api import expect


def paste(app, text):
    app.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    app.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    app.keys.press("ControlOrMeta+v")


def test_an_edit_counts_with_the_cursor_still_in_the_cell_and_the_server_slow(app):
    held = []
    app.page.route("**/change", lambda route: held.append(route), times=1)
    app.message.fill("Address of Valero")
    app.cell(3, 0).click()
    app.keys.type("007")
    app.click("Send")
    expect(app.page.locator(".thinking")).to_be_visible()
    while not held:
        app.page.wait_for_timeout(20)
    held[0].continue_()
    expect(app.replies).to_have_text(["It is 007."])


def test_keyboard_editing_drops_nothing_and_survives_a_reload(app):
    app.click("Add row")
    for text in ("NA", "1e5", "=1+1", "Zoë's"):
        app.keys.type(text)
        app.keys.press("Tab")
    app.keys.type("cancelled")
    app.keys.press("Escape")
    app.click("Add column")
    app.keys.type("Owner\n")
    app.keys.type("first\nsecond\n")
    app.cell(0, 1).dblclick()
    app.keys.type(" away\n")
    app.keys.press("Delete")
    assert app.ask("Distance of Zoë's") == "It is 1e5."
    app.message.fill("half a thought")
    app.reload()
    expect(app.message).to_have_value("half a thought")
    expect(app.row(8)).to_have_text(["NA", "1e5", "=1+1", "Zoë's", "", ""])
    expect(app.cell(-1, 5)).to_have_text("Owner")
    assert [app.cell(*at).inner_text() for at in [(0, 5), (1, 5), (0, 1), (1, 1)]] == [
        "first",
        "second",
        "3 miles away",
        "",
    ]
    expect(app.replies).to_have_text(["It is 1e5."])
    expect(app.heatmap).to_contain_text("Zoë's")


def test_rename_delete_paste_undo_and_download(app):
    app.cell(-1, 0).click()
    app.keys.type("Street\n")
    assert app.ask("Street of Valero") == "It is 200 Alester Ave."
    app.cell(-1, 1).click()
    app.keys.type("street\n")
    expect(app.notices).to_contain_text('2 columns are named "street"')
    expect(app.cell(-1, 1)).to_have_text("Distance")
    app.cell(0, 1).click()
    app.click("Delete row")
    app.click("Delete column")
    expect(app.count).to_have_text("7 rows, 4 columns")
    app.cell(6, 3).click()
    paste(app, 'a\tb\r\n"two\nlines"\t=cmd\r\n')
    expect(app.count).to_have_text("8 rows, 5 columns")
    with app.page.expect_download() as download:
        app.click("Download")
    assert Path(download.value.path()).read_bytes().endswith(b'"","","","two\nlines","\'=cmd"\r\n')
    app.cell(0, 0).click()
    for _ in range(3):
        app.keys.press("ControlOrMeta+z")
    expect(app.count).to_have_text("8 rows, 5 columns")
    expect(app.cell(0, 0)).to_have_text("638 Amherst St")
    app.click("Redo")
    expect(app.cell(0, 0)).to_have_text("269 Alger Dr")


def test_a_large_table_is_paged_searched_edited_and_summarised(app):
    app.upload("big.csv", ("code,size\n" + "".join(f"item-{n},{n}\n" for n in range(100_000))).encode())
    expect(app.count).to_have_text("1–50 of 100,000 rows, 2 columns")
    expect(app.page.locator(".examples button")).to_have_count(0)
    expect(app.page.get_by_label("Sample", exact=True)).to_have_value("")
    app.cell(49, 0).click()
    app.keys.press("ArrowDown")
    app.keys.type("moved\n")
    expect(app.cell(50, 0)).to_have_text("moved")
    app.click("Last page")
    expect(app.cell(99_999, 0)).to_have_text("item-99999")
    app.click("Add row")
    app.keys.type("newest\n")
    expect(app.count).to_have_text("100,001–100,001 of 100,001 rows, 2 columns")
    expect(app.cell(100_000, 0)).to_have_text("newest")
    app.sheet.get_by_role("searchbox").fill("ITEM-90000")
    expect(app.count).to_have_text("1 found in 100,001 rows, 2 columns")
    app.cell(0, 1).click()
    app.keys.type("huge")
    assert app.ask("size of item-90000") == "It is huge."
    expect(app.texts("body").first).to_have_text("item-90000")
    expect(app.caption).to_contain_text("Showing 8 of 100,001 rows; 0.200 of the probability is out of view.")


def test_bad_input_is_explained_and_loses_nothing(app):
    app.click("Send")
    expect(app.notices).to_contain_text("The message is empty")
    app.upload("photo.csv", b"\x89PNG\x00\x01\x02")
    expect(app.notices).to_contain_text("photo.csv: ")
    expect(app.count).to_have_text("8 rows, 5 columns")
    app.cell(0, 0).click()
    app.keys.insert_text("x" * 10_001)
    app.keys.press("Enter")
    expect(app.notices).to_contain_text("the limit is 10,000")
    expect(app.sheet.locator(".editing")).to_have_value("x" * 10_001)
    app.keys.press("Escape")
    app.send("crash")
    expect(app.notices).to_contain_text("The system failed to answer")
    expect(app.message).to_have_value("crash")
    app.page.route("**/run/predict*", lambda route: route.abort(), times=1)
    with app.page.expect_event("load"):
        app.send("cut off")
    app.wait()
    expect(app.message).to_have_value("cut off")
    app.upload("empty.csv", b"name,size\n")
    expect(app.sheet).to_contain_text("The table is empty")
    app.send("size of Io")
    expect(app.notices).to_contain_text("nothing to answer from")
    expect(app.message).to_have_value("size of Io")
    app.click("Undo")
    assert app.ask("Address of Valero") == "It is 200 Alester Ave."


def test_edits_made_offline_arrive_once_and_visitors_stay_apart(app, visit, server):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    app.page.route("**/change", lose_the_answer)
    app.click("Add row")
    app.keys.type("mine\n")
    expect(app.notices).to_contain_text("cannot be reached")
    app.page.unroute_all(behavior="wait")
    assert app.ask("Address of mine") == "It is mine."
    expect(app.count).to_have_text("9 rows, 5 columns")
    expect(app.notices).to_be_empty()
    other = visit(server)
    expect(other.count).to_have_text("8 rows, 5 columns")
    expect(other.replies).to_have_count(0)

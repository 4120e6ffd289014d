import pytest
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)><b>${6*7}</b>&amp;"


def test_figure_4_opens_on_the_copied_value_and_follows_clicks_without_the_server(app):
    app.ask("Address of Valero")
    expect(app.replies.locator("mark")).to_have_text(["200 Alester Ave"])
    expect(app.texts("top").filter(has_text="0.")).to_have_text(["0.800", *["0.050"] * 4])
    expect(app.texts("side").filter(has_text="0.")).to_have_text([*["0.029"] * 3, "0.800", *["0.029"] * 4])
    assert app.plotted()[3] == pytest.approx([0.64, 0.04, 0.04, 0.04, 0.04])
    expect(app.page.locator(".understood")).to_contain_text("Address where a cell is Valero")
    for part in (app.message, app.replies, app.sheet.locator("table"), app.heatmap):
        expect(part).to_be_in_viewport(ratio=0.99)

    app.page.context.set_offline(True)
    app.replies.get_by_text("is", exact=True).click()
    expect(app.caption).to_contain_text("at “is”")
    assert app.plotted()[3] == pytest.approx([0.16] * 5)
    app.page.locator(".strip").press("ArrowRight")
    expect(app.caption).to_contain_text("at “200 Alester Ave”")
    app.click("Rows by step", "tab")
    expect(app.texts("top")).to_have_text(["all rows", "holds Valero"])
    assert app.plotted()[3] == pytest.approx([0.125, 0.8])
    app.click("Columns by token", "tab")
    expect(app.texts("top")).to_have_text(["It", "is", "200 Alester Ave", "."])
    assert app.plotted()[0] == pytest.approx([0.2, 0.2, 0.8, 0.2])
    app.heatmap.click(position={"x": 20, "y": 15})
    expect(app.replies.locator("[aria-current]")).to_have_text("It")


def test_a_reply_opens_on_its_likely_answer(app):
    copied = [("POI", "Valero"), ("POI type", "gas station"), ("Distance", "2 miles"), ("Address", "200 Alester Ave")]
    tokens = [{"cell": {"column": column, "value": value}} for column, value in copied]
    script = "async (turn) => (await import('./page/tokens.js')).openingToken(turn)"
    for message, stated, expected in [
        ("Address to the gas station", tokens, 3),
        ("Any GAS station?", tokens, 2),
        ("A gas station within 12 miles", tokens, 2),
        ("Where can I fill up?", tokens, 1),
        ("Is Valero a gas station?", [{"cell": None}, *tokens[:2]], 1),
        ("hello", [], 0),
    ]:
        turn = {"reply": {"history": [message]}, "figures": {"tokens": stated}}
        assert app.page.evaluate(script, turn) == expected, message


def test_a_count_opens_on_its_rows_unless_a_figure_was_chosen(app):
    shown = app.page.locator(".views [aria-selected=true]")
    app.ask("count of Valero")
    expect(shown).to_have_text("Rows by step")
    app.ask("Address of Valero")
    expect(shown).to_have_text("Cells")
    app.click("Columns by token", "tab")
    app.ask("count of Valero")
    expect(shown).to_have_text("Columns by token")


def test_earlier_replies_keep_their_table_and_other_kinds_of_reply_draw(app):
    app.ask("Address of Valero")
    app.cell(3, 0).click()
    app.keys.type("1 New Road")
    app.ask("Address of Valero")
    expect(app.heatmap).to_contain_text("1 New Road")
    app.page.get_by_role("button", name="Inspect and rate").click()
    expect(app.heatmap).to_contain_text("200 Alester Ave")
    expect(app.heatmap).not_to_contain_text("1 New Road")
    app.ask("Address of nowhere")
    expect(app.caption).to_contain_text("No row fits.")
    app.ask("hello")
    expect(app.page.locator(".figure")).to_contain_text("nothing to plot")
    app.click("New chat")
    expect(app.replies).to_have_count(0)
    app.message.press_sequentially("one\ntwo\nthree")
    expect(app.replies).to_have_text(["You said one after 0 lines.", "You said two after 2 lines."])
    expect(app.message).to_have_value("three")


def test_samples_systems_and_the_faq(app):
    app.pick("System", "faq-only")
    expect(app.notices).to_contain_text("faq-only had nothing to read")
    expect(app.cell(0, 1)).to_have_text("Are dogs allowed?")
    app.cell(0, 2).click()
    app.keys.type("Only small ones.")
    assert app.ask("Are dogs allowed?") == "Only small ones."
    expect(app.page.locator(".snippets li").first).to_contain_text("Only small ones.")
    expect(app.page.locator(".snippets .textpoint")).to_have_text(["0.800", *["0.050"] * 4])
    app.pick("Sample", "Weather")
    expect(app.page.get_by_label("System", exact=True)).to_have_value("scripted")
    expect(app.count).to_contain_text("23 columns")
    app.ask("sunday high of Frostmere")
    expect(app.texts("top").filter(has_text="sunday high")).to_be_in_viewport(ratio=0.99)
    expect(app.texts("side").filter(has_text="Frostmere")).to_be_in_viewport(ratio=0.99)
    app.page.locator(".examples button").first.click()
    expect(app.replies.last).to_contain_text("after 2 lines")
    app.page.get_by_label("System", exact=True).click()
    app.keys.press("ArrowDown")
    app.keys.press("Enter")
    expect(app.page.locator(".summary")).to_contain_text("table-only")
    app.cell(0, 0).click()
    app.keys.type("Edited\n")
    app.page.get_by_label("Sample", exact=True).click()
    assert app.ask("location of Edited") == "It is Edited."
    app.pick("Sample", "Weather")
    expect(app.cell(0, 0)).to_have_text("Larkhaven")


def test_an_example_is_offered_once_in_each_conversation(app):
    examples = app.page.locator(".examples button")
    examples.first.click()
    expect(examples).to_have_count(2)
    app.reload()
    expect(examples).to_have_count(2)
    app.pick("Sample", "Navigation")
    expect(examples).to_have_count(3)


def test_markup_stays_text(app):
    app.upload("odd.csv", f"name,<s>h</s>\nIo,{MARKUP}\n<i>x,<a href=y>z</a>\n".encode())
    expect(app.cell(0, 1)).to_have_text(MARKUP)
    assert app.ask("<s>h</s> of Io") == f"It is {MARKUP}."
    expect(app.texts("body").last).to_have_text("<a href=y>z</a>")
    expect(app.texts("top").nth(1)).to_have_text("<s>h</s>")
    expect(app.page.locator(".user")).to_have_text("<s>h</s> of Io")
    expect(app.page.locator("#app :is(s, a, img[src=x])")).to_have_count(0)


def test_a_dark_phone(visit, server):
    app = visit(server, viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True, color_scheme="dark")
    app.cell(3, 0).tap()
    app.keys.type("nue")
    assert app.ask("Address of Valero") == "It is 200 Alester Avenue."
    expect(app.heatmap).to_contain_text("200 Alester Avenue")
    assert app.page.evaluate("document.documentElement.scrollWidth") == 390
    assert app.heatmap.evaluate("plot => plot.data[0].colorscale[0][1]") == "#1c2638"

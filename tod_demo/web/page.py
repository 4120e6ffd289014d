"""The Gradio page: its layout, and which event calls which handler."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import gradio as gr

from tod_demo import catalog
from tod_demo.files.samples import SAMPLES
from tod_demo.web.handlers import Handlers, News

STATIC = Path(__file__).parent / "static"
STYLES = ("page", "conversation", "sheet", "inspector")
HEAD = "".join(f'<link rel="stylesheet" href="page/{name}.css">' for name in STYLES)
THEME = gr.themes.Base(
    primary_hue="teal",
    neutral_hue="slate",
    font=[gr.themes.LocalFont("IBM Plex Sans", weights=(400, 700)), "system-ui", "sans-serif"],
    font_mono=["ui-monospace", "monospace"],
)
_SCRIPT = "import(new URL('page/page.js', document.baseURI))"


def _js(function: str) -> str:
    """Call a function of `static/page.js` with an event's inputs, as plain values and not Gradio's proxies."""
    return f"async (...inputs) => (await {_SCRIPT}).{function}(...JSON.parse(JSON.stringify(inputs)))"


def _widget(name: str, template: str | None = None) -> gr.HTML:
    """A part of the page that has its own markup and script in `static`."""
    return gr.HTML(
        html_template=(STATIC / f"{template or name}.html").read_text(encoding="utf-8"),
        js_on_load=f"{_SCRIPT}.then((page) => page.mount('{name}', element, trigger));",
        apply_default_css=False,
        elem_id=name,
        elem_classes="widget",
    )


def _picker(label: str, choices: list[tuple[str, str]]) -> gr.Dropdown:
    return gr.Dropdown(choices, label=label, filterable=False, interactive=True, elem_id=label.lower(), min_width=0)


def build_page(handlers: Handlers) -> gr.Blocks:
    page = gr.Blocks(title="tod-demo", analytics_enabled=False, fill_width=True)
    with page:
        with gr.Column(elem_id="app"):
            with gr.Row(elem_id="top"):
                _widget("masthead")
                sample = _picker("Sample", [(sample.title, name) for name, sample in SAMPLES.items()])
                system = _picker("System", [(name, name) for name in catalog.SYSTEMS])
            with gr.Column(elem_id="chat", elem_classes="card"):
                new_chat = gr.Button("New chat", size="sm", elem_id="new-chat")
                conversation = _widget("conversation")
                with gr.Row(elem_id="composer"):
                    gr.Textbox(
                        label="Message", placeholder="Ask a question", container=False, max_lines=1, elem_id="message"
                    )
                    send = gr.Button("Send", variant="primary", elem_id="send")
            with gr.Column(elem_id="knowledge", elem_classes="card"), gr.Tabs() as tabs:
                with gr.Tab("Table", id="table"):
                    table = _widget("table", "sheet")
                with gr.Tab("FAQ", id="faq"):
                    faq = _widget("faq", "sheet")
            with gr.Column(elem_id="why", elem_classes="card"):
                _widget("inspector")
        visitor, asked, news = gr.Textbox(visible=False), gr.Textbox(visible=False), gr.JSON(visible=False)
        quick: dict[str, Any] = {"queue": False, "show_progress": "hidden", "api_visibility": "private"}

        def on(trigger: Any, handler: Callable[..., News], *inputs: gr.Dropdown, before: str = "ready") -> None:
            """Once the page's edits have arrived, run `handler`, then show the visitor's work as it now is."""

            def run(*values: str) -> tuple[News, str | None, str, object]:
                work = handler(*values)
                return work, work["sample"], work["system"], gr.Tabs(selected=work["tab"]) if work["tab"] else gr.skip()

            outputs = [news, sample, system, tabs]
            event = trigger(run, [visitor, *inputs], outputs, js=_js(before), trigger_mode="multiple", **quick)
            event.success(None, news, js=_js("showWork"))
            event.failure(None, js=_js("fail"))

        on(page.load, handlers.open, before="resume")
        on(new_chat.click, handlers.new_chat)
        on(sample.select, handlers.load_sample, sample)
        on(sample.input, handlers.switch_sample, sample)  # picking by keyboard fires no `select`
        on(system.input, handlers.choose_system, system)
        gr.on([table.upload, faq.upload], None, outputs=sample, js=_js("forgetSample"))

        send.click(None, js=_js("submit"))
        answer = gr.JSON(visible=False)
        sent = conversation.submit(
            handlers.send, [visitor, asked], answer, js=_js("nextMessage"), trigger_mode="multiple", **quick
        )
        sent.success(None, answer, js=_js("finish"))
        sent.failure(None, js=_js("fail"))
    return page

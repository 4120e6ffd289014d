"""The web server: the Gradio page, the study pages and their routes in one FastAPI app."""

import os
import socket
import webbrowser
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from threading import Thread

import gradio as gr
import plotly
import uvicorn
from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tod_demo import catalog
from tod_demo.core import InputError
from tod_demo.files.limits import MAX_FILE_BYTES
from tod_demo.study.chat_ratings import ChatRatings
from tod_demo.study.database import Database
from tod_demo.study.studies import Studies
from tod_demo.web.api import add_api
from tod_demo.web.handlers import Handlers
from tod_demo.web.page import HEAD, STATIC, THEME, build_page
from tod_demo.web.studies import CHAT_HEAD, add_studies
from tod_demo.web.visitors import Visitors
from tod_demo.web.warming import warm

PLOTLY = str(files(plotly) / "package_data" / "plotly.min.js")
NO_OUTSIDE_REQUESTS = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
UNUSED_GRADIO_ROUTES = ("upload", "file", "proxy")  # they would store files and fetch addresses for any visitor


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = NO_OUTSIDE_REQUESTS
                if scope["path"].startswith("/page/"):
                    headers["Cache-Control"] = "no-cache"  # scripts must not outlive an upgrade
                elif scope["path"].startswith(("/api/", "/owner/", "/rate/")):
                    headers["Cache-Control"] = "no-store"
                    headers["Referrer-Policy"] = "no-referrer"  # the address is the secret
            await send(message)

        await app(scope, receive, send_with_headers)

    return wrapped


def create_app(database: Database) -> FastAPI:
    """The app. A chat is held in the memory of one process; studies are wholly in `database`."""
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    visitors, ratings = Visitors(), ChatRatings(database)
    app = FastAPI(openapi_url=None)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_FILE_BYTES)
    app.add_middleware(_with_headers)
    add_studies(app, database)
    add_api(app, visitors, ratings)
    app.add_api_route("/plotly.min.js", lambda: FileResponse(PLOTLY))
    app.mount("/page", StaticFiles(directory=STATIC))
    for route in UNUSED_GRADIO_ROUTES:
        path = f"/gradio_api/{route}{{rest:path}}"
        app.add_api_route(path, lambda: Response(status_code=404), methods=["GET", "HEAD", "POST"])
    gr.mount_gradio_app(
        app,
        build_page(Handlers(visitors, ratings)),
        path="/",
        theme=THEME,
        head=HEAD + CHAT_HEAD,
        favicon_path=str(STATIC / "icon.svg"),
        footer_links=[],
        show_error=False,
        run_history=False,
        enable_monitoring=False,
        ssr_mode=False,
    )
    return app


class _Server(uvicorn.Server):
    """Once it listens, it says where and starts loading the default system."""

    open_browser = False
    owner_key = ""

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        host, port = self.servers[0].sockets[0].getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        url = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
        print(f"tod-demo is running at {url} (Ctrl+C stops it)", flush=True)
        owner = f"{url}owner/{self.owner_key}"
        print(f"The owner's link, for studies and results (keep it private): {owner}", flush=True)
        if self.open_browser:  # the owner's page goes on to the chat, which then has a way back
            Thread(target=webbrowser.open, args=(f"{owner}#chat",), daemon=True).start()
        warm(catalog.DEFAULT_SYSTEM)


def serve(
    host: str = "127.0.0.1",
    port: int = 7860,
    data_dir: Path = Path("annotations"),
    open_browser: bool = False,
    database_url: str | None = None,
) -> None:
    """Run the app until interrupted. Port 0 takes any free port. With a `database_url`, `data_dir` is not used."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on {host}:{port} ({error}). Try: tod-demo serve --port 0") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small response waits 40 ms
    with listener, suppress(KeyboardInterrupt):
        database = Database(data_dir, database_url)
        server = _Server(uvicorn.Config(create_app(database), log_level="warning", timeout_graceful_shutdown=2))
        server.open_browser, server.owner_key = open_browser, Studies(database).owner_key()
        server.run([listener])

"""The web server: the Gradio page, its scripts and its routes in one FastAPI app."""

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
from tod_demo.web.api import add_api
from tod_demo.web.handlers import Handlers
from tod_demo.web.page import HEAD, STATIC, THEME, build_page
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
            await send(message)

        await app(scope, receive, send_with_headers)

    return wrapped


def create_app(data_dir: Path) -> FastAPI:
    """The app, with its ratings in `data_dir`. It holds visitors' work in memory, so run it in one process."""
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    visitors, ratings = Visitors(), ChatRatings(Database(data_dir))
    app = FastAPI(openapi_url=None)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_FILE_BYTES)
    app.add_middleware(_with_headers)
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
        head=HEAD,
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

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        host, port = self.servers[0].sockets[0].getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        url = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
        print(f"tod-demo is running at {url} (Ctrl+C stops it)", flush=True)
        if self.open_browser:
            Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        warm(catalog.DEFAULT_SYSTEM)


def serve(
    host: str = "127.0.0.1", port: int = 7860, data_dir: Path = Path("annotations"), open_browser: bool = False
) -> None:
    """Run the app until interrupted. Port 0 takes any free port."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on {host}:{port} ({error}). Try: tod-demo serve --port 0") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small response waits 40 ms
    with listener, suppress(KeyboardInterrupt):
        server = _Server(uvicorn.Config(create_app(data_dir), log_level="warning", timeout_graceful_shutdown=2))
        server.open_browser = open_browser
        server.run([listener])

"""The pages of blind studies: the owner's, and the annotators'. They are plain pages, outside Gradio.

Each link carries its own secret, so access needs no cookie and does not depend on the caller's address.
"""

from collections.abc import Callable
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from tod_demo.study.database import Database
from tod_demo.study.desk import NoAccessError, check_invite
from tod_demo.study.studies import Studies
from tod_demo.web.studies.annotator import annotator_routes
from tod_demo.web.studies.owner import owner_routes

STATIC = Path(__file__).parent / "static"
CHAT_HEAD = (
    '<link rel="stylesheet" href="page/studies/door.css"><script type="module" src="page/studies/door.js"></script>'
)


def _refuse(request: Request, _error: Exception) -> Response:
    if request.method == "GET":
        return FileResponse(STATIC / "refused.html", 403)
    return JSONResponse({"message": "This link does not work any more."}, 403)


def _page(name: str, check: Callable[[str], None]) -> Callable[[str], Response]:
    def page(secret: str) -> Response:
        check(secret)
        return FileResponse(STATIC / name)

    return page


def add_studies(app: FastAPI, database: Database) -> None:
    """Call it before mounting `/page`, which would hide the scripts."""
    studies = Studies(database)

    def check_owner(key: str) -> None:
        if not studies.is_owner(key):
            raise NoAccessError

    app.include_router(annotator_routes(database))
    app.include_router(owner_routes(studies, check_owner))
    app.add_api_route("/rate/{secret}", _page("rate.html", lambda token: check_invite(database, token)))
    app.add_api_route("/owner/{secret}", _page("owner.html", check_owner))
    app.mount("/page/studies", StaticFiles(directory=STATIC))
    app.add_exception_handler(NoAccessError, _refuse)

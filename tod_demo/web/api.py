"""The routes behind the grid and the rating card, which need ordered, acknowledged and repeatable requests."""

from collections.abc import Callable
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, FastAPI, Header, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from tod_demo.core import InputError
from tod_demo.files import to_csv
from tod_demo.files.limits import MAX_FILE_BYTES
from tod_demo.study.chat_ratings import ChatRatings, Rating
from tod_demo.study.database import StorageError
from tod_demo.web.edits import Edit
from tod_demo.web.uploads import keep_upload
from tod_demo.web.visitor import READERS, Kind, Visitor
from tod_demo.web.visitors import VisitorGoneError, Visitors


class StaleSheetError(RuntimeError):
    """The sheet is not as the page last saw it, so an edit could land on the wrong cell."""


class Change(BaseModel, str_max_length=MAX_FILE_BYTES):
    """`id` lets a request be sent again when its answer was lost. `revision` is the one that the page last saw."""

    id: str
    revision: int
    command: Edit | Literal["undo", "redo"]
    page: int | None = None


def _refusal(status: int, describe: Callable[[Exception], str]) -> Callable[[Request, Exception], Response]:
    return lambda _request, error: JSONResponse({"message": describe(error)}, status)


REFUSALS: dict[type[Exception], Callable[[Request, Exception], Response]] = {
    InputError: _refusal(400, str),
    RequestValidationError: _refusal(400, lambda _: "The request is not in the form that the server expects."),
    StaleSheetError: _refusal(409, lambda _: "This was changed in another tab, so your last edit was not made."),
    VisitorGoneError: _refusal(410, lambda _: "The server no longer holds your tables and conversation."),
    StorageError: _refusal(503, lambda error: f"The ratings database cannot be written: {error}."),
}


def _sheet_routes(visitors: Visitors) -> APIRouter:
    router = APIRouter(prefix="/sheets/{kind}")

    def identify(x_visitor: Annotated[str, Header()]) -> Visitor:
        return visitors.get(x_visitor)

    Caller = Annotated[Visitor, Depends(identify)]

    @router.post("/view")
    def view(
        visitor: Caller,
        kind: Kind,
        page: Annotated[int | None, Body()] = None,
        query: Annotated[str | None, Body(max_length=500)] = None,
    ) -> dict[str, Any]:
        with visitor.lock:
            sheet = visitor.sheets[kind]
            if query is not None:
                sheet.search(query)
            if page is not None:
                sheet.turn_to(page)
            return sheet.view()

    @router.post("/change")
    def change(visitor: Caller, kind: Kind, change: Change) -> dict[str, Any]:
        with visitor.lock:
            sheet = visitor.sheets[kind]
            if change.id != visitor.last_request:
                if change.revision != sheet.revision:
                    raise StaleSheetError
                if isinstance(change.command, Edit):
                    sheet.edit(change.command)
                else:
                    {"undo": sheet.undo, "redo": sheet.redo}[change.command]()
                visitor.last_request = change.id
            if change.page is not None:
                sheet.turn_to(change.page)
            return sheet.view()

    @router.post("/upload")
    def upload(visitor: Caller, kind: Kind, name: str, content: Annotated[bytes, Body()] = b"") -> dict[str, Any]:
        with TemporaryDirectory() as folder:
            table = READERS[kind](keep_upload(folder, name, content))
        with visitor.lock:
            visitor.upload(kind, table)
            return visitor.sheets[kind].view()

    @router.post("/download")
    def download(visitor: Caller, kind: Kind) -> Response:
        return Response(to_csv(visitor.sheets[kind].table), media_type="text/csv")

    return router


def add_api(app: FastAPI, visitors: Visitors, ratings: ChatRatings) -> None:
    router = APIRouter(prefix="/api")
    router.include_router(_sheet_routes(visitors))

    @router.post("/visit", status_code=204)
    def visit(x_visitor: Annotated[str, Header()]) -> None:
        visitors.get(x_visitor)

    @router.post("/ratings", status_code=204)
    def rate(rating: Rating) -> None:
        ratings.save(rating)

    app.include_router(router)
    for error, handler in REFUSALS.items():
        app.add_exception_handler(error, handler)

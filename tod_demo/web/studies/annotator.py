"""The routes that an invite opens."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

from fastapi import APIRouter, Body, Response
from fastapi.responses import JSONResponse

from tod_demo.study.database import Database
from tod_demo.study.desk import NoAccessError, open_desk, take_more
from tod_demo.study.saving import MAX_ENTRIES, Entry, Parcel, Receipt, Saver

MAX_PARCELS = 200


class GroupCommit:
    """Saves that arrive while one is being written go to disk together, so a crowd shares the wait for the disk."""

    def __init__(self, saver: Saver) -> None:
        self._saver = saver
        self._thread = ThreadPoolExecutor(1)  # its own, so that slow requests cannot keep a save waiting for one
        self._waiting: list[tuple[Parcel, asyncio.Future[Receipt | None]]] = []
        self._writer: asyncio.Task[None] | None = None

    async def save(self, parcel: Parcel) -> Receipt | None:
        receipt: asyncio.Future[Receipt | None] = asyncio.Future()
        self._waiting.append((parcel, receipt))
        if not self._writer or self._writer.done():
            self._writer = asyncio.create_task(self._write())
        return await asyncio.shield(receipt)

    async def _write(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting[:MAX_PARCELS], self._waiting[MAX_PARCELS:]
            try:
                receipts = await asyncio.wrap_future(self._thread.submit(self._saver.save, [p for p, _ in group]))
            except Exception as error:  # nothing was committed, and each sender is told
                for _, future in group:
                    future.set_exception(error)
            else:
                for (_, future), receipt in zip(group, receipts, strict=True):
                    future.set_result(receipt)


def annotator_routes(database: Database) -> APIRouter:
    router = APIRouter(prefix="/api/rate/{token}")
    commits = GroupCommit(Saver(database))

    @router.post("/save")
    async def save(token: str, entries: Annotated[list[Entry], Body(max_length=MAX_ENTRIES)]) -> Response:
        if not (receipt := await commits.save((token, entries))):
            raise NoAccessError
        return JSONResponse(vars(receipt))

    @router.post("/desk")
    def desk(token: str) -> Response:
        return JSONResponse(open_desk(database, token))

    @router.post("/more")
    def more(token: str) -> Response:
        return JSONResponse(take_more(database, token))

    return router

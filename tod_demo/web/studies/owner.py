"""The routes that the owner's link opens. The router checks the key, so no handler can leave it out.

The statistics libraries are slow to import, so they are imported when they are first needed.
"""

import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Response
from pydantic import Base64Bytes, BaseModel

from tod_demo import catalog
from tod_demo.core import InputError
from tod_demo.evaluation.protocols import PROTOCOLS
from tod_demo.study.design import make_design
from tod_demo.study.sources import Source, gather
from tod_demo.study.studies import Status, Studies
from tod_demo.web.figures import figure_data
from tod_demo.web.uploads import keep_upload

Json = dict[str, Any]
Name = Annotated[str, Body(embed=True, max_length=1000)]


class Upload(BaseModel):
    name: str
    content: Base64Bytes


class NewStudy(BaseModel, extra="forbid"):
    """The fields of a `Source`, with uploads for its files. A file from `predict` is named after its system."""

    name: str = ""
    outputs: Upload | None = None
    dialogues: Upload | None = None
    table: Upload | None = None
    faq: Upload | None = None
    predictions: list[Upload] = []
    corpus: str | None = None
    split: str = "test"
    data: Path = Path("data")
    chats: bool = False
    systems: list[str] = []
    contexts: int | None = None

    def source(self, folder: str) -> Source:
        fields = {name: value for name, value in self if name != "name"}
        fields |= {name: keep_upload(folder, v.name, v.content) for name, v in self if isinstance(v, Upload)}
        fields["predictions"] = [keep_upload(folder, file.name, file.content) for file in self.predictions]
        return Source(**fields)


class Subject(BaseModel):
    """What to report on: a study, a file of ratings, or with neither the ratings given in the chat."""

    study: str | None = None
    ratings: Upload | None = None


def _study_routes(studies: Studies) -> APIRouter:
    router = APIRouter(prefix="/studies/{study}")

    @router.post("/view")
    def view(study: str) -> Json:
        from tod_demo.study.preview import preview

        found, material = studies.read(study)
        detail = {"invites": studies.invites(study)} if found.is_open else {"preview": preview(material, found.design)}
        return {"id": found.id, "name": found.name, "open": found.is_open, "design": found.design, **detail}

    @router.post("/design")
    def design(study: str, settings: Json) -> Json:
        studies.redesign(study, make_design(settings))
        return view(study)

    @router.post("/open", status_code=204)
    def open_study(study: str) -> None:
        studies.open(study)

    @router.post("/discard", status_code=204)
    def discard(study: str) -> None:
        studies.discard(study)

    @router.post("/invite", status_code=204)
    def invite(study: str, name: Name) -> None:
        studies.invite(study, name)

    @router.post("/status", status_code=204)
    def set_status(study: str, name: Name, status: Annotated[Status, Body()]) -> None:
        studies.set_status(study, name, status)

    @router.post("/figures")
    def figures(study: str, item: Annotated[int, Body(embed=True, ge=0, lt=2**31)]) -> Json:
        return studies.figures(study, item)

    return router


def owner_routes(studies: Studies, check_owner: Callable[[str], None]) -> APIRouter:
    router = APIRouter(prefix="/api/owner/{key}", dependencies=[Depends(check_owner)])
    router.include_router(_study_routes(studies))

    @router.post("/overview")
    def overview() -> Json:
        choices = {"systems": list(catalog.SYSTEMS), "corpora": list(PROTOCOLS)}
        return {"studies": studies.overview(), "data": os.environ.get("TOD_DEMO_DATA", "data"), **choices}

    @router.post("/create")
    def create(new: NewStudy) -> Json:
        with TemporaryDirectory() as folder:
            try:
                material = gather(new.source(folder), studies.database, figure_data)
            except OSError as error:
                raise InputError(f"A file could not be read: {error}.") from error
        return {"id": studies.create(new.name, material, make_design())}

    @router.post("/report/{file}")
    def download(file: str, subject: Subject) -> Response:
        from tod_demo.study import report
        from tod_demo.study.formats import FILES

        if file not in FILES:
            raise InputError(f"A report has these files: {', '.join(FILES)}.")
        if subject.ratings:
            with TemporaryDirectory() as folder:
                made = report.of_file(keep_upload(folder, subject.ratings.name, subject.ratings.content))
        else:
            made = (
                report.of_study(studies.database, subject.study) if subject.study else report.of_chat(studies.database)
            )
        return Response(FILES[file](made), media_type="application/octet-stream")

    return router

"""The routes. Each one is a GET that reads one snapshot; none takes SQL or a file's path."""

import io
import json
import threading
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated

import psycopg
from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from dwlineage.errors import server_message
from dwlineage.export.cells import json_value, write_csv
from dwlineage.govern.report import read_report
from dwlineage.viewer import details, drawing
from dwlineage.viewer.database import Database, Reader, Row
from dwlineage.viewer.guards import Guard
from dwlineage.viewer.overview import overview
from dwlineage.viewer.view import View

_PAGE_ROWS = 100
_MOST_TABLE_ROWS = 5000

api = APIRouter(prefix="/api")


def _database(request: Request) -> Database:
    database: Database = request.app.state.database
    return database


Store = Annotated[Database, Depends(_database)]
Asked = Annotated[View, Query()]
Start = Annotated[int, Query(ge=0, lt=2**31)]
LoadId = Annotated[int | None, Query(ge=0, lt=2**31)]


def _json(value: object, status: int = 200) -> Response:
    text = json.dumps(value, default=json_value, separators=(",", ":"))
    return Response(text, status, media_type="application/json")


class _PerLoad:
    """An answer about the whole store, worked out once for each load however many ask."""

    def __init__(self, answer: Callable[[Reader], Row]) -> None:
        self.answer, self.lock = answer, threading.Lock()
        self.key: object = None
        self.body = b""

    def response(self, database: Database) -> Response:
        with self.lock, database.reader() as reader:
            key = reader.tuples("last_load")
            if key != self.key:
                self.key, self.body = key, bytes(_json(self.answer(reader)).body)
            return Response(self.body, media_type="application/json")


def _summary(reader: Reader) -> Row:
    return reader.row("counts") | {
        "sources": reader.rows("sources"),
        "hubs": reader.rows("hubs"),
        "schemas": reader.rows("schemas"),
    }


@api.get("/summary")
def summary(request: Request, database: Store) -> Response:
    kept: _PerLoad = request.app.state.summary
    return kept.response(database)


@api.get("/overview")
def whole(request: Request, database: Store) -> Response:
    kept: _PerLoad = request.app.state.overview
    return kept.response(database)


@api.get("/search")
def search(database: Store, text: Annotated[str, Query(max_length=500)]) -> Response:
    with database.reader() as reader:
        return _json(reader.rows("search", text=text))


@api.get("/graph")
def graph(database: Store, view: Asked) -> Response:
    with database.reader() as reader:
        return _json(drawing.drawing(reader, view))


@api.get("/edges")
def edges(database: Store, view: Asked) -> Response:
    with database.reader() as reader:
        rows = drawing.edges(reader, view)
    listed = [dict(zip(drawing.EDGE_COLUMNS, row, strict=True)) for row in rows[:_MOST_TABLE_ROWS]]
    return _json({"rows": listed, "total": len(rows)})


@api.get("/edges.csv")
def edges_as_csv(database: Store, view: Asked) -> Response:
    text = io.StringIO()
    with database.reader() as reader:
        write_csv(text, drawing.EDGE_COLUMNS, drawing.edges(reader, view))
    # The mark tells a spreadsheet that this is UTF-8.
    return Response(text.getvalue().encode("utf-8-sig"), media_type="text/csv")


@api.get("/node")
def node(database: Store, name: str) -> Response:
    with database.reader() as reader:
        return _json(details.node(reader, name))


@api.get("/impact")
def impact(database: Store, name: str) -> Response:
    with database.reader() as reader:
        return _json(details.impact(reader, name))


@api.get("/edge")
def edge(database: Store, source: str, target: str, kind: str) -> Response:
    with database.reader() as reader:
        return _json(details.edge(reader, source, target, kind))


@api.get("/problems")
def problems(database: Store, text: str = "", status: str = "", start: Start = 0) -> Response:
    with database.reader() as reader:
        rows = reader.rows("problems", text=text, status=status, start=start, most=_PAGE_ROWS)
    return _json({"rows": rows, "page": _PAGE_ROWS})


@api.get("/report")
def report(database: Store, days: Annotated[int, Query(ge=0, le=36500)] = 90) -> Response:
    with database.reader() as reader:
        found = read_report(reader.connection, days)
    sections = [
        {
            "title": each.title,
            "columns": each.columns,
            "rows": each.rows[:_PAGE_ROWS],
            "total": len(each.rows),
            "is_finding": each.identity > 0,
        }
        for each in found.sections
    ]
    return _json({"notes": found.notes, "sections": sections})


@api.get("/changes")
def changes(
    database: Store, old: LoadId = None, new: LoadId = None, text: str = "", start: Start = 0
) -> Response:
    with database.reader() as reader:
        rows = reader.rows("changes", old=old, new=new, text=text, start=start, most=_PAGE_ROWS)
        return _json({"loads": reader.rows("loads"), "rows": rows, "page": _PAGE_ROWS})


def _store_failure(request: Request, error: Exception) -> Response:
    assert isinstance(error, psycopg.Error)
    message = server_message(error)
    if isinstance(error, psycopg.errors.QueryCanceled):
        seconds = _database(request).seconds
        advice = "Ask for less, or raise the viewer's --timeout."
        return _json({"error": f"This took longer than {seconds:g} s. {advice}"}, 504)
    if isinstance(error, psycopg.OperationalError):
        return _json({"error": "The store is busy or cannot be reached. Try again."}, 503)
    if isinstance(error, (psycopg.errors.UndefinedObject, psycopg.errors.AmbiguousColumn)):
        return _json({"error": message}, 404)
    return _json({"error": message}, 400 if isinstance(error, psycopg.DataError) else 500)


def _wrong_request(_request: Request, error: Exception) -> Response:
    assert isinstance(error, RequestValidationError)
    faults = (f"{fault['loc'][1]}: {fault['msg']}" for fault in error.errors())
    return _json({"error": "; ".join(dict.fromkeys(faults))}, 400)


def application(database: Database, hosts: Iterable[str]) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        with database.pool:
            yield

    # FastAPI's own documentation pages would load from a CDN.
    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.state.database = database
    app.state.summary, app.state.overview = _PerLoad(_summary), _PerLoad(overview)
    app.add_exception_handler(psycopg.Error, _store_failure)
    app.add_exception_handler(RequestValidationError, _wrong_request)
    app.add_middleware(Guard, hosts=hosts)
    app.include_router(api)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True))
    return app

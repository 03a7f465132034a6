"""The routes."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from anyio.to_thread import current_default_thread_limiter
from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer

from .. import __version__
from ..datasets_scripts.jsonl import dump
from ..modeling.document import InputError, ModelError
from ..modeling.edits import Restored
from ..resolver import Resolver
from . import messages
from .batching import BatchingResolver
from .guarding import Guard


def create_app(
    nlp: Resolver, *, api_key: str | None = None, max_bytes: int = 1_000_000, queue: int = 64
) -> FastAPI:
    """The ASGI app around a loaded model. `queue` requests may be in hand at once."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        current_default_thread_limiter().total_tokens = queue + 1  # each waits in a thread
        yield

    app = FastAPI(title="zp-coref", version=__version__, lifespan=lifespan)
    app.add_middleware(Guard, api_key=api_key, max_bytes=max_bytes, queue=queue)
    app.add_exception_handler(RequestValidationError, _invalid)
    app.add_exception_handler(InputError, _refused)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    documented = [Depends(HTTPBearer(auto_error=False))] if api_key else []
    app.include_router(_routes(BatchingResolver(nlp)), prefix="/v1", dependencies=documented)
    return app


def _routes(nlp: Resolver) -> APIRouter:
    routes = APIRouter()

    @routes.post("/resolve", response_model=messages.Record)
    def resolve(request: messages.ResolveRequest) -> Any:
        """Find a text's chains and zeros."""
        return nlp(request.model_dump(exclude={"cast"}), request.cast).to_dict()

    @routes.post("/restore", response_model=messages.Restored)
    def restore(request: messages.RestoreRequest) -> Any:
        """Write the dropped pronouns back into text, subtitles, Markdown or a table."""
        options = dict(request)
        return _restored(nlp.restore_markup(options.pop("text"), **options))

    @routes.post("/chunks", response_model=messages.Chunks)
    def chunks(request: messages.ChunksRequest) -> Any:
        """Split a text into parts that name the entities they speak of."""
        options = dict(request)
        return {
            "chunks": [
                {"start": c.start, "end": c.end, "headings": c.headings, **_restored(c.restored)}
                for c in nlp.chunks(options.pop("text"), **options)
            ]
        }

    @routes.post("/rewrite", response_model=messages.Restored)
    def rewrite(request: messages.RewriteRequest) -> Any:
        """Make a chat's last message stand alone."""
        return _restored(nlp.rewrite(**dict(request)))

    return routes


def _restored(restored: Restored) -> dict[str, Any]:
    return {"text": restored.text, "edits": list(map(vars, restored.edits))}


async def _invalid(request: Request, error: Any) -> JSONResponse:
    """Without the input, which FastAPI would send back whole."""
    faults = [{key: fault[key] for key in ("loc", "msg", "type")} for fault in error.errors()[:20]]
    return _Escaped({"detail": faults}, 422)


async def _refused(request: Request, error: Exception) -> JSONResponse:
    return _Escaped({"detail": str(error)}, 500 if isinstance(error, ModelError) else 422)


class _Escaped(JSONResponse):
    """A message may quote half of a surrogate pair, which UTF-8 cannot hold."""

    def render(self, content: Any) -> bytes:
        return dump(content).encode()

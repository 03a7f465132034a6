"""Turns a request away before it costs anything: no key, too large, or no room."""

from __future__ import annotations

import logging
from secrets import compare_digest

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOG = logging.getLogger("uvicorn.error")


class Guard:
    """ASGI middleware for the routes under /v1."""

    def __init__(self, app: ASGIApp, api_key: str | None, max_bytes: int, queue: int) -> None:
        self.app, self.api_key, self.max_bytes, self.room = app, api_key, max_bytes, queue
        self.too_large = f"The body is over {max_bytes:,} bytes. Send the text in parts."

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "/v1/" not in scope["path"]:
            return await self.app(scope, receive, send)
        if refusal := self._refusal(Request(scope)):
            return await refusal(scope, receive, send)
        size = 0

        async def counting() -> Message:
            nonlocal size
            message = await receive()
            if (size := size + len(message.get("body", b""))) > self.max_bytes:
                raise HTTPException(413, self.too_large, {"Connection": "close"})
            return message

        self.room -= 1
        try:
            await self.app(scope, counting, send)
        except Exception as error:  # its message or traceback could quote the user's text
            _LOG.error("A request failed with %s.", type(error).__name__)
            await JSONResponse({"detail": "The server failed."}, 500)(scope, receive, send)
        finally:
            self.room += 1

    def _refusal(self, request: Request) -> JSONResponse | None:
        scheme, _, key = request.headers.get("authorization", "").partition(" ")
        is_known = compare_digest(key.encode("latin-1"), (self.api_key or "").encode())
        if self.api_key and not (is_known and scheme.lower() == "bearer"):
            detail = "Send the API key, as the header Authorization: Bearer KEY."
            return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})
        if int(request.headers.get("content-length", 0)) > self.max_bytes:
            return JSONResponse({"detail": self.too_large}, 413)
        if self.room <= 0:
            detail = "The queue is full. Try again shortly."
            return JSONResponse({"detail": detail}, 503, {"Retry-After": "1"})
        return None

"""`serve`."""

from __future__ import annotations

import os
import signal
import socket
import sys
from importlib.util import find_spec
from typing import Annotated

from typer import Option

from ..modeling.document import InputError
from .options import Backend, Device, Model


def serve(
    model: Model = "auto",
    host: Annotated[str, Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any that is free.")] = 8000,
    max_bytes: Annotated[int, Option(min=1, help="A larger body gets 413.")] = 1_000_000,
    queue: Annotated[int, Option(min=1, help="Requests in hand. One more gets 503.")] = 64,
    device: Device = None,
    backend: Backend = "torch",
) -> None:
    """Serve a model over HTTP. If ZP_COREF_API_KEY is set, requests must bear that key."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise InputError("serve needs FastAPI and uvicorn. Install zp-coref's `serve` extra.")
    import uvicorn

    from ..loading import load
    from ..serving.app import create_app

    nlp, key = load(model, device=device, backend=backend), os.environ.get("ZP_COREF_API_KEY")
    app = create_app(nlp, api_key=key, max_bytes=max_bytes, queue=queue)
    family, name = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {name}:{port} ({error.strerror}). Choose another --host or --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # uvicorn finishes its requests, and then hands the signal on.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    print(f"Serving {model} at http://{name}:{listener.getsockname()[1]}", file=sys.stderr)
    # An access log would hold each query string, which may be a user's text.
    uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="warning")).run([listener])

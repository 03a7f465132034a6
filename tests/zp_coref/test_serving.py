import os
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from fastapi.testclient import TestClient

from tests.samples import CHINESE
from zp_coref import Document
from zp_coref.resolver import Resolver
from zp_coref.serving.app import create_app
from zp_coref.serving.batching import BatchingResolver

TEXT = CHINESE[0].text
MESSAGES = [{"role": "user", "content": d.text} for d in CHINESE[:2]]


@pytest.fixture(scope="module")
def nlp(make_joint):
    return Resolver(make_joint(zero_threshold=0.1, min_score=0))


class Held(Resolver):
    """Waits in its first batch until it is let go."""

    def __init__(self, nlp):
        super().__init__(nlp.model)
        self.started, self.go, self.sizes = threading.Event(), threading.Event(), []

    def resolve(self, documents, *more):
        self.started.set()
        assert self.go.wait(60)
        self.sizes.append(len(documents))
        if any(document.text == "秘密" for document in documents):
            raise RuntimeError("秘密")
        return super().resolve(documents, *more)


def test_each_route_answers_as_the_library_does(nlp):
    cast = [{"name": "王明", "aliases": ["小王"]}]
    with TestClient(create_app(nlp)) as client:

        def post(route, **body):
            return client.post(f"/v1/{route}", json=body).raise_for_status().json()

        assert client.get("/health").json() == {"status": "ok"}
        assert len(client.get("/openapi.json").json()["paths"]) == 5
        assert Document.from_dict(post("resolve", text=TEXT)).zeros == nlp(TEXT).zeros != []
        restored = nlp(TEXT, cast).restore(style="names").text
        assert post("restore", text=TEXT, style="names", cast=cast)["text"] == restored != TEXT
        chunks = [(c["start"], c["text"]) for c in post("chunks", text=TEXT, size=9)["chunks"]]
        assert chunks == [(chunk.start, chunk.text) for chunk in nlp.chunks(TEXT, 9)]
        assert post("rewrite", messages=MESSAGES)["text"] == nlp.rewrite(MESSAGES).text


@pytest.mark.parametrize(
    ("route", "body", "field"),
    [
        ("restore", "{}", "text"),
        ("restore", '{"text": 5}', "text"),
        ("restore", r'{"text": "\ud800"}', "text"),
        ("restore", '{"text": "a", "stile": "names"}', "stile"),
        ("restore", '{"text": "a", "min_score": NaN}', "min_score"),
        ("restore", '{"text": "a", "cast": [{"name": "甲", "person": "x"}]}', "cast"),
        ("resolve", '{"text": "a", "turns": [{"start": 0, "end": 9, "speaker": ""}]}', "turn"),
        ("chunks", '{"text": "a", "size": 0}', "size"),
        ("rewrite", '{"messages": [{"content": "a"}]}', "role"),
        ("rewrite", '{"messages": [{"role": "system", "content": "a"}]}', "messages"),
        ("rewrite", '{"messages": [', "JSON"),
    ],
)
def test_a_bad_request_names_its_field(nlp, route, body, field):
    headers = {"content-type": "application/json"}
    response = TestClient(create_app(nlp)).post(f"/v1/{route}", content=body, headers=headers)
    assert (response.status_code, field in response.text) == (422, True)


def test_a_key_guards_all_but_health(nlp):
    client = TestClient(create_app(nlp, api_key="k"))
    codes = [
        client.post("/v1/restore", json={"text": ""}, headers={"authorization": key}).status_code
        for key in ("", "Bearer x", "Bearer k")
    ]
    assert (codes, client.get("/health").status_code) == ([401, 401, 200], 200)


def test_a_full_queue_gets_503_and_then_has_room_again(nlp):
    held = Held(nlp)
    with TestClient(create_app(held, queue=1)) as client, ThreadPoolExecutor() as pool:
        first = pool.submit(client.post, "/v1/restore", json={"text": TEXT})
        assert held.started.wait(60)
        assert client.post("/v1/restore", json={"text": TEXT}).status_code == 503
        held.go.set()
        assert first.result().status_code == 200
        assert client.post("/v1/restore", json={"text": TEXT}).status_code == 200


def test_waiting_requests_share_a_batch_and_one_fault_fails_one(nlp):
    held = Held(nlp)
    shared = BatchingResolver(held)
    with ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(shared, TEXT)]
        assert held.started.wait(60)
        jobs += [pool.submit(shared, text) for text in (TEXT, "秘密", "好")]
        while shared._waiting.qsize() < 3:
            threading.Event().wait(0.01)
        held.go.set()
    assert held.sizes[:2] == [1, 3]
    assert [job.exception() is None for job in jobs] == [True, True, False, True]
    assert jobs[1].result() == nlp(TEXT)


def test_a_fault_shows_and_logs_no_text(nlp, caplog):
    (held := Held(nlp)).go.set()
    response = TestClient(create_app(held)).post("/v1/restore", json={"text": "秘密"})
    assert (response.status_code, "RuntimeError" in caplog.text) == (500, True)
    assert "秘密" not in response.text + caplog.text


def test_the_command_refuses_large_bodies_early_and_finishes_its_requests_on_sigterm():
    command = "-m zp_coref serve -m ko --backend onnx --port 0 --max-bytes 999".split()
    environment = os.environ | {"ZP_COREF_API_KEY": ""}
    with subprocess.Popen([sys.executable, *command], stderr=-1, env=environment) as server:
        try:
            port = int(re.search(rb"http://127.0.0.1:(\d+)", server.stderr.readline())[1])

            def begin(header, body=b""):
                connection = socket.create_connection(("127.0.0.1", port), timeout=60)
                lines = ["POST /v1/restore HTTP/1.1", "Host: x", "Content-Type: application/json"]
                connection.sendall("\r\n".join([*lines, header, "", ""]).encode() + body)
                return connection

            with begin("Content-Length: 1000") as early:
                assert b" 413 " in early.recv(99)
            with begin("Transfer-Encoding: chunked", b"400\r\n" + b" " * 1024 + b"\r\n") as endless:
                assert b" 413 " in endless.recv(99)
            body = '{"text": "지금 나가도 되나요?"}'.encode()
            with begin(f"Content-Length: {len(body)}", body[:5]) as unfinished:
                httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).raise_for_status()
                server.send_signal(signal.SIGTERM)
                threading.Event().wait(0.5)
                unfinished.sendall(body[5:])
                assert " 지금 나가도" in unfinished.makefile(encoding="utf-8").read()
            assert (server.wait(60), server.stderr.read()) == (0, b"")
        finally:
            server.kill()

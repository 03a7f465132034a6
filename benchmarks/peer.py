"""Runs fastcoref in an environment of its own, since it needs an older transformers."""

import json
import subprocess
import venv
from pathlib import Path

ENVIRONMENT = Path("runs/fastcoref")
_PACKAGES = ["fastcoref==2.1.6", "transformers==4.57.6"]


def interpreter() -> Path:
    """The environment's Python. It is set up on first use, with our version of torch."""
    from importlib.metadata import version

    python, done = ENVIRONMENT / "bin/python", ENVIRONMENT / "installed"
    if not done.exists():
        venv.create(ENVIRONMENT, with_pip=True)
        torch = f"torch=={version('torch').partition('+')[0]}"
        subprocess.run(
            [python, "-m", "pip", "install", "-q", "--no-compile", torch, *_PACKAGES], check=True
        )
        done.touch()
    return python


class Peer:
    """A process that stays up, so that it can take turns with the other paths."""

    def __init__(self, encoder: str, texts: list[str]) -> None:
        script = Path(__file__).with_name("peer_process.py")
        self.process = subprocess.Popen(
            [interpreter(), script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self._ask(json.dumps([encoder, texts]))

    def run(self) -> None:
        self._ask("run")

    def _ask(self, line: str) -> None:
        assert self.process.stdout is not None
        print(line, file=self.process.stdin, flush=True)
        if not self.process.stdout.readline():
            raise SystemExit(f"fastcoref stopped. Delete {ENVIRONMENT}, and run this again.")

    def __enter__(self) -> "Peer":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

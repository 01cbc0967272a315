"""Running the real commands and server, and printing tables."""

import http.client
import json
import lzma
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

ECHOCHAMBER = Path(sys.executable).parent / "echochamber"
ADMIN_TOKEN = "benchmark"


def read_records(path: Path) -> list[dict[str, Any]]:
    with lzma.open(path) as file:
        return list(map(json.loads, file))


def write_records(path: Path, records: Iterable[dict[str, Any]]) -> Path:
    """Without their answers."""
    with path.open("w") as file:
        for record in records:
            print(
                json.dumps({k: v for k, v in record.items() if not k.startswith("gold_")}),
                file=file,
            )
    return path


def environment(folder: Path) -> dict[str, str]:
    """A library of its own, whatever the user's settings are, that does nothing unasked."""
    settings = {
        "CONFIG": os.devnull,
        "DATA_DIR": str(folder),
        "DATABASE_URL": "",
        "ADMIN_TOKEN": ADMIN_TOKEN,
        "RUN_JOBS": "false",
    }
    return os.environ | {f"ECHOCHAMBER_{name}": value for name, value in settings.items()}


def measure_process(command: Sequence[object], env: dict[str, str]) -> tuple[float, float]:
    """Seconds on the clock, and the peak memory of its largest process in MB."""
    started = time.perf_counter()
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), env=env, **quiet) as process:
        peak = 0.0
        while process.poll() is None:
            peak = max(peak, memory(process.pid).get("VmHWM", 0))
            time.sleep(0.01)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - started, peak


def memory(pid: int) -> dict[str, float]:
    """Linux's figures for a process, in MB."""
    lines = (line.split() for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return {line[0].rstrip(":"): int(line[1]) / 1024 for line in lines if line[-1] == "kB"}


def command(folder: Path, *arguments: object) -> tuple[float, float]:
    return measure_process([ECHOCHAMBER, *arguments], environment(folder))


class Client:
    """One connection to a server, with a browser's cookie or a token."""

    def __init__(self, port: int, pid: int) -> None:
        self.port, self.pid, self.headers = port, pid, {"Accept-Encoding": "gzip"}
        self._connection = http.client.HTTPConnection("127.0.0.1", port)

    def send(self, method: str, path: str, body: str | None = None, **headers: str) -> bytes:
        """The reply as it came over the wire."""
        self._connection.request(method, path, body, self.headers | headers)
        reply = self._connection.getresponse()
        data = reply.read()
        if reply.status >= 400:
            raise SystemExit(f"{method} {path} gave {reply.status}: {data[:300]!r}")
        if cookie := reply.headers["Set-Cookie"]:
            self.headers["Cookie"] = cookie.partition(";")[0]
        return data

    def call(self, method: str, path: str, body: object = None, token: str = ADMIN_TOKEN) -> Any:
        headers = {"Accept-Encoding": "identity", "Authorization": f"Bearer {token}"}
        data = self.send(
            method, f"/api/v1{path}", None if body is None else json.dumps(body), **headers
        )
        return json.loads(data or b"null")

    def new_reader(self, post_ids: Iterable[int]) -> str:
        token = self.call("POST", "/sessions")["token"]
        for post_id in post_ids:
            self.call("POST", "/visits", {"post_id": int(post_id)}, token)
        return token


@contextmanager
def serving(folder: Path, **variables: str) -> Iterator[Client]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    arguments = [ECHOCHAMBER, "serve", "--port", str(port)]
    env = environment(folder) | variables
    with subprocess.Popen(arguments, env=env, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            yield Client(port, process.pid)
        finally:
            process.terminate()


def milliseconds(work: Callable[[Any], object], inputs: Sequence[Any]) -> np.ndarray:
    """The time for each input but the first, which warms up."""
    times = []
    for one in inputs:
        started = time.perf_counter()
        work(one)
        times.append(1000 * (time.perf_counter() - started))
    return np.array(times[1:])


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)

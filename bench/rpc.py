"""A small JSON-RPC client over a child's standard streams, for the language servers and the MCP server."""

import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from harness import Command, capture_stdout

Message = dict[str, Any]


class Client:
    """MCP frames a message as one line."""

    def __init__(self, command: Command, cwd: Path) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, cwd=cwd, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.last_id = 0

    def frame_message(self, body: bytes) -> bytes:
        return body + b"\n"

    def read_message(self) -> bytes:
        return self.output.readline()

    def send(self, **message: object) -> None:
        self.input.write(self.frame_message(json.dumps({"jsonrpc": "2.0", **message}).encode()))
        self.input.flush()

    def notify(self, method: str, params: Message) -> None:
        self.send(method=method, params=params)

    def read_until(self, predicate: Callable[[Message], bool]) -> Message:
        while body := self.read_message():
            message: Message = json.loads(body)
            if "id" in message and "method" in message:
                items = message.get("params", {}).get("items")
                self.send(id=message["id"], result=items and [{} for _ in items])
            elif predicate(message):
                return message
        raise SystemExit(f"{self.process.args!r} exited unexpectedly")

    def request(self, method: str, params: Message) -> Message:
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        response = self.read_until(lambda message: message.get("id") == self.last_id)
        if "error" in response:
            raise SystemExit(f"{method}: {response['error']}")
        return response

    def get_resident_bytes(self) -> int:
        return int(capture_stdout(["ps", "-o", "rss=", "-p", str(self.process.pid)])) * 1024

    def close(self) -> None:
        self.process.kill()
        self.process.wait()


class LanguageClient(Client):
    def frame_message(self, body: bytes) -> bytes:
        return b"Content-Length: %d\r\n\r\n" % len(body) + body

    def read_message(self) -> bytes:
        length = 0
        while line := self.output.readline().strip():
            if line.lower().startswith(b"content-length:"):
                length = int(line.split(b":")[1])
        return self.output.read(length)


def measure_median_seconds(runs: int, action: Callable[[], object]) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return median(times)

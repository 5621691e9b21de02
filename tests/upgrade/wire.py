"""The frames of docs/protocol.md."""

import json
import socket
import struct
from pathlib import Path
from typing import Any

from support.stage import PATIENCE


class Wire:
    def __init__(self, connection: socket.socket) -> None:
        connection.settimeout(PATIENCE)
        self.socket = connection

    @classmethod
    def to(cls, state: Path) -> "Wire":
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(str(state / "daemon.sock"))
        return cls(connection)

    def send(self, head: Any, body: bytes = b"") -> None:
        text = json.dumps(head).encode()
        self.socket.sendall(struct.pack(">II", len(text), len(body)) + text + body)

    def read(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            if not (piece := self.socket.recv(size - len(data))):
                raise EOFError
            data += piece
        return data

    def receive(self) -> tuple[Any, bytes]:
        head, body = struct.unpack(">II", self.read(8))
        return json.loads(self.read(head)), self.read(body)

    def call(self, method: str, **params: Any) -> Any:
        self.send({"id": 1, "method": method, "params": params})
        return self.receive()[0]

    def close(self) -> None:
        self.socket.close()


def listen(state: Path) -> socket.socket:
    """In a daemon's place."""
    state.mkdir(mode=0o700, exist_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(str(state / "daemon.sock"))
    listener.listen()
    return listener

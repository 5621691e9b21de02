"""A terminal of Daytona's toolbox, on a WebSocket. Like the real one, it holds a login shell, drops a client
that is 256 reads behind, takes messages of up to 64 KiB, and closes as soon as the shell has exited.
"""

import base64
import contextlib
import hashlib
import json
import os
import queue
import select
import struct
import threading

from cloud import Exchange
from machine import Machine

TEXT, BINARY, CLOSE = 1, 2, 8


class Terminal:
    def __init__(self, x: Exchange, machine: Machine) -> None:
        self._x = x
        self._writing = threading.Lock()
        self._behind: queue.Queue[bytes] = queue.Queue(256)
        self._master, slave = os.openpty()
        self._wait = machine.start(["bash", "-i", "-l"], [slave, slave, slave])

    def serve(self) -> None:
        x = self._x
        proof = hashlib.sha1(
            (x.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").encode()
        )
        x.send_response(101)
        x.send_header("Upgrade", "websocket")
        x.send_header("Connection", "Upgrade")
        x.send_header("Sec-WebSocket-Accept", base64.b64encode(proof.digest()).decode())
        if offered := x.headers["Sec-WebSocket-Protocol"]:
            x.send_header("Sec-WebSocket-Protocol", offered.split(",")[0])
        x.end_headers()
        x.close_connection = True
        self._send(TEXT, b'{"type":"control","status":"connected"}')
        for work in (self._read_terminal, self._write_client, self._await_shell):
            threading.Thread(target=work, daemon=True).start()
        while (message := self._receive()) is not None:
            while message:
                message = message[os.write(self._master, message) :]

    def _send(self, opcode: int, payload: bytes) -> None:
        size = len(payload)
        length = struct.pack(">B", size) if size < 126 else struct.pack(">BH", 126, size)
        with self._writing, contextlib.suppress(OSError, ValueError):
            self._x.wfile.write(bytes([0x80 | opcode]) + length + payload)

    def _close(self, code: int, reason: str) -> None:
        self._send(CLOSE, struct.pack(">H", code) + reason.encode())
        with contextlib.suppress(OSError):
            self._x.cut()

    def _receive(self) -> bytes | None:
        read = self._x.rfile.read
        head = read(2)
        if len(head) < 2 or head[0] & 15 == CLOSE or not head[1] & 128:
            return None
        size = head[1] & 127
        size = size if size < 126 else int.from_bytes(read(2 if size == 126 else 8))
        if size > 64 << 10:
            return None
        mask = (read(4) * (size // 4 + 1))[:size]
        payload = (int.from_bytes(read(size)) ^ int.from_bytes(mask)).to_bytes(size)
        return payload if head[0] & 15 <= BINARY else b""

    def _read_terminal(self) -> None:
        cuts = self._x.cloud.fault("cuts")
        with contextlib.suppress(OSError):
            while True:
                if self._x.cloud.fault("cuts") not in (cuts, None):
                    self._x.cut()
                    return
                if select.select([self._master], [], [], 0.2)[0]:
                    try:
                        self._behind.put_nowait(os.read(self._master, 32 << 10))
                    except queue.Full:
                        self._close(1008, "slow consumer")

    def _write_client(self) -> None:
        while piece := self._behind.get():
            self._send(BINARY, piece)

    def _await_shell(self) -> None:
        status = self._wait()
        self._close(
            1011 if status else 1000, json.dumps({"exitCode": status if status >= 0 else 128 - status})
        )
        self._behind.put(b"")

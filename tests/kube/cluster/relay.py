"""Carries connections from this machine's loopback to the API server, which has a network of its own."""

import contextlib
import socket
import threading

from api import ADDRESS


def pump(source: socket.socket, sink: socket.socket) -> None:
    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 18):
            sink.sendall(data)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def serve(door: socket.socket) -> None:
    while True:
        outer = door.accept()[0]
        inner = socket.create_connection((ADDRESS, 443))
        for ends in ((outer, inner), (inner, outer)):
            threading.Thread(target=pump, args=ends, daemon=True).start()

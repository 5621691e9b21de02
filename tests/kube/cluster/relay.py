"""Carries connections from this machine's loopback to the API server, which has a network of its own."""

import contextlib
import socket
import threading
import weakref

from api import ADDRESS

clients: weakref.WeakSet[socket.socket] = weakref.WeakSet()
lock = threading.Lock()


def drop_all() -> int:
    with lock:
        for client in clients:
            with contextlib.suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)
        return len(clients)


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
        with lock:
            clients.add(outer)
        inner = socket.create_connection((ADDRESS, 443))
        for ends in ((outer, inner), (inner, outer)):
            threading.Thread(target=pump, args=ends, daemon=True).start()

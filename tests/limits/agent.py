"""Runs inside a sandbox: sends one kind of request to the run's gate, and prints the start of the reply."""

import os
import select
import socket
import struct
import sys
from base64 import b64encode
from contextlib import suppress
from urllib.parse import urlsplit

BLOCK = b"some plain words" * 65536


def request(line: str, headers: str = "", host: str = "up.test") -> socket.socket:
    gate = urlsplit(os.environ["HTTP_PROXY"])
    method, path = line.split()
    if gate.password:
        login = b64encode(f"{gate.username}:{gate.password}".encode()).decode()
        headers += f"Proxy-Authorization: Basic {login}\r\n"
    if "Connection:" not in headers:
        headers += "Connection: close\r\n"
    connection = socket.create_connection((gate.hostname, gate.port or 80))
    connection.sendall(f"{method} http://{host}{path} HTTP/1.1\r\nHost: {host}\r\n{headers}\r\n".encode())
    return connection


def send(connection: socket.socket, size: int) -> None:
    for at in range(0, size, len(BLOCK)):
        connection.sendall(BLOCK[: size - at])


def show(connection: socket.socket) -> None:
    reply = b""
    with suppress(ConnectionError):
        while not reply.startswith(b"HTTP/1.1 100") and (piece := connection.recv(65536)):
            reply = (reply + piece)[:1000]
    print(reply, flush=True)


match sys.argv[1:]:
    case ["get", path]:
        show(request(f"GET {path}"))
    case ["announce", size]:
        show(request("POST /", f"Content-Length: {size}\r\nExpect: 100-continue\r\n"))
    case ["post", size]:
        gate = request("POST /", f"Content-Length: {size}\r\n")
        send(gate, int(size))
        show(gate)
    case ["endless"]:
        gate = request("POST /", "Transfer-Encoding: chunked\r\n")
        while not select.select([gate], [], [], 0)[0]:
            gate.sendall(b"%x\r\n%s\r\n" % (len(BLOCK), BLOCK))
        show(gate)
    case ["message", announced, sent]:
        key = "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
        gate = request("GET /socket", f"Connection: Upgrade\r\nUpgrade: websocket\r\n{key}")
        gate.recv(65536)
        gate.sendall(struct.pack(">BBQ4x", 0x81, 0xFF, int(announced)))
        send(gate, int(sent))
        print(gate.recv(65536))
    case ["hosts", count]:
        waiting = [request("GET /", host=f"h{number}.test") for number in range(int(count))]
        while waiting:
            for answered in select.select(waiting, [], [])[0]:
                waiting.remove(answered)
                show(answered)

"""What stands on loopback for the servers that the examples name."""

import socket
import threading
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from pages import ROOT
from reader import PATIENCE, Reader, line_of

IMAGE = ROOT / "tests/harness/image.sh"
BUS = """<busconfig><type>session</type><listen>{}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


class Site(ThreadingHTTPServer):
    """Keeps the path, headers and body of each request, and answers 200 until the test ends."""

    def __init__(self, reader: Reader) -> None:
        received = self.received = list[tuple[str, Message, bytes]]()

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["Content-Length"] or 0))
                received.append((self.path, self.headers, body))
                self.send_response(200)
                self.send_header("Content-Length", "0")
                self.end_headers()

            def log_message(self, *_: Any) -> None:
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        reader.enterContext(self)
        reader.addCleanup(self.shutdown)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def serve(reader: Reader, command: str) -> str:
    """The first line of a server of the tests, which tidies up and ends when its input does."""
    server = reader.start(f"exec python3 -B {command}")
    reader.addCleanup(server.communicate, timeout=PATIENCE)
    reader.addCleanup(reader.attempt, "nodgate daemon stop")
    return line_of(server).strip()


def start_keyring(reader: Reader) -> None:
    """GNOME Keyring, on a bus of the reader's own that can start no other program."""
    address = reader.environment["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={reader.home}/bus"
    reader.write("bus.conf", BUS.format(address))
    reader.start("dbus-daemon --nofork --config-file ~/bus.conf 2>/dev/null")
    reader.until((reader.home / "bus").exists, "the bus")
    reader.start(
        "mkdir -m 700 ~/run; export XDG_RUNTIME_DIR=~/run GNOME_KEYRING_CONTROL=~/run/keyring\n"
        "printf password | gnome-keyring-daemon --foreground --components=secrets --unlock 2>/dev/null"
    )
    reader.until(lambda: "cannot be used" not in reader.attempt("nodgate secret ls")[1], "the keyring")

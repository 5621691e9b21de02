"""What stands on loopback for the servers that the examples name."""

import socket

from support.stage import PATIENCE, until

from manual.pages import ROOT
from manual.reader import Reader, line_of

IMAGE = ROOT / "tests/harness/image.sh"
BUS = """<busconfig><type>session</type><listen>{}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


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
    until((reader.home / "bus").exists, "the bus")
    reader.start(
        "mkdir -m 700 ~/run; export XDG_RUNTIME_DIR=~/run GNOME_KEYRING_CONTROL=~/run/keyring\n"
        "printf password | gnome-keyring-daemon --foreground --components=secrets --unlock 2>/dev/null"
    )
    until(lambda: "cannot be used" not in reader.attempt("nodgate secret ls")[1], "the keyring")

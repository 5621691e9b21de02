"""The first process of a mock machine. It starts each command that arrives on its socket."""

import fcntl
import json
import os
import socket
import subprocess
import sys
import termios
import threading


def take_terminal() -> None:
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


def report(process: subprocess.Popen[bytes], channel: int) -> None:
    with open(channel, "w") as file:
        print(process.wait(), file=file)


def main() -> None:
    orders = socket.socket(fileno=int(sys.argv[1]))
    while True:
        text, fds, _, _ = socket.recv_fds(orders, 1 << 20, 4)
        if not text:
            return
        process = subprocess.Popen(
            ["/bin/sh", "-c", 'exec "$@"', "sh", *json.loads(text)],
            stdin=fds[0],
            stdout=fds[1],
            stderr=fds[2],
            start_new_session=True,
            preexec_fn=take_terminal if os.isatty(fds[0]) else None,
        )
        for fd in fds[:3]:
            os.close(fd)
        threading.Thread(target=report, args=(process, fds[3]), daemon=True).start()


main()

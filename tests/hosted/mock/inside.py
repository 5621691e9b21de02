"""The first process of a mock machine. It starts each command that arrives on its socket, and reaps."""

import contextlib
import fcntl
import json
import os
import signal
import socket
import sys
import termios
from types import FrameType

channels: dict[int, int] = {}


def reap(_number: int, _frame: FrameType | None) -> None:
    with contextlib.suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if channel := channels.pop(ended[0], None):
                with contextlib.suppress(OSError), open(channel, "w") as file:
                    print(os.waitstatus_to_exitcode(ended[1]), file=file)


def become(command: list[str], streams: list[int]) -> None:
    os.setsid()
    for number, fd in enumerate(streams):
        os.dup2(fd, number)
    os.closerange(3, 1024)
    if os.isatty(0):
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    os.execv("/bin/sh", ["sh", "-c", 'exec "$@"', "sh", *command])


orders = socket.socket(fileno=int(sys.argv[1]))
signal.signal(signal.SIGCHLD, reap)
while True:
    text, fds, _, _ = socket.recv_fds(orders, 1 << 20, 4)
    if not text:
        break
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
    pid = os.fork()
    if pid == 0:
        become(json.loads(text), fds[:3])
    channels[pid] = fds[3]
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])
    for fd in fds[:3]:
        os.close(fd)

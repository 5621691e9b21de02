"""A hosted machine, played by bubblewrap: a root of its own with this system's /usr, and one user."""

import json
import os
import shutil
import socket
import subprocess
from collections.abc import Callable
from pathlib import Path

# One user is mapped, so the folders that only root may write to are opened for the time of the command.
SUDO = """#!/bin/sh
[ "$1" = -n ] && shift
chmod u+w / /etc /home /opt
"$@"
status=$?
chmod u-w / /etc /home /opt
exit $status
"""


def remove_tree(folder: Path) -> None:
    subprocess.run(["chmod", "-R", "u+rwX", folder], check=False)
    subprocess.run(["rm", "-rf", folder], check=False)


def copy_tree(source: Path, target: Path) -> None:
    subprocess.run(["cp", "-a", source, target], check=True)


def make_root(root: Path, sudo: bool) -> None:
    for name in (
        "usr",
        "proc",
        "dev",
        "tmp",
        "etc/alternatives",
        "etc/ssl",
        "home/user",
        "var/tmp",
        "opt/bin",
    ):
        (root / name).mkdir(parents=True)
    for name in ("bin", "sbin", "lib", "lib64"):
        (root / name).symlink_to(f"usr/{name}")
    (root / "etc/passwd").write_text("user:x:1000:1000::/home/user:/bin/bash\n")
    (root / "etc/group").write_text("user:x:1000:\n")
    (root / "etc/hosts").write_text("127.0.0.1 localhost\n")
    (root / "etc/nsswitch.conf").write_text("hosts: files\n")
    shutil.copy(Path(__file__).with_name("inside.py"), root / "opt")
    for name, text in {
        "as-root": SUDO,
        "sudo": SUDO if sudo else "#!/bin/sh\necho no sudo >&2; exit 1\n",
    }.items():
        (root / "opt/bin" / name).write_text(text)
        (root / "opt/bin" / name).chmod(0o755)
    for name in ("etc", "home", "opt", "."):
        (root / name).chmod(0o555)


class Machine:
    def __init__(self, root: Path, network: bool) -> None:
        self.root = root
        self._orders, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        words = ["bwrap", "--unshare-all", "--uid", "1000", "--gid", "1000", "--bind", str(root), "/"]
        words += ["--share-net"] if network else []
        for shared in ("/usr", "/etc/alternatives", "/etc/ssl"):
            words += ["--ro-bind-try", shared, shared]
        words += ["--proc", "/proc", "--dev", "/dev", "--chdir", "/home/user", "--as-pid-1"]
        words += ["/usr/bin/python3", "-IS", "/opt/inside.py", str(theirs.fileno())]
        environment = {"PATH": "/opt/bin:/usr/bin:/usr/sbin", "HOME": "/home/user", "USER": "user"}
        with theirs:
            self._process = subprocess.Popen(
                words, stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()], env=environment
            )

    def start(self, command: list[str], streams: list[int]) -> Callable[[], int]:
        """Takes the descriptors over. The result waits for the status, which is negative for a signal."""
        status, channel = os.pipe()
        try:
            socket.send_fds(self._orders, [json.dumps(command).encode()], [*streams, channel])
        finally:
            for fd in {*streams, channel}:
                os.close(fd)

        def wait() -> int:
            with open(status) as file:
                return int(file.read() or -9)

        return wait

    def run(self, command: list[str], given: bytes) -> tuple[int, bytes]:
        source = os.memfd_create("input")
        os.pwrite(source, given, 0)
        output, sink = os.pipe()
        wait = self.start(command, [source, sink, sink])
        with open(output, "rb") as file:
            text = file.read()
        return wait(), text

    def write(self, path: str, content: bytes) -> bool:
        return self.run(["sh", "-c", 'mkdir -p "${1%/*}" && cat >"$1"', "sh", path], content)[0] == 0

    def end(self) -> None:
        self._orders.close()
        self._process.wait()
        remove_tree(self.root)

"""User, mount, network and process namespaces, so that the cluster can change nothing outside.

Root in there is an unused id of this machine. The kernel therefore refuses it every sysctl, cgroup,
firewall and mount but those of its own namespaces.
"""

import ctypes
import os
import signal
import subprocess
from pathlib import Path

FIRST_ID = 1_900_000_000
PROGRAMS = Path("/run/programs")
SHARED = Path("/run/shared")

NEW_MOUNTS, NEW_NAME, NEW_IPC = 0x20000, 0x4000000, 0x8000000
NEW_USERS, NEW_PROCESSES, NEW_NETWORK = 0x10000000, 0x20000000, 0x40000000
BIND, RECURSIVE, PRIVATE, SHARE = 0x1000, 0x4000, 0x40000, 0x100000
PARENT_DEATH_SIGNAL, DUMPABLE = 1, 4

libc = ctypes.CDLL(None, use_errno=True)


def checked(result: int, action: str) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), f"cannot {action}")


def mount(source: object, target: object, kind: str = "", flags: int = 0) -> None:
    words = (str(word).encode() for word in (source, target, kind))
    checked(libc.mount(*words, ctypes.c_ulong(flags), None), f"mount {target}")


def end_with(child: int) -> None:
    os._exit(1 if os.waitpid(child, 0)[1] else 0)


def enter(programs: Path, folder: Path) -> None:
    """Returns in the first process of the new namespaces, whose end is that of all the others."""
    os.chown(folder, FIRST_ID, FIRST_ID)
    if child := os.fork():
        os.waitpid(child, os.WUNTRACED)
        for name in ("uid_map", "gid_map"):
            Path(f"/proc/{child}/{name}").write_text(f"0 {FIRST_ID} 65536")
        os.kill(child, signal.SIGCONT)
        end_with(child)
    checked(
        libc.unshare(NEW_USERS | NEW_MOUNTS | NEW_NETWORK | NEW_PROCESSES | NEW_NAME | NEW_IPC), "unshare"
    )
    os.kill(os.getpid(), signal.SIGSTOP)
    if child := os.fork():
        end_with(child)

    # Opened first, since only the real root may be able to walk there.
    sources = {PROGRAMS: os.open(programs, os.O_PATH), SHARED: os.open(folder, os.O_PATH)}
    os.setgroups([])
    os.setresgid(0, 0, 0)
    os.setresuid(0, 0, 0)
    libc.prctl(DUMPABLE, 1)
    libc.prctl(PARENT_DEATH_SIGNAL, signal.SIGKILL)
    os.chdir("/")
    mount("", "/", flags=RECURSIVE | PRIVATE)
    mount("proc", "/proc", "proc")
    mount("tmpfs", "/run", "tmpfs")
    for target, source in sources.items():
        target.mkdir()
        mount(f"/proc/self/fd/{source}", target, flags=BIND)
    for own in ("/var/lib", "/var/log", "/opt", "/tmp"):
        mount("tmpfs", own, "tmpfs")
    mount("", "/", flags=RECURSIVE | SHARE)
    os.environ.clear()
    os.environ.update(PATH=f"{PROGRAMS}/bin:/usr/sbin:/usr/bin:/usr/local/sbin:/usr/local/bin", HOME="/run")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)

"""press_tab.py SHELL SHARE_DIR TYPED EXPECTED...: completes each line in an interactive shell."""

import os
import pty
import re
import sys

shell, share, *cases = sys.argv[1:]
os.environ.update(SHARE=share, TERM="dumb")
arguments, setup = {
    "bash": (["--norc"], 'source "$SHARE/bash-completion/completions/nodgate"'),
    "zsh": (["-f"], 'fpath+="$SHARE/zsh/vendor-completions"; autoload compinit; compinit -u -D'),
    "fish": (["--no-config"], 'source "$SHARE/fish/vendor_completions.d/nodgate.fish"'),
}[shell]

child, terminal = pty.fork()
if child == 0:
    os.execvp(shell, [shell, *arguments])


def read_until(pattern: bytes) -> re.Match[bytes]:
    shown = b""
    while not (found := re.search(pattern, shown, re.DOTALL)):
        shown += os.read(terminal, 4096)
    return found


os.write(terminal, f"{setup}; printf 'set%s\\n' up\n".encode())
read_until(b"setup")
for typed, expected in zip(cases[::2], cases[1::2], strict=True):
    # Ctrl-A leads back, so that the line prints its words and runs none.
    os.write(terminal, f"nodgate {typed}\t \x01printf '%s|' \x05 END\n".encode())
    words = read_until(rb"nodgate\|(.*?)/?\|END\|")[1].decode()
    if words != expected:
        sys.exit(f"FAIL: {shell} completes `nodgate {typed}` to {words}, and not to {expected}")
os.write(terminal, b"exit\n")
print(f"{shell} completes {len(cases) // 2} lines.")

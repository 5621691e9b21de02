"""A real one-node cluster for the tests. Usage, as root: python3 cluster PROGRAMS FOLDER

PROGRAMS is the conda environment of Kubernetes and etcd. FOLDER holds rootfs.tar, which becomes the
image, and receives ca.crt and the logs. Once pods can start, one line of JSON gives the port on this
machine's loopback and each user's token. Each line of standard input cuts the open connections,
and is answered with their number. Everything ends when that input does.
"""

import json
import os
import secrets
import socket
import sys
import threading
from pathlib import Path

import node
import policies
import relay
import walls
from api import Api


def main() -> None:
    programs, folder = (Path(word).resolve() for word in sys.argv[1:3])
    door = socket.create_server(("127.0.0.1", 0))
    walls.enter(programs, folder)

    def follow_input() -> None:
        for _ in sys.stdin:
            print(relay.drop_all(), flush=True)
        os._exit(0)

    threading.Thread(target=follow_input, daemon=True).start()
    tokens = {user: secrets.token_hex(16) for user in ("admin", "developer", "nobody")}
    api = Api(tokens["admin"])
    node.start(api, tokens)
    threading.Thread(target=relay.serve, args=(door,), daemon=True).start()
    policies.enforce(api)
    print(json.dumps({"port": door.getsockname()[1], "tokens": tokens}), flush=True)
    while True:
        os.wait()


main()

"""Plays E2B and Daytona on one loopback port, which it prints, until its standard input ends.

Usage: python3 mock FOLDER [CERTIFICATE KEY]
"""

import socket
import sys
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path

import daytona
import e2b
from cloud import Cloud, Exchange
from machine import remove_tree

cloud = Exchange.cloud = Cloud(Path(sys.argv[1]))
Exchange.routes = e2b.ROUTES + daytona.ROUTES
ThreadingHTTPServer.request_queue_size = 128
server = ThreadingHTTPServer(("127.0.0.1", 0), Exchange)
port = server.server_port
if sys.argv[2:]:
    import asyncio

    import tls

    listener = socket.create_server(("127.0.0.1", 0))
    front = tls.serve(listener, sys.argv[2], sys.argv[3], port)
    threading.Thread(target=asyncio.run, args=(front,), daemon=True).start()
    port = listener.getsockname()[1]
    Exchange.scheme = "https"
threading.Thread(target=server.serve_forever, daemon=True).start()
threading.Thread(target=cloud.expire, daemon=True).start()
print(port, flush=True)
sys.stdin.read()
for name in list(cloud.sandboxes):
    cloud.remove(name)
remove_tree(cloud.folder / "snapshots")

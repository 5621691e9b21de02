"""The API server, as its administrator."""

import json
import ssl
import urllib.request
from collections.abc import Iterator
from typing import Any

from walls import SHARED

# The first address of the services' range. It is the node's own, so no kube-proxy is needed.
ADDRESS = "10.96.0.1"
CERTIFICATE = SHARED / "ca.crt"


class Api:
    def __init__(self, token: str) -> None:
        self.token = token

    def lines(self, path: str) -> Iterator[bytes]:
        request = urllib.request.Request(
            f"https://{ADDRESS}{path}", headers={"Authorization": f"Bearer {self.token}"}
        )
        with urllib.request.urlopen(
            request, context=ssl.create_default_context(cafile=CERTIFICATE)
        ) as answer:
            yield from answer

    def get(self, path: str) -> Any:
        return json.loads(b"".join(self.lines(path)))

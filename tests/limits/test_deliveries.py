"""What goes to a collector or a webhook, and what they may answer."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, ClassVar

from .capped import Cap, Outcome, Row
from .constants import limit
from .live import LiveTest, response


class Collector(BaseHTTPRequestHandler):
    """The path's first name is the size of its answer."""

    received: ClassVar[list[tuple[Any, Any]]] = []

    def do_POST(self) -> None:
        self.received.append((self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
        self.send_response(200)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(b"{}".ljust(int(self.path.split("/")[1])))

    def log_message(self, *_: Any) -> None:
        pass


class DeliveriesTest(LiveTest):
    daemon_cap = Cap(512, 30)

    def setUp(self) -> None:
        server = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), Collector))
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        self.addCleanup(server.shutdown)
        self.addCleanup(self.nodgate, "telemetry", "off")
        self.url = f"http://127.0.0.1:{server.server_port}"
        Collector.received.clear()

    def test_a_header_and_an_attribute(self) -> None:
        def set_header(size: int) -> Outcome:
            return self.nodgate(
                "telemetry", "set", "--endpoint", f"{self.url}/2", "--header", "X=" + "a" * size
            )

        header, attribute = limit("telemetry:longestHeader"), limit("telemetry:longestAttribute")
        self.go_through(Row("header", header, set_header, "header", far=4))
        run = self.start(network={"default": "deny"})
        url = "http://a.test/".ljust(attribute, "a")
        for more in ("", "a"):
            response(self.request(url + more))
        self.nodgate("stop", run)
        self.works(self.nodgate("telemetry", "flush"))
        self.assertEqual({len(headers["X"]) for headers, _ in Collector.received}, {header})
        urls = [
            each["value"]["stringValue"]
            for _, body in Collector.received
            for resource in body.get("resourceSpans", [])
            for span in resource["scopeSpans"][0]["spans"]
            for each in span["attributes"]
            if each["key"] == "url.full"
        ]
        self.assertEqual(urls, [url, url + "…"])

    def test_an_answer(self) -> None:
        def answering(size: int) -> Outcome:
            webhook = self.query("webhook", "add", f"{self.url}/{size}")["id"]
            self.addCleanup(self.nodgate, "webhook", "rm", webhook)
            return self.nodgate("webhook", "test", webhook)

        self.go_through(Row("answer", limit("webclient:largestReply"), answering, "1 MiB"))

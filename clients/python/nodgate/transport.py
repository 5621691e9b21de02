"""One connection a request, so a client may be shared between threads."""

import json
from collections.abc import Mapping, Sequence
from http.client import HTTPConnection, HTTPResponse
from typing import Any
from urllib.parse import quote, urlencode, urlsplit


class ApiError(Exception):
    """The API refused a request. `status` is the HTTP status."""

    def __init__(self, status: int, message: str, remedy: str = "") -> None:
        super().__init__(status, message, remedy)
        self.status = status
        self.message = message
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.message}. {self.remedy}" if self.remedy else self.message


def _failure(response: HTTPResponse) -> ApiError:
    with response:
        try:
            error = json.load(response)["error"]
            return ApiError(response.status, error["message"], error["remedy"])
        except (ValueError, KeyError, TypeError):
            return ApiError(response.status, "the reply is not nodgate's", "Run `nodgate api status`.")


class Transport:
    """Uses no proxy and follows no redirect: the token goes to loopback alone."""

    def __init__(self, url: str, token: str, timeout: float) -> None:
        place = urlsplit(url)
        if place.scheme != "http" or place.hostname not in ("127.0.0.1", "localhost"):
            raise ValueError(f"{url!r} is not http://127.0.0.1:PORT, as `nodgate api status` prints it")
        self._port = place.port
        self._headers = {"Authorization": f"Bearer {token.strip()}", "Connection": "close"}
        self._timeout = timeout

    def open(self, method: str, path: Sequence[str], fields: Mapping[str, Any] | None = None) -> HTTPResponse:
        """Fields that are None are left out. The caller closes the response."""
        given = {name: value for name, value in (fields or {}).items() if value is not None}
        target = "/v1/" + "/".join(quote(part, safe="") for part in path)
        headers = dict(self._headers)
        body = None
        if method == "POST":
            body = json.dumps(given).encode()
            headers["Content-Type"] = "application/json"
        elif given:
            target += "?" + urlencode(given)
        connection = HTTPConnection("127.0.0.1", self._port, timeout=self._timeout)
        try:
            connection.request(method, target, body, headers)
            response = connection.getresponse()
        except BaseException:
            connection.close()
            raise
        if response.status >= 300:
            raise _failure(response)
        return response

    def read(self, method: str, path: Sequence[str], fields: Mapping[str, Any] | None = None) -> bytes:
        with self.open(method, path, fields) as response:
            return response.read()

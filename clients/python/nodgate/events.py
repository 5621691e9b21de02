"""The stream of server-sent events."""

import json
from dataclasses import dataclass
from http.client import HTTPResponse
from typing import Any, Self


@dataclass(frozen=True)
class Event:
    name: str
    data: dict[str, Any]


class EventStream:
    """Gives a `snapshot`, and then each change. It ends when the API stops or its token is rotated."""

    def __init__(self, response: HTTPResponse) -> None:
        self._response = response

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Event:
        # The API writes an event's data on one line, and repeats the name in it.
        while (line := self._response.readline()).endswith(b"\n"):
            if line.startswith(b"data:"):
                data = json.loads(line.removeprefix(b"data:"))
                return Event(data["event"], data)
        raise StopIteration

    def close(self) -> None:
        self._response.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

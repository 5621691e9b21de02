"""Checks the symmetric signatures of the Standard Webhooks scheme."""

import base64
import hmac
import json
import time
from collections.abc import Iterable
from typing import Any, Protocol


class WebhookError(Exception):
    """The delivery is forged, altered or too old."""


class Headers(Protocol):
    def items(self) -> Iterable[tuple[str, Any]]: ...


def verify_webhook(
    secret: str, headers: Headers, body: bytes, *, tolerance: float = 300, now: float | None = None
) -> Any:
    """Returns the delivery's JSON, or raises WebhookError. `body` must be the bytes as they arrived.

    A retry has the same `webhook-id`, so remember the ids of the last `tolerance` seconds to act only once.
    """
    key = base64.b64decode(secret.strip().removeprefix("whsec_"), validate=True)
    if not key:
        raise ValueError("the secret is empty")
    given = {name.lower(): str(value) for name, value in headers.items()}
    try:
        name, stamp, signatures = (given[f"webhook-{part}"] for part in ("id", "timestamp", "signature"))
        age = (time.time() if now is None else now) - int(stamp)
        signed = f"{name}.{stamp}.".encode("ascii") + body
        offered = signatures.encode("ascii").split()
    except (KeyError, ValueError, OverflowError) as error:
        raise WebhookError("a webhook header is missing or malformed") from error
    expected = b"v1," + base64.b64encode(hmac.digest(key, signed, "sha256"))
    if not any(hmac.compare_digest(expected, each) for each in offered):
        raise WebhookError("the signature does not hold")
    if abs(age) > tolerance:
        raise WebhookError(f"the timestamp is more than {tolerance} seconds off")
    return json.loads(body)

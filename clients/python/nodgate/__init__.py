"""A client of nodgate's REST API, and a verifier of its webhooks. See docs/api.md."""

from .client import Client
from .events import Event, EventStream
from .records import Answered, Approval, Decision, Grant, Identity, Receipt, Run, Skill, Workflow
from .transport import ApiError
from .webhooks import WebhookError, verify_webhook

__all__ = [
    "Answered",
    "ApiError",
    "Approval",
    "Client",
    "Decision",
    "Event",
    "EventStream",
    "Grant",
    "Identity",
    "Receipt",
    "Run",
    "Skill",
    "WebhookError",
    "Workflow",
    "verify_webhook",
]

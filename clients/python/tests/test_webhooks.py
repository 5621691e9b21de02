import base64
import json
import time

from support.stage import until

from nodgate import WebhookError, verify_webhook

from .home import HomeTest


class WebhooksTest(HomeTest):
    def test_only_the_daemons_own_delivery_verifies(self) -> None:
        url = f"http://127.0.0.1:{self.site.server_port}/hook"
        secret = json.loads(self.cli("webhook", "add", url, "--json"))["secret"]
        approval = self.waiting_request()
        _, received, body = until(lambda: self.site.received, "an event")[0]
        event = verify_webhook(secret, received, body)
        self.assertEqual(event["type"], "approval.waiting")
        self.assertIn(approval["id"], json.dumps(event["data"]))

        headers = {name.lower(): value for name, value in received.items()}
        several = {**headers, "webhook-signature": "v1,AAAA v1a,AAAA " + headers["webhook-signature"]}
        self.assertEqual(verify_webhook(secret, several, body), event)
        for name, value in [
            ("webhook-id", "another"),
            ("webhook-timestamp", str(int(headers["webhook-timestamp"]) + 1)),
            ("webhook-timestamp", "9" * 400),
            ("webhook-timestamp", "soon"),
            ("webhook-signature", ""),
            ("webhook-signature", "v1,ü"),
        ]:
            with self.subTest(name=name, value=value), self.assertRaises(WebhookError):
                verify_webhook(secret, {**headers, name: value}, body)
        with self.assertRaisesRegex(WebhookError, "missing"):
            verify_webhook(secret, {}, body)
        with self.assertRaisesRegex(WebhookError, "signature"):
            verify_webhook(secret, headers, body + b" ")
        with self.assertRaisesRegex(WebhookError, "signature"):
            verify_webhook("whsec_" + base64.b64encode(bytes(32)).decode(), headers, body)
        for offset in (-600, 600):
            with self.assertRaisesRegex(WebhookError, "timestamp"):
                verify_webhook(secret, headers, body, now=time.time() + offset)

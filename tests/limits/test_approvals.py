"""What a card shows and can grant, and how many grants and gates there may be."""

import json
from typing import Any

from .actions import push
from .capped import Cap, each
from .constants import limit
from .live import LiveTest


class ApprovalsTest(LiveTest):
    daemon_cap = Cap(512, 30)

    def card(self, url: str, body: str = "") -> Any:
        self.request(url, body)
        [card] = self.await_approvals()
        return card

    def denied(self, url: str, body: str) -> Any:
        card = self.card(url, body)
        self.works(self.nodgate("deny", card["id"]))
        return card

    def test_a_payload_on_a_card(self) -> None:
        self.start(network={"default": "ask"})
        most = limit("proxy:previewBytes")
        for size in (most, most + 1, most * 100):
            with self.subTest(size):
                shown = self.denied("http://a.test/", "." * size)["request"]
                self.assertEqual((len(shown["body"]), shown["body_size"]), (most, size))
                self.assertEqual(shown["body_truncated"], size > most)

    def push(self, refs: int, length: int = 0) -> Any:
        return self.denied("http://a.test/r/git-receive-pack", push(refs, length)["body"])

    def test_names_in_a_grant(self) -> None:
        def lasts(refs: int, length: int = 0) -> bool:
            scopes = {offer["scope"] for offer in self.push(refs, length)["scopes"]}
            self.assertIn("run", scopes)
            return "repo" in scopes

        self.start(network={"default": "ask"})
        most, longest = limit("grants:mostNames"), limit("grants:longestName")
        self.assertEqual([lasts(most, longest), lasts(most + 1), lasts(1, longest + 1)], [True, False, False])

    def test_operations_in_a_receipt(self) -> None:
        def recorded(refs: int, length: int = 0) -> Any:
            self.push(refs, length)
            return self.receipts("http")[-1]["detail"]["operations"]

        self.start(network={"default": "ask"})
        # The push itself is one.
        most, longest = limit("operations:mostDescribed") - 1, limit("operations:longestDescribedName")
        self.assertEqual(len(recorded(most, longest)[0]["refs"]), most)
        for past in (recorded(most + 1), recorded(1, longest + 1)):
            self.assertEqual(past, [{"kind": "git", "opaque": True}])

    def test_inputs_on_a_gates_card(self) -> None:
        flow = self.write("shown.yaml", "nodes: {ask: {gate: Sure, inputs: [./one, ./other]}}")
        half = limit("daemon:mostShown") // 2
        self.write("one", "#" * half)
        for size in (half, half + 1, limit("workflow:largestArtifact")):
            with self.subTest(size):
                self.write("other", "#" * size)
                workflow = self.works(self.nodgate("workflow", "run", "--detach", flow)).strip()
                shown = self.await_approvals()[0]["request"]
                self.nodgate("workflow", "stop", workflow)
                self.assertEqual((shown["body"].count("#"), shown["body_truncated"]), (2 * half, size > half))

    def test_gates_that_wait_at_once(self) -> None:
        most = limit("supervisor:mostApprovalsOfARun")
        flow = self.write("flow.yaml", "nodes:\n" + each("  g#: {gate: Sure}", most + 1, "\n"))
        workflow = self.works(self.nodgate("workflow", "run", "--detach", flow)).strip()
        self.addCleanup(self.nodgate, "workflow", "stop", workflow)
        waiting = self.await_approvals(most)
        self.assertEqual(len(waiting), most)
        self.works(self.nodgate("approve", waiting[0]["id"]))
        self.assertEqual(len({card["node"] for card in waiting + self.await_approvals(most)}), most + 1)

    def test_grants(self) -> None:
        def grant(host: str, lifetime: str) -> Any:
            return self.nodgate("approve", self.card(f"http://{host}/")["id"], "--for", lifetime)

        def start() -> None:
            self.start(network={"default": "ask", "resolve": {f"{h}.test:80": address for h in "xyz"}})

        _, address = self.listen()
        start()
        longest = limit("grants:longestGrantSeconds")
        self.refuses(grant("x.test", f"{longest + 1}s"), "30 ?d")
        self.works(self.nodgate("approve", self.query("approvals")[0]["id"], "--for", f"{longest}s"))

        self.nodgate("daemon", "stop")
        file = self.home / "state/grants.json"
        book = json.loads(file.read_text())
        book["grants"] = [book["grants"][0] | {"id": f"g{n}"} for n in range(limit("grants:mostGrants") - 1)]
        file.write_text(json.dumps(book))
        self.start_daemon()
        start()
        self.works(grant("y.test", "repo"))
        self.refuses(grant("z.test", "run"), "1000 grants")

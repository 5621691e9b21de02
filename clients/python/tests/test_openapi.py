"""Calls every operation as the description has it, and holds each reply against its schema."""

import json
from pathlib import Path
from typing import Any, get_type_hints
from urllib.parse import urlencode

import jsonschema

from nodgate import records

from .home import HomeTest

OFFICIAL_SCHEMA = Path("/usr/share/openapi-specification/schemas/v3.0/schema.json")
WORKFLOW = """
version: 1
nodes:
  write: {command: [sh, -c, "echo draft > $NODGATE_OUTPUTS/draft"], outputs: [draft]}
  sign: {gate: Publish it, inputs: [write/draft]}
"""


def as_json_schema(value: Any) -> Any:
    """OpenAPI 3.0 has a word of its own for null."""
    if isinstance(value, dict):
        converted = {key: as_json_schema(each) for key, each in value.items()}
        return {**converted, "type": [value["type"], "null"]} if value.get("nullable") else converted
    return value


class OpenApiTest(HomeTest):
    def setUp(self) -> None:
        super().setUp()
        self.description = self.client.request("GET", "openapi.json")
        self.operations = {
            operation["operationId"]: (method.upper(), path, operation)
            for path, methods in self.description["paths"].items()
            for method, operation in methods.items()
        }
        self.called: set[str] = set()

    def conform(self, value: Any, described: Any) -> None:
        schema = described["content"]["application/json"]["schema"]
        whole = as_json_schema({"allOf": [schema], "components": self.description["components"]})
        jsonschema.Draft4Validator(whole).validate(value)

    def call(self, identifier: str, /, **fields: Any) -> Any:
        method, path, operation = self.operations[identifier]
        named = {each["name"]: each["in"] for each in operation["parameters"]}
        target = path.format(**{name: fields.pop(name) for name, place in named.items() if place == "path"})
        body = None
        if "requestBody" in operation:
            self.conform(fields, operation["requestBody"])
            body = json.dumps(fields)
        elif fields:
            self.assertLessEqual(set(fields), set(named))
            target += "?" + urlencode(fields)
        status, headers, reply = self.http(method, target, body)
        self.assertIn(str(status), operation["responses"], reply)
        described = operation["responses"][str(status)]
        self.assertIn(headers["Content-Type"], described["content"])
        self.called.add(identifier)
        if headers["Content-Type"] != "application/json":
            return reply
        self.conform(json.loads(reply), described)
        return json.loads(reply)

    def call_runs(self) -> None:
        run = self.call("startRun", command=["sh", "-c", "echo new > new.txt; echo ready; cat"])["id"]
        self.call("sendText", run=run, text="typed")
        for identifier in ("getScreen", "getTranscript"):
            self.assertIn(b"typed", self.call(identifier, run=run))
        for identifier in (
            "getRun",
            "pauseRun",
            "resumeRun",
            "stopRun",
            "waitForRun",
            "getDiff",
            "exportRun",
        ):
            self.call(identifier, run=run)
        self.assertEqual(len(self.call("listRunEvents", run=run, after=1, limit=2)["receipts"]), 2)
        tree = self.call("getChanges", run=run)["tree"]
        self.assertEqual(self.call("landRun", run=run, tree=tree, branch="new")["branch"], "new")
        self.assertTrue(self.call("listRuns")["runs"])
        self.call("removeRun", run=run)

    def call_approvals(self) -> None:
        self.call("deny", approval=self.waiting_request()["id"], note="No")
        approval = self.waiting_request()["id"]
        self.assertTrue(self.call("listApprovals")["approvals"])
        self.call("approve", approval=approval, scope="time", seconds=60)
        self.assertEqual(len(self.call("listAnswers")["answers"]), 2)
        self.call("revokeGrant", grant=self.call("listGrants")["grants"][0]["id"])
        self.call("check", action={"kind": "sql", "statement": "DROP TABLE users"})

    def call_workflows(self) -> None:
        file = str(self.write("flow.yaml", WORKFLOW))
        self.call("checkWorkflow", file=file)
        with self.client.events() as events:
            self.called.add("streamEvents")
            workflow = self.call("startWorkflow", file=file)["id"]
            next(each for each in events if each.name == "approvals.changed" and each.data["approvals"])
        self.call("stopWorkflow", workflow=workflow)
        with self.client.events() as events:
            self.call("resumeWorkflow", workflow=workflow)
            next(each for each in events if each.data.get("approvals"))
        self.call("approve", approval=self.call("listApprovals")["approvals"][0]["id"])
        self.assertEqual(self.call("waitForWorkflow", workflow=workflow)["state"], "succeeded")
        draft = self.call("getWorkflow", workflow=workflow)["nodes"][0]["outputs"][0]["sha256"]
        self.assertEqual(self.call("getArtifact", workflow=workflow, sha256=draft), b"draft\n")
        self.assertTrue(self.call("listWorkflowEvents", workflow=workflow)["receipts"])
        self.assertTrue(self.call("listWorkflows")["workflows"])
        (self.home / "flow.zip").write_bytes(self.call("exportWorkflow", workflow=workflow))
        self.cli("verify", self.home / "flow.zip")

        again = self.client.start_workflow(file)["id"]
        self.client.stop_workflow(again)
        self.assertEqual(self.client.wait_workflow(again), self.client.workflow(again))
        self.assertEqual(self.client.artifact(workflow, draft), b"draft\n")
        self.client.export_workflow(again, self.home / "again.zip")
        self.cli("verify", self.home / "again.zip")
        self.call("removeWorkflow", workflow=workflow, force=True)
        self.assertEqual([each["id"] for each in self.client.workflows()], [again])

    def call_identities(self) -> None:
        self.call("createIdentity", name="writer", ceiling="strict")
        self.assertEqual(self.call("verifyIdentity", name="writer")["tier"], "verified")
        self.call("revokeIdentity", name="writer", reason="Done")
        self.assertTrue(self.call("getIdentity", name="writer")["revoked"])
        self.assertEqual(self.call("listIdentities")["identities"], self.client.identities())

    def call_skills(self) -> None:
        self.cli(
            "skill", "sign", self.write("notes/SKILL.md", "---\nname: notes\ndescription: Rhymes.\n---\n")
        )
        self.call("addSkill", path="../notes")
        self.assertEqual(self.call("getSkill", skill="notes")["signer"], self.call("getKey")["key"])
        self.assertEqual(self.call("listSkills", query="rhyme")["skills"], [*self.client.skills()])
        self.assertTrue(self.call("startRun", command=["true"], skills=["notes"])["skills"])
        self.call("removeSkill", skill="notes")

    def test_every_operation_replies_as_described(self) -> None:
        jsonschema.validate(self.call("describe"), json.loads(OFFICIAL_SCHEMA.read_text()))
        self.call_runs()
        self.call_approvals()
        self.call_workflows()
        self.call_identities()
        self.call_skills()
        self.assertEqual(self.called, set(self.operations))
        for method, path, operation in self.operations.values():
            status, _, reply = self.http(method, path, Authorization="")
            self.assertEqual(status, 401)
            self.conform(json.loads(reply), operation["responses"]["default"])

    def test_the_clients_types_promise_no_more_than_the_description(self) -> None:
        schemas = self.description["components"]["schemas"]
        kinds = [each for each in vars(records).values() if hasattr(each, "__required_keys__")]
        self.assertTrue(kinds)
        for kind in kinds:
            self.assertLessEqual(kind.__required_keys__, set(schemas[kind.__name__]["required"]))
            self.assertLessEqual(set(get_type_hints(kind)), set(schemas[kind.__name__]["properties"]))

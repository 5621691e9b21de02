"""Stands in for a network plugin's policy engine: iptables rules for the egress of pods.

A pod that an egress policy selects sends only what those policies' rules allow. It knows matchLabels
and ports, but no peers. Namespaces whose names begin with "lax" get no rules, as on a cluster that has no
engine. In those that begin with "dark", no pod sends anything, whatever the policies say.
"""

import json
import subprocess
import threading
from typing import Any

from api import Api

KINDS = {"pods": "/api/v1/pods", "policies": "/apis/networking.k8s.io/v1/networkpolicies"}


def rules_for(pod: Any, policies: list[Any]) -> list[str]:
    namespace = pod["metadata"]["namespace"]
    if namespace.startswith(("lax", "dark")):
        return ["-j DROP"] if namespace.startswith("dark") else []
    selecting = [
        policy["spec"]
        for policy in policies
        if policy["metadata"]["namespace"] == namespace
        and "Egress" in policy["spec"]["policyTypes"]
        and policy["spec"]["podSelector"].get("matchLabels", {}).items()
        <= pod["metadata"].get("labels", {}).items()
    ]
    allowed = [
        f"-p {port['protocol']} --dport {port['port']} -j ACCEPT" if port else "-j ACCEPT"
        for spec in selecting
        for rule in spec.get("egress", [])
        for port in rule.get("ports", [{}])
    ]
    return [*allowed, "-j DROP"] if selecting else []


def enforce(api: Api) -> None:
    known: dict[str, dict[str, Any]] = {kind: {} for kind in KINDS}
    applied = ""
    lock = threading.Lock()

    def apply() -> None:
        nonlocal applied
        wanted = "".join(
            f"-A {chain} -s {pod['status']['podIP']} {rule}\n"
            for pod in known["pods"].values()
            if "podIP" in pod["status"]
            for rule in rules_for(pod, list(known["policies"].values()))
            for chain in ("INPUT", "FORWARD")
        )
        if wanted != applied:
            subprocess.run(["iptables-restore"], input=f"*filter\n{wanted}COMMIT\n", text=True, check=True)
            applied = wanted

    def follow(kind: str) -> None:
        for line in api.lines(KINDS[kind] + "?watch=1&resourceVersion=0&timeoutSeconds=86400"):
            event = json.loads(line)
            with lock:
                uid = event["object"]["metadata"]["uid"]
                known[kind][uid] = event["object"]
                if event["type"] == "DELETED":
                    del known[kind][uid]
                apply()

    for kind in KINDS:
        threading.Thread(target=follow, args=(kind,), daemon=True).start()

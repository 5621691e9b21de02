"""The examples for Kubernetes, on the real cluster of tests/kube."""

import json
import os

from manual.pages import ROOT, Block, runs
from manual.reader import Reader
from manual.servers import IMAGE, serve


class Cluster(Reader):
    @runs(("kubernetes.md", "apiVersion"), ("kubernetes.md", "rolebinding"), ("kubernetes.md", "k8s://prod"))
    def test_kubernetes(self, role: Block, binding: Block, example: Block) -> None:
        if os.geteuid() != 0:
            self.skipTest("only root can give a cluster its range of user ids")
        programs = self.installed("kube/bin/kubectl").parents[1]
        (self.home / "bin/kubectl").symlink_to(programs / "bin/kubectl")
        self.type(f"mkdir ~/cluster; (cd ~/cluster; '{IMAGE}')")
        started = json.loads(serve(self, f"'{ROOT}/tests/kube/cluster' '{programs}' ~/cluster"))
        server = f"--server=https://127.0.0.1:{started['port']} --certificate-authority=$HOME/cluster/ca.crt"
        users = {"admin": "admin", "prod": "developer"}
        config = {
            "current-context": "admin",
            "users": [{"name": name, "user": {"token": token}} for name, token in started["tokens"].items()],
            "contexts": [
                {"name": name, "context": {"cluster": "own", "user": users[name]}} for name in users
            ],
        }
        self.write(".kube/config", json.dumps(config))
        self.type(f"kubectl config set-cluster own {server}; kubectl create namespace agents")
        self.write("project/role.yaml", role.typed())
        self.type(binding.typed({"YOU": "developer"}))
        self.agent_does("echo Worked")
        self.assertIn("Worked", self.type(example.typed({"IMAGE": "localhost/nodgate-test:1"})))

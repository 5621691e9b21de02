"""Starts etcd, the control plane, containerd and the kubelet, and loads the images."""

import hashlib
import io
import json
import subprocess
import tarfile
import time
from collections.abc import Callable
from pathlib import Path

from api import ADDRESS, CERTIFICATE, Api
from walls import PROGRAMS, SHARED

IMAGE = "localhost/nodgate-test:1"
PAUSE_IMAGE = "localhost/pause:1"
KEY = "/run/key.pem"
KUBECONFIG = "--kubeconfig=/run/kubeconfig"

# No cgroup is ours to write, so this node applies no limit to a pod.
CONTAINERD = f"""
version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{PAUSE_IMAGE}"
disable_cgroup = true
disable_apparmor = true
restrict_oom_score_adj = true
containerd.snapshotter = "overlayfs"
cni.bin_dir = "{PROGRAMS}/lib/cni"
cni.conf_dir = "/run/cni-settings"
"""
KUBELET = {
    "apiVersion": "kubelet.config.k8s.io/v1beta1",
    "kind": "KubeletConfiguration",
    "featureGates": {"KubeletInUserNamespace": True},
    "address": "127.0.0.1",
    "authentication": {"anonymous": {"enabled": True}, "webhook": {"enabled": False}},
    "authorization": {"mode": "AlwaysAllow"},
    "cgroupsPerQOS": False,
    "enforceNodeAllocatable": [],
    "evictionHard": {"memory.available": "0%"},
    "failSwapOn": False,
    "imageGCHighThresholdPercent": 100,
    "makeIPTablesUtilChains": False,
    "nodeStatusUpdateFrequency": "1s",
    "resolvConf": "",
    "tlsCertFile": str(CERTIFICATE),
    "tlsPrivateKeyFile": KEY,
}
NETWORK = {
    "cniVersion": "0.4.0",
    "name": "pods",
    "type": "ptp",
    "ipam": {"type": "host-local", "subnet": "10.244.0.0/16", "routes": [{"dst": "0.0.0.0/0"}]},
}

services: list[subprocess.Popen[bytes]] = []


def run(command: str) -> None:
    subprocess.run(command.split(), check=True, capture_output=True)


def serve(command: str) -> None:
    with (SHARED / f"{command.split()[0]}.log").open("w") as log:
        services.append(subprocess.Popen(command.split(), stdin=subprocess.DEVNULL, stdout=log, stderr=log))


def wait(condition: Callable[[], object]) -> None:
    while True:
        try:
            if condition():
                return
        except OSError:
            pass
        for service in services:
            if service.poll() is not None:
                name = str(service.args).split("'")[1]
                raise SystemExit(f"{name} ended:\n" + (SHARED / f"{name}.log").read_text()[-3000:])
        time.sleep(0.1)


def write(path: str, content: object) -> None:
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(content if isinstance(content, str) else json.dumps(content))


def archived(files: dict[str, bytes]) -> bytes:
    result = io.BytesIO()
    with tarfile.open(fileobj=result, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return result.getvalue()


def load_image(names: list[str], layer: bytes) -> None:
    settings = {
        "architecture": subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip(),
        "os": "linux",
        "rootfs": {"type": "layers", "diff_ids": ["sha256:" + hashlib.sha256(layer).hexdigest()]},
        "config": {"Env": ["PATH=/opt/tools:/usr/bin", "FROM_IMAGE=yes"], "Cmd": ["sleep", "infinity"]},
    }
    manifest = [{"Config": "settings.json", "RepoTags": names, "Layers": ["layer.tar"]}]
    files = {
        "layer.tar": layer,
        "settings.json": json.dumps(settings).encode(),
        "manifest.json": json.dumps(manifest).encode(),
    }
    Path("/run/image.tar").write_bytes(archived(files))
    run("ctr --namespace k8s.io images import /run/image.tar")


def start(api: Api, tokens: dict[str, str]) -> None:
    run(f"ip address add {ADDRESS}/32 dev lo")
    run(f"""openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2 -subj /CN=cluster
        -addext subjectAltName=IP:127.0.0.1,IP:{ADDRESS} -keyout {KEY} -out {CERTIFICATE}""")
    groups = {"admin": ",system:masters"}
    write(
        "/run/tokens",
        "".join(f"{token},{user},{user}{groups.get(user, '')}\n" for user, token in tokens.items()),
    )
    write(
        "/run/kubeconfig",
        {
            "current-context": "own",
            "contexts": [{"name": "own", "context": {"cluster": "own", "user": "admin"}}],
            "clusters": [
                {
                    "name": "own",
                    "cluster": {"server": f"https://{ADDRESS}", "certificate-authority": str(CERTIFICATE)},
                }
            ],
            "users": [{"name": "admin", "user": {"token": api.token}}],
        },
    )
    write("/run/containerd.toml", CONTAINERD)
    write("/run/kubelet.json", KUBELET)
    write("/run/cni-settings/pods.conf", NETWORK)

    serve("etcd --data-dir=/var/lib/etcd --logger=zap")
    serve(f"""kube-apiserver --etcd-servers=http://127.0.0.1:2379 --secure-port=443
        --advertise-address={ADDRESS}
        --tls-cert-file={CERTIFICATE} --tls-private-key-file={KEY} --token-auth-file=/run/tokens
        --authorization-mode=RBAC --service-cluster-ip-range=10.96.0.0/24 --service-account-issuer=cluster
        --service-account-key-file={CERTIFICATE} --service-account-signing-key-file={KEY}
        --kubelet-preferred-address-types=Hostname --disable-admission-plugins=TaintNodesByCondition""")
    serve("containerd --config=/run/containerd.toml")
    wait(Path("/run/containerd/containerd.sock").exists)
    load_image([IMAGE, PAUSE_IMAGE], (SHARED / "rootfs.tar").read_bytes())
    load_image(["localhost/no-shell:1"], archived({"nothing": b""}))
    wait(lambda: list(api.lines("/readyz")))
    serve(f"""kube-controller-manager {KUBECONFIG} --leader-elect=false --secure-port=0 --kube-api-qps=200
        --controllers=job,ttl-after-finished,garbagecollector,serviceaccount,resourcequota,root-ca-cert-publisher""")
    serve(f"kube-scheduler {KUBECONFIG} --leader-elect=false --secure-port=0")
    serve(
        f"kubelet {KUBECONFIG} --config=/run/kubelet.json --hostname-override=localhost --node-ip={ADDRESS}"
    )
    wait(lambda: api.get("/api/v1/namespaces/default/serviceaccounts/default"))
    wait(
        lambda: any(
            condition["type"] == "Ready" and condition["status"] == "True"
            for condition in api.get("/api/v1/nodes/localhost")["status"]["conditions"]
        )
    )

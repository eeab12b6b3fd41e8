"""The chart, judged by Helm and by a real API server. No pod runs here."""

import contextlib
import json
import ssl
import subprocess
import tomllib
from importlib.metadata import version

import httpx2
import pytest

from tests.support.machine import free_port, wait_until

EVERYTHING = {
    "image": {"repository": "bank/sluicegate", "pullSecrets": [{"name": "pull"}]},
    "publicUrl": "https://gate.example.com",
    "unsafePlaintext": True,
    "secrets": {"environment": "upstreams"},
    "policy": {"configMap": "mine"},
    "config": {"services": {"erp": {"url": "https://erp.example.com/mcp"}}},
    "gateway": {
        "autoscaling": {"enabled": False},
        "service": {"annotations": {"a": "b"}},
        "volumes": [{"name": "ca", "configMap": {"name": "ca"}}],
        "volumeMounts": [{"name": "ca", "mountPath": "/etc/ca"}],
        "podAnnotations": {"a": "b"},
    },
    "runner": {
        "runtimeClass": {"create": True},
        "nodeSelector": {"sandbox": "gvisor"},
        "tolerations": [{"key": "sandbox", "operator": "Exists"}],
    },
}


@pytest.mark.parametrize("values", [{}, EVERYTHING])
def test_the_chart_passes_lint(helm, values):
    done = helm("lint", "--strict", values=values)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("values", "advice"),
    [
        ({"runner": {"runtimeClassName": "gvisor"}}, "runtimeClassName"),
        ({"policy": {"configMap": "mine", "files": {"a.json": "[]"}}}, "would not be enforced"),
    ],
)
def test_a_value_that_would_be_ignored_is_refused(helm, values, advice):
    assert advice in helm("template", "--kube-version=1.30.0", values=values).stderr


def test_a_runner_is_in_gvisor_holds_no_secret_and_is_reached_only_by_gateways(helm):
    objects = helm.render(EVERYTHING)
    gateway, runner = (
        objects["Deployment", f"sluicegate-{name}"]["spec"]["template"]
        for name in ("gateway", "runner")
    )
    pod, [container] = runner["spec"], runner["spec"]["containers"]
    assert (pod["runtimeClassName"], pod["automountServiceAccountToken"]) == ("gvisor", False)
    assert container["image"] == f"bank/sluicegate:{version('sluicegate')}"
    assert not {"env", "envFrom"} & container.keys()
    secrets = [volume["secret"]["secretName"] for volume in pod["volumes"] if "secret" in volume]
    assert secrets == ["sluicegate-runner-identity"]
    config = objects["ConfigMap", "sluicegate-runner"]["data"]["sluicegate.toml"]
    assert list(tomllib.loads(config)) == ["sandbox"]

    assert objects["NetworkPolicy", "sluicegate-runner"]["spec"] == {
        "podSelector": {"matchLabels": runner["metadata"]["labels"]},
        "policyTypes": ["Ingress", "Egress"],
        "ingress": [
            {
                "from": [{"podSelector": {"matchLabels": gateway["metadata"]["labels"]}}],
                "ports": [{"port": 8752, "protocol": "TCP"}],
            }
        ],
    }


@pytest.fixture
def cluster(program, helm, tmp_path):
    """etcd and kube-apiserver on loopback, with a client for them."""
    store, peer, server = (f"127.0.0.1:{free_port()}" for _ in range(3))
    key, trusted, log = tmp_path / "accounts.key", tmp_path / "apiserver.crt", tmp_path / "log"
    subprocess.run([program("openssl"), "genrsa", "-out", key, "2048"], check=True)
    (tmp_path / "tokens.csv").write_text("test-token,admin,1,system:masters\n")
    etcd = [
        *(program("etcd"), f"--data-dir={tmp_path}/etcd", "--unsafe-no-fsync"),
        *(f"--listen-client-urls=http://{store}", f"--advertise-client-urls=http://{store}"),
        *(f"--listen-peer-urls=http://{peer}", f"--initial-advertise-peer-urls=http://{peer}"),
        f"--initial-cluster=default=http://{peer}",
    ]
    apiserver = [
        *(program("kube-apiserver"), f"--etcd-servers=http://{store}", f"--cert-dir={tmp_path}"),
        *("--bind-address=127.0.0.1", f"--secure-port={server.split(':')[1]}"),
        *("--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"),
        *(f"--token-auth-file={tmp_path}/tokens.csv", "--service-cluster-ip-range=10.0.0.0/24"),
        *(f"--service-account-key-file={key}", f"--service-account-signing-key-file={key}"),
        f"--service-account-issuer=https://{server}",
        "--disable-admission-plugins=ServiceAccount",  # no controller runs to make one
    ]
    place = {"server": f"https://{server}", "certificate-authority": str(trusted)}
    kubeconfig = {
        "clusters": [{"name": "test", "cluster": place}],
        "users": [{"name": "test", "user": {"token": "test-token"}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    helm.kubeconfig.write_text(json.dumps(kubeconfig))
    with contextlib.ExitStack() as stack:
        output = stack.enter_context(log.open("w"))
        for command in (etcd, apiserver):
            process = stack.enter_context(subprocess.Popen(command, stderr=output, env={}))
            stack.callback(process.kill)

        def client():
            assert process.poll() is None, log.read_text()
            with contextlib.suppress(OSError, httpx2.TransportError):
                http = httpx2.Client(
                    base_url=place["server"],
                    headers={"Authorization": "Bearer test-token"},
                    verify=ssl.create_default_context(cafile=trusted),
                    timeout=60,
                )
                stack.callback(http.close)
                return http if http.get("/readyz").is_success else None

        yield wait_until(client, 200)


def test_an_api_server_accepts_the_chart_and_its_pods_as_restricted(helm, cluster):
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    namespace = {"metadata": {"name": "bank", "labels": labels}}
    cluster.post("/api/v1/namespaces", json=namespace).raise_for_status()

    for values in ({}, EVERYTHING):
        done = helm("upgrade", "--install", "--namespace=bank", "gate", values=values)
        assert (done.returncode, done.stderr) == (0, "")
    deployments = cluster.get("/apis/apps/v1/namespaces/bank/deployments").json()["items"]
    assert len(deployments) == 2
    for deployment in deployments:
        pod = deployment["spec"]["template"]
        pod["metadata"]["name"] = deployment["metadata"]["name"]
        created = cluster.post("/api/v1/namespaces/bank/pods", json=pod)
        assert created.status_code == 201, created.text

"""Runs the rendered containers' commands as processes, on the files that their pods would mount."""

import contextlib
import json
import os
import re
import shutil
import ssl
import subprocess

import grpc
import httpx2
import pytest

from sluicegate.client import Client, ClientCredentials
from sluicegate.core.shipped import shipped
from tests.support.machine import free_port, wait_until
from tests.support.site import COMMAND


class Pods:
    """Only two things differ from a cluster: paths get a prefix, and addresses are on loopback."""

    def __init__(self, objects, secrets, folder):
        self.objects, self.secrets, self.folder = objects, secrets, folder
        self.ports = {port: free_port() for port in ("8750", "8751", "8752", "8753")}

    def local(self, text, root):
        text = re.sub(r'(?<![^"=])(?=/etc/sluicegate/|/tmp/state)', str(root), text)
        address = r"(?:0\.0\.0\.0|sluicegate-runner\.default\.svc):(\d+)"
        return re.sub(address, lambda found: f"127.0.0.1:{self.ports[found[1]]}", text)

    def mount(self, name):
        """The container's command and environment."""
        pod = self.objects["Deployment", f"sluicegate-{name}"]["spec"]["template"]["spec"]
        [container], root = pod["containers"], self.folder / name
        volumes = {volume["name"]: volume for volume in pod["volumes"]}
        for mount in container["volumeMounts"]:
            volume, place = volumes[mount["name"]], root / mount["mountPath"][1:]
            place.mkdir(parents=True)
            if "secret" in volume:
                source = self.secrets / volume["secret"]["secretName"]
                shutil.copytree(source, place, dirs_exist_ok=True)
            elif "configMap" in volume:
                files = self.objects["ConfigMap", volume["configMap"]["name"]]["data"]
                for file, text in files.items():
                    (place / file).write_text(self.local(text, root))
        env = dict(os.environ)
        for variable in container.get("env", []):
            if source := variable.get("valueFrom", {}).get("secretKeyRef"):
                env[variable["name"]] = (self.secrets / source["name"] / source["key"]).read_text()
            else:
                env[variable["name"]] = self.local(variable["value"], root)
        return [*COMMAND, *(self.local(word, root) for word in container["args"])], env


@pytest.fixture
def secrets(program, tmp_path):
    folder, tls = tmp_path / "secrets", tmp_path / "secrets/sluicegate-tls"
    openssl = program("openssl")
    subprocess.run([shipped("deploy/make-secrets.sh"), folder], check=True)
    tls.mkdir()
    flags = "req -x509 -newkey rsa:2048 -nodes -subj /CN=gate -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [openssl, *flags.split(), "-keyout=tls.key", "-out=tls.crt"], cwd=tls, check=True
    )
    return folder


def test_by_default_a_runner_refuses_to_start_outside_gvisor(helm, secrets, tmp_path):
    command, env = Pods(helm.render(), secrets, tmp_path).mount("runner")
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    assert (done.returncode, "gVisor" in done.stderr) == (2, True)


def test_the_rendered_configuration_serves_a_script(helm, secrets, postgres, upstream, tmp_path):
    upstream.tool("get_orders", [{"id": n, "note": "x"} for n in range(5)])
    policy = {"resource": "erp", "allowed_actions": ["*"], "field_mask": ["id"], "row_limit": 2}
    erp = {"url": upstream.url, "retries": 2, "result_bytes": 100_000_000}
    values = {
        "policy": {"files": {"access.json": json.dumps(policy)}},
        "config": {"sandbox": {"isolation": "process", "pool_size": 1}, "services": {"erp": erp}},
    }
    (secrets / "sluicegate-database").mkdir()
    (secrets / "sluicegate-database/url").write_text(postgres.create())
    pods = Pods(helm.render(values), secrets, tmp_path)
    url, certificate = f"https://127.0.0.1:{pods.ports['8750']}", secrets / "sluicegate-tls/tls.crt"
    trust = ssl.create_default_context(cafile=certificate)

    def ready():
        assert [process.poll() for process in processes] == [None, None]
        with contextlib.suppress(httpx2.TransportError):
            return httpx2.get(f"{url}/readyz", verify=trust).is_success

    with contextlib.ExitStack() as stack:
        processes = []
        for name in ("runner", "gateway"):
            command, env = pods.mount(name)
            processes.append(stack.enter_context(subprocess.Popen(command, env=env)))
            stack.callback(processes[-1].terminate)
        wait_until(ready)
        add = [*COMMAND, "client", "add", "agent", "--scope=execute", "--scope=tools:*", "--json"]
        account = json.loads(subprocess.check_output(add, env=env))
        token = ClientCredentials(url, account["client_id"], account["client_secret"], tls=trust)
        tls = grpc.ssl_channel_credentials(certificate.read_bytes())
        with Client(f"127.0.0.1:{pods.ports['8751']}", token, tls=tls) as gateway:
            assert gateway.execute("return await erp.getOrders({})").unwrap() == [
                {"id": 0},
                {"id": 1},
            ]
    assert [process.returncode for process in processes] == [0, 0]
    made = {path.name for path in (tmp_path / "gateway/etc/sluicegate/keys").iterdir()}
    assert made == {path.name for path in (secrets / "sluicegate-keys").iterdir()}

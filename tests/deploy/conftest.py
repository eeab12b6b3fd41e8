import json
import os
import shutil
import subprocess

import pytest
import yaml

from sluicegate.core.shipped import shipped
from tests.support.machine import require

CHART = shipped("deploy/chart")


@pytest.fixture(scope="session")
def program():
    def find(name):
        path = os.pathsep.join([str(shipped(".tools/kubernetes/bin")), os.environ["PATH"]])
        require(found := shutil.which(name, path=path), f"{name} is not installed")
        return found

    return find


class Helm:
    """Knows no cluster but the one that a test writes to `kubeconfig`."""

    def __init__(self, program, folder):
        self.program = program
        self.folder = folder
        self.kubeconfig = folder / "kubeconfig"

    def __call__(self, *arguments, values=None):
        return subprocess.run(
            [self.program, *arguments, CHART, "--values=-"],
            input=json.dumps(values or {}),
            env={"HOME": str(self.folder), "KUBECONFIG": str(self.kubeconfig)},
            capture_output=True,
            text=True,
        )

    def render(self, values=None):
        """The objects, by kind and name."""
        done = self("template", "sluicegate", "--kube-version=1.30.0", values=values)
        assert done.returncode == 0, done.stderr
        objects = filter(None, yaml.safe_load_all(done.stdout))
        return {(each["kind"], each["metadata"]["name"]): each for each in objects}


@pytest.fixture
def helm(program, tmp_path):
    return Helm(program("helm"), tmp_path)

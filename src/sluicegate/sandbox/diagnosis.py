"""What this machine gives sandboxes, found by running a script in each kind."""

import os
import shutil
from dataclasses import dataclass

from sluicegate.core.errors import ConfigError, GatewayError
from sluicegate.sandbox import cgroups
from sluicegate.sandbox.job import Answer, Ask, Job
from sluicegate.sandbox.settings import SandboxSettings
from sluicegate.sandbox.supply import sandbox_supply

_SCRIPT = "export default async () => console.log(`Deno ${Deno.version.deno}`)"


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    ok: bool
    detail: str
    advice: str = ""
    required: bool = False  # by the configuration; the rest would only make it stronger


async def diagnose(settings: SandboxSettings) -> list[Finding]:
    if settings.runners:
        ok, detail = await _trial(settings)
        advice = "" if ok else "Check [sandbox.runners], and that a runner is up at that address."
        return [Finding("runners", ok, detail, advice, required=True)]
    wanted = settings.isolation
    weaker = "gvisor-pod" if wanted == "gvisor-pod" else "process"
    trials = {
        name: await _trial(settings.model_copy(update={"isolation": name}))
        for name in ("gvisor", weaker)
    }
    ok, detail = trials["gvisor"]
    chosen = wanted if wanted != "auto" else "gvisor" if ok else weaker
    works = trials[chosen][0]
    return [
        Finding("gvisor", ok, detail, "" if ok else _gvisor_advice()),
        Finding(weaker, *trials[weaker]),
        _quotas(),
        Finding(
            "isolation",
            works,
            f"sandbox.isolation is {wanted!r}: "
            + (f"scripts get {chosen} isolation" if works else "no script can run"),
            required=True,
        ),
    ]


async def _refuse(_: Ask) -> Answer:
    raise RuntimeError("the trial script makes no calls")


async def _trial(settings: SandboxSettings) -> tuple[bool, str]:
    sandboxes = sandbox_supply(settings, warm=False)
    try:
        await sandboxes.start()
        ending = await sandboxes.run(Job("doctor", "doctor", "", _SCRIPT), _refuse)
    except (ConfigError, GatewayError) as error:
        return False, str(error.__cause__ or error)
    finally:
        await sandboxes.close()
    if ending.error:
        return False, ending.error.message
    return True, f"{ending.output.strip()} ran a script under {ending.isolation} isolation"


def _gvisor_advice() -> str:
    if not shutil.which("runsc"):
        return "Install gVisor. On Debian and Ubuntu: apt-get install runsc."
    if os.geteuid():
        return "Without root, gVisor needs ptrace and unprivileged user namespaces."
    return (
        "gVisor needs ptrace and new namespaces, which most containers forbid. On Kubernetes, "
        "run `sluicegate runner` under a gVisor RuntimeClass."
    )


def _quotas() -> Finding:
    if parent := cgroups.find_parent():
        version = "v2" if parent.unified else "v1"
        return Finding("quotas", True, f"cgroups {version} limit memory, CPU and processes")
    return Finding(
        "quotas",
        False,
        "no cgroup to write to: memory is watched from outside, and CPU has only the deadline",
        "Run as root, or as a systemd service with Delegate=yes and DelegateSubgroup=gateway.",
    )

"""Two gateways and two runners, as processes, on one PostgreSQL database."""

import asyncio
import contextlib
import itertools
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx2
import pytest

from sluicegate.client import Client, Error
from tests.support.machine import wait_until
from tests.support.runners import Fleet
from tests.support.site import Site
from tests.support.upstream import Upstream

BUDGET = 10
POLICIES = [
    {"resource": "ledger", "allowed_actions": ["*"]},
    {"resource": "ledger", "guarded_actions": ["pay"], "require_approval": True},
    {"resource": "ledger", "guarded_actions": ["export"], "rows_per_day": BUDGET},
    {"resource": "ledger", "guarded_actions": ["statement"], "labels": ["private"]},
    {"resource": "ledger", "guarded_actions": ["publish"], "deny_after": ["private"]},
    {"resource": "mail", "allowed_actions": ["post"], "reveal": ["to"]},
]
POST = """
await ledger.post({ n: args });
await fs.appendFile("/workspace/posted.txt", `${args}\\n`);
"""


@pytest.fixture(scope="module")
def cluster(postgres, tmp_path_factory):
    folder = tmp_path_factory.mktemp("replicas")
    with contextlib.ExitStack() as stack, ThreadPoolExecutor() as threads:
        ledger = stack.enter_context(Upstream())
        for name in ("post", "pay", "publish"):
            ledger.tool(name, {"done": True})
        ledger.tool("export", [{"id": 1}])
        ledger.tool("statement", {"email": "li.wei@example.com"})
        fleet = Fleet(folder / "fleet")
        runners = list(threads.map(stack.enter_context, [fleet.runner(pool_size=2) for _ in "ab"]))
        database, sites = postgres.create(), [Site(folder / name) for name in "ab"]
        for site in sites:
            site.configure(
                database_url=database,
                keys_dir=str(folder / "keys"),
                server={"public_url": "http://gate.test"},
                sandbox={"runners": fleet.settings(*runners)},
                policy={"approval_wait_seconds": 0, "label_seconds": 3600},
            )
            site.service("ledger", ledger)
            site.service("mail", ledger)
            site.policy(*POLICIES)
        # Together, so that both migrate the empty database.
        gateways = list(threads.map(stack.enter_context, [site.serve() for site in sites]))

        def clients(name):
            token = gateways[1].token(name)
            return [stack.enter_context(Client(each.grpc, token, timeout=120)) for each in gateways]

        yield SimpleNamespace(
            ledger=ledger, runners=runners, gateways=gateways, site=sites[1], clients=clients
        )


def at_once(clients, times, name, arguments=None):
    with ThreadPoolExecutor(times) as threads:
        turns = itertools.islice(itertools.cycle(clients), times)
        return list(threads.map(lambda client: client.call_tool(name, arguments), turns))


def test_a_budget_holds_across_replicas(cluster):
    reports = at_once(cluster.clients("exporter"), 3 * BUDGET, "ledger.export")
    assert Counter(r.error and r.error.code for r in reports) == {
        None: BUDGET,
        "POLICY_DENIED": 2 * BUDGET,
    }


def test_an_approval_is_spent_once_across_replicas(cluster):
    clients, payment = cluster.clients("payer"), {"amount": 20_000}
    asked = clients[0].call_tool("ledger.pay", payment).error
    assert asked.code == "APPROVAL_REQUIRED"
    other = cluster.gateways[1]
    approver = {"Authorization": f"Bearer {other.token('approver', ['approve'])}"}
    url = f"{other.url}/approvals/{asked.details['approval_id']}/approve"
    httpx2.post(url, headers=approver, timeout=60).raise_for_status()

    assert sum(report.ok for report in at_once(clients, 12, "ledger.pay", payment)) == 1
    assert cluster.ledger.calls.count(("pay", payment)) == 1


def test_placeholders_labels_workspaces_and_revocation_are_shared(cluster):
    first, second = cluster.clients("analyst")
    first.execute("await fs.writeFile('/workspace/note.txt', 'kept')").unwrap()
    assert (
        second.execute("return await fs.readFile('/workspace/note.txt', 'utf8')").unwrap() == "kept"
    )

    assert second.call_tool("ledger.publish").ok
    placeholder = first.call_tool("ledger.statement").unwrap()["email"]
    assert "li.wei" not in placeholder
    assert second.call_tool("ledger.publish").error.code == "POLICY_DENIED"
    second.call_tool("mail.post", {"to": placeholder}).unwrap()
    assert cluster.ledger.calls[-1] == ("post", {"to": "li.wei@example.com"})

    def refused(client):
        try:
            client.list_services()
        except Error as error:
            return error.code == "UNAUTHENTICATED"

    cluster.site.json("client", "revoke", "analyst")
    wait_until(lambda: refused(first) and refused(second))


def test_nothing_acknowledged_is_lost_when_a_gateway_and_a_runner_are_killed(cluster):
    """Last, since it leaves half a cluster."""
    clients, numbers, stop = cluster.clients("clerk"), itertools.count(), threading.Event()
    acknowledged, errors, held, flowing = {}, [], [], threading.Event()

    async def post(arguments):
        if not flowing.is_set():
            held.append(arguments)
            await asyncio.to_thread(flowing.wait)
        return {"done": True}

    def work(client):
        while not stop.is_set():
            number = next(numbers)
            try:
                report = client.execute(POST, number)
            except Error:
                return  # its gateway is gone
            if report.ok:
                acknowledged[number] = report.execution_id
            else:
                errors.append(report.error)

    def progress():
        target = len(acknowledged) + 12
        wait_until(lambda: len(acknowledged) >= target)

    flowing.set()
    cluster.ledger.tool("post", post)
    with ThreadPoolExecutor(6) as threads:
        workers = [threads.submit(work, client) for client in clients * 3]
        try:
            for victim in (cluster.runners[0], cluster.gateways[0]):
                progress()
                # Kill it while every script is in the middle of its write.
                held.clear()
                flowing.clear()
                wait_until(lambda: len(held) == len(workers))
                victim.process.kill()
                victim.process.wait()
                flowing.set()
            progress()
        finally:
            stop.set()
            flowing.set()
    for worker in workers:
        worker.result()

    assert {(e.code, e.executed) for e in errors} <= {("SANDBOX_UNAVAILABLE", "unknown")}
    posted = Counter(given["n"] for _, given in cluster.ledger.calls if "n" in given)
    assert set(posted.values()) == {1}, "an execution was run again"
    assert acknowledged.keys() <= posted.keys()
    lines = clients[1].execute("return await fs.readFile('/workspace/posted.txt', 'utf8')").unwrap()
    assert acknowledged.keys() <= set(map(int, lines.split()))

    calls = cluster.site.sql(
        "SELECT execution_id, outcome FROM audit_calls WHERE service = 'ledger' AND tool = 'post'"
    )
    assert len(calls) >= len(posted), "a call reached the upstream with no record"
    assert sum(call["outcome"] == "unknown" for call in calls) >= 3  # the dead gateway's
    assert set(acknowledged.values()) <= {c["execution_id"] for c in calls if c["outcome"] == "ok"}
    ended = cluster.site.sql(
        "SELECT id FROM audit_executions WHERE duration_ms IS NOT NULL AND isolation = 'process'"
    )
    assert set(acknowledged.values()) <= {row["id"] for row in ended}
    verified = cluster.site.cli("audit", "verify")
    assert verified.returncode == 0, verified.stdout + verified.stderr

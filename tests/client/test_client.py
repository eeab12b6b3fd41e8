import asyncio
import time
from decimal import Decimal

import pytest

from sluicegate.client import AsyncClient, Client, ClientCredentials, Error
from tests.support.machine import free_port
from tests.support.site import Site
from tests.support.upstream import Upstream

EXACT = {"id": 9007199254740993, "amount": Decimal("12345678901234567.89")}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site"))
    with Upstream() as erp:
        erp.tool("get_orders", [EXACT] * 3, description="Recent orders")
        erp.tool("get_contract", [{"text": "clause " * 700_000}])
        erp.tool("delete_order")
        site.service("erp", erp)
        site.policy({"resource": "erp", "allowed_actions": ["get*"], "row_limit": 2})
        account = site.json("client", "add", "agent", "--scope=execute", "--scope=tools:*")
        with site.serve() as served:
            served.account = account["client_id"], account["client_secret"]
            yield served


@pytest.fixture(params=["sync", "async"])
async def connect(request, served):
    """Makes either client behind one way of calling: `await gateway("method", ...)`."""
    clients = []

    def connect(token=None, address=served.grpc, **options):
        token = token or ClientCredentials(served.url, *served.account)
        client = (Client if request.param == "sync" else AsyncClient)(address, token, **options)
        clients.append(client)

        async def call(method, *arguments):
            value = getattr(client, method)(*arguments)
            return await value if asyncio.iscoroutine(value) else value

        return call

    yield connect
    for client in clients:
        if closing := client.close():
            await closing


async def test_a_script_gets_arguments_and_gives_a_report(connect):
    code = "console.log('hi'); return (await erp.getOrders({})).length + args.more"
    report = await connect()("execute", code, {"more": 40})
    assert (report.ok, report.output.strip(), report.unwrap()) == (True, "hi", 42)
    assert [notice.kind for notice in report.notices] == ["rows_truncated"]


async def test_results_are_exact_and_may_exceed_the_default_limit_of_grpc(connect):
    gateway = connect()
    assert (await gateway("call_tool", "erp.get_orders")).result == [EXACT] * 2
    assert len((await gateway("call_tool", "erp.get_contract")).result[0]["text"]) > 2**22


async def test_a_refusal_is_in_the_report_and_unwrap_raises_it(connect):
    report = await connect()("call_tool", "erp.delete_order", {"id": 1})
    with pytest.raises(Error, match="POLICY_DENIED") as caught:
        report.unwrap()
    assert (report.ok, caught.value.status, caught.value.executed) == (False, 403, "no")


async def test_discovery(connect):
    gateway = connect()
    assert await gateway("list_services") == ["erp"]
    assert sorted(await gateway("list_tools", "erp")) == ["get_contract", "get_orders"]
    assert (await gateway("search_tools", "recent orders"))[0].name == "erp.get_orders"
    tool = await gateway("describe_tool", "erp.get_orders")
    assert (tool.parameters["type"], "getOrders" in tool.signature) == ("object", True)
    with pytest.raises(Error, match="NOT_FOUND"):
        await gateway("describe_tool", "erp.delete_order")


async def test_failures_of_the_request_itself_are_raised(connect, served):
    nowhere = f"127.0.0.1:{free_port()}"
    for gateway, code, executed in [
        (connect("not-a-token"), "UNAUTHENTICATED", "no"),
        (connect(ClientCredentials(served.url, "agent", "wrong")), "UNAUTHENTICATED", "no"),
        (connect(ClientCredentials(f"http://{nowhere}", "a", "b")), "NETWORK_ERROR", "no"),
        (connect(address=nowhere), "NETWORK_ERROR", "unknown"),
        (connect(timeout=0.2), "TIMEOUT", "unknown"),
    ]:
        with pytest.raises(Error) as caught:
            await gateway("execute", "while (true) {}")
        assert (caught.value.code, caught.value.executed) == (code, executed)


def test_a_token_is_kept_until_it_nears_expiry(served, monkeypatch):
    credentials = ClientCredentials(served.url, *served.account, scopes=["execute"])
    first = credentials()
    assert credentials() == first
    later = time.time() + 10**6
    monkeypatch.setattr(time, "time", lambda: later)
    assert credentials() != first


def test_a_secret_does_not_leave_the_machine_in_clear():
    with pytest.raises(ValueError, match="in clear"):
        ClientCredentials("http://gate.example.com", "agent", "secret")
    with pytest.raises(ValueError, match="not a URL"):
        Client("http://127.0.0.1:8750", "token")

"""The MCP and gRPC front doors."""

import asyncio
import contextlib
import json
from decimal import Decimal

import grpc
import httpx2
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError

from sluicegate.core import exact
from sluicegate.v1 import gateway_pb2 as pb
from sluicegate.v1.gateway_pb2_grpc import GatewayStub
from tests.support.doors import bearer, open_doors
from tests.support.machine import eventually
from tests.support.site import Site
from tests.support.upstream import Upstream

AMOUNT = "12345678901234567.89"
CALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
LEAD_SCHEMA = {"type": "object", "properties": {"id": {"type": "integer"}}, "required": ["id"]}


@pytest.fixture(scope="module")
def crm():
    async def hang(_):
        await asyncio.sleep(600)

    with Upstream() as upstream:
        upstream.tool("get_lead", schema=LEAD_SCHEMA, description="Read one sales lead.")
        upstream.tool("list_leads", [{"id": n} for n in range(5)])
        upstream.tool("hang", hang)
        upstream.tool("wipe")
        yield upstream


@pytest.fixture(scope="module")
async def doors(tmp_path_factory, crm):
    site = Site(tmp_path_factory.mktemp("doors") / "site")
    site.service("crm", crm, description="Sales", expose=["get_lead", "list_leads", "wipe"])
    site.policy({"resource": "crm", "allowed_actions": ["*_lead*", "hang"], "row_limit": 2})
    async with open_doors(site) as opened:
        yield opened


@pytest.fixture
async def token(doors):
    return await doors.token()


@contextlib.asynccontextmanager
async def sdk(doors, token, mode="auto"):
    async with (
        httpx2.AsyncClient(headers=bearer(token), timeout=120) as http,
        Client(streamable_http_client(f"{doors.url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


async def text(client, tool, **arguments):
    return "\n".join(block.text for block in (await client.call_tool(tool, arguments)).content)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_an_agent_finds_a_tool_and_uses_it(doors, token, mode):
    async with sdk(doors, token, mode) as client:
        names = [tool.name for tool in (await client.list_tools()).tools]
        assert names[:4] == ["search_tools", "describe_tools", "execute", "call_tool"]
        assert "crm (tools: 3) Sales" in await text(client, "search_tools")
        assert (await text(client, "search_tools", query="read lead")).startswith("crm.get_lead")
        assert "wipe" not in await text(client, "describe_tools", names=["crm"])
        assert "getLead(" in await text(client, "describe_tools", names=["crm.get_lead", "nope"])

        code = "console.log('hi'); return await crm.getLead({ id: args.id })"
        ran = await client.call_tool("execute", {"code": code, "args": {"id": 7}})
        assert json.loads(ran.content[0].text) == ran.structured_content
        assert ran.structured_content | {"execution_id": ""} == {
            "execution_id": "",
            "ok": True,
            "output": "hi\n",
            "result": {"id": 7},
            "error": None,
            "notices": [],
        }
        denied = await client.call_tool("call_tool", {"name": "crm.wipe"})
        assert denied.is_error
        assert denied.structured_content["error"]["code"] == "POLICY_DENIED"


async def test_a_working_script_becomes_a_skill(doors, token):
    about = {"name": "double-it", "description": "Doubles a number."}
    async with sdk(doors, token) as client:
        await text(client, "execute", code="return args.n * 2", args={"n": 1}, save_as=about)
        assert "skill double-it" in await text(client, "search_tools", query="doubles")
        assert "Doubles a number" in await text(client, "describe_tools", names=["double-it"])
        assert '"result":42' in await text(client, "execute", skill="double-it", args={"n": 21})


async def test_exposed_tools_look_like_the_upstreams_own_but_pass_the_chain(doors, token, crm):
    async with sdk(doors, token) as client:
        listed = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert listed["get_lead"].input_schema == LEAD_SCHEMA
        assert "wipe" not in listed
        assert (await client.call_tool("get_lead", {"id": 3})).structured_content == {"id": 3}
        rows, notice = (await text(client, "list_leads")).splitlines()
        assert (json.loads(rows), "2 of 5 rows" in notice) == ([{"id": 0}, {"id": 1}], True)
        assert (await text(client, "wipe")).startswith("POLICY_DENIED")
        with pytest.raises(MCPError, match="Unknown tool"):
            await client.call_tool("hang", {})
    assert "wipe" not in dict(crm.calls)


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("execute", {}, "`code` or `skill`"),
        ("execute", {"script": "1"}, "unknown field `script`"),
        ("execute", {"code": 1}, "`$.code`"),
        ("call_tool", {}, "`name`"),
        ("describe_tools", {"names": "crm"}, "`$.names`"),
    ],
)
async def test_bad_arguments_are_named_to_the_model(doors, token, tool, arguments, cause):
    result = (await doors.mcp(token, tool, **arguments)).json()["result"]
    assert result["isError"]
    assert cause in result["content"][0]["text"]


async def post(doors, token, body):
    accept = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
    return await doors.http.post("/mcp", content=body, headers=bearer(token) | accept)


async def test_decimals_pass_the_http_door_exactly(doors, token):
    arguments = {"code": "return args", "args": {"amount": Decimal(AMOUNT)}}
    body = exact.dumps(CALL | {"params": {"name": "execute", "arguments": arguments}})
    reply = exact.loads((await post(doors, token, body)).content)
    assert reply["result"]["structuredContent"]["result"] == {"amount": Decimal(AMOUNT)}


async def test_a_batch_or_loose_json_is_no_way_round(doors, token, crm):
    call = CALL | {"params": {"name": "get_lead", "arguments": {"id": 99, "x": float("nan")}}}
    for body in (json.dumps([call]), json.dumps(call), "[" * 100_000, b"\xff"):
        assert "error" in (await post(doors, token, body)).json()
    assert 99 not in [arguments.get("id") for _, arguments in crm.calls]


async def test_an_oversized_message_is_refused(doors, token):
    assert (await post(doors, token, b" " * (16 * 2**20 + 1))).status_code == 413


async def test_clients_that_use_one_request_id_get_their_own_replies(doors, token):
    replies = await asyncio.gather(*(doors.mcp(token, "get_lead", id=n) for n in range(20)))
    assert [reply.json()["result"]["structuredContent"]["id"] for reply in replies] == [*range(20)]


@pytest.fixture
async def channel(doors):
    async with grpc.aio.insecure_channel(doors.gateway.config.server.grpc) as opened:
        yield opened


def signed(token):
    return {"metadata": [("authorization", f"Bearer {token}")]}


@pytest.mark.parametrize("door", ["http", "grpc"])
async def test_a_client_that_goes_away_cancels_its_execution(doors, channel, crm, door):
    token, code = await doors.token(name=f"leaves-{door}"), "await crm.hang({})"
    crm.calls.clear()
    request = asyncio.ensure_future(
        doors.execute(token, code=code)
        if door == "http"
        else GatewayStub(channel).Execute(pb.ExecuteRequest(code=code), **signed(token))
    )
    await eventually(lambda: crm.calls)
    request.cancel()
    query = "SELECT error FROM audit_executions WHERE principal = :who AND error IS NOT NULL"
    rows = await eventually(lambda: doors.site.sql(query, who=f"leaves-{door}"))
    assert rows == [{"error": "CANCELLED"}]


async def test_grpc_executes_calls_and_discovers(channel, token):
    stub, auth = GatewayStub(channel), signed(token)
    request = pb.ExecuteRequest(code="return args", args_json=AMOUNT.encode())
    assert (await stub.Execute(request, **auth)).result_json == AMOUNT.encode()
    report = await stub.CallTool(pb.CallToolRequest(name="crm.list_leads"), **auth)
    assert (report.ok, report.notices[0].kind) == (True, "rows_truncated")
    error = (await stub.CallTool(pb.CallToolRequest(name="crm.wipe"), **auth)).error
    assert (error.code, error.status, error.executed) == ("POLICY_DENIED", 403, "no")

    assert (await stub.ListServices(pb.ListServicesRequest(), **auth)).names == ["crm"]
    assert "wipe" not in (await stub.ListTools(pb.ListToolsRequest(service="crm"), **auth)).names
    tool = await stub.DescribeTool(pb.DescribeToolRequest(service="crm", tool="get_lead"), **auth)
    assert json.loads(tool.parameters_json) == LEAD_SCHEMA
    found = await stub.SearchTools(pb.SearchToolsRequest(query="read lead"), **auth)
    assert found.matches[0].name == "crm.get_lead"

    for status, rpc in {
        "NOT_FOUND": stub.DescribeTool(pb.DescribeToolRequest(service="crm", tool="wipe"), **auth),
        "INVALID_ARGUMENT": stub.CallTool(pb.CallToolRequest(arguments_json=b"{"), **auth),
    }.items():
        assert (await rpc.code()).name == status


async def test_grpc_has_health_and_reflection(channel, token):
    health = health_pb2_grpc.HealthStub(channel)
    serving = health_pb2.HealthCheckResponse.SERVING
    assert (await health.Check(health_pb2.HealthCheckRequest())).status == serving
    assert (await health.Watch(health_pb2.HealthCheckRequest()).read()).status == serving
    replies = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo(
        [reflection_pb2.ServerReflectionRequest(list_services="")], **signed(token)
    )
    (reply,) = [reply async for reply in replies]
    assert "sluicegate.v1.Gateway" in [each.name for each in reply.list_services_response.service]

"""An execution's token covers the tools that its script names, within its caller's rights."""

import pytest

from sluicegate.core.errors import Code

# Reaches the global object in a way that the scan does not follow.
HIDDEN = "const g = glo\\u0062alThis;"


async def scopes_of(bench, code):
    assert (await bench.run(f"return;\n{code}")).ok
    return [scope[6:] for scope in bench.events("execution.finished")[-1]["details"]["scopes"]]


@pytest.mark.parametrize(
    ("code", "scopes"),
    [
        ("// erp.pay()\n'erp.pay'", []),
        ("erp.getOrders(); crm?.['query']()", ["crm.query", "erp.get_orders"]),
        ("const { pay, echo: e } = erp", ["erp.echo", "erp.pay"]),
        ("mcpClient.call('erp.getOrders'); mcpClient.notices", ["erp.get_orders"]),
        ("import { pay } from './mcp_services/erp'", ["erp.pay"]),
        ("import * as e from './mcp_services/erp'; e.pay()", ["erp.pay"]),
        ("erp['ada@example.com']()", []),
        ("globalThis.erp.pay()", ["erp.pay"]),
        ("const mail = await erp.echo(); console.log(mail)", ["erp.echo"]),
        ("erp[name](); mail.send()", ["erp.*", "mail.send"]),
        ("use(erp)", ["erp.*"]),
        ("const { pay, ...rest } = erp", ["erp.*", "erp.pay"]),
        ("mcpClient.call(`erp.${name}`); mcpClient.call('crm.' + a + b)", ["crm.*", "erp.*"]),
        ("mcpClient.call('erp' + name)", ["*"]),
        ("const { call } = mcpClient", ["*"]),
        ("globalThis[name]", ["*"]),
    ],
)
async def test_the_token_covers_what_the_script_names(bench, code, scopes):
    assert await scopes_of(bench, code) == scopes


async def test_a_computed_name_gets_no_more_than_the_callers_tool_scopes(bench):
    narrow = bench.stranger(scopes=["execute", "approve", "tools:erp.get_*", "tools:mail.*"])
    assert await scopes_of(narrow, "erp[name](); erp.pay()") == ["erp.get_orders"]
    assert await scopes_of(narrow, "mcpClient.call(name)") == ["erp.get_*", "mail.*"]


async def test_a_tool_that_the_script_hides_from_the_scan_is_refused(bench):
    error = await bench.error(f"await erp.echo();\n{HIDDEN}\nawait g.erp.pay();")
    assert error.code is Code.POLICY_DENIED
    assert "tools:erp.pay" in error.message
    assert bench.upstream.calls == [("echo", {})]


async def test_a_named_tool_that_policy_refuses_gets_the_policys_reason(bench):
    error = await bench.error("await erp.wipeAll()")
    assert error.code is Code.POLICY_DENIED
    assert "scope" not in error.message


async def test_without_the_scan_scopes_and_policy_still_hold(tight):
    narrow = tight.stranger(scopes=["execute", "tools:erp.echo", "tools:erp.wipe_all"])
    assert await narrow.result("await eval('erp.echo({ n: 1 })')") == {"n": 1}
    for tool in ("pay", "wipeAll"):
        assert (await narrow.error(f"await eval('erp.{tool}()')")).code is Code.POLICY_DENIED
    assert tight.upstream.calls == [("echo", {"n": 1})]


async def test_running_a_script_needs_the_execute_scope(bench):
    error = await bench.stranger(scopes=["tools:*"]).error("await erp.pay()")
    assert error.code is Code.POLICY_DENIED
    assert bench.upstream.calls == []

"""What is on record after each way that a call or a script can end, on a real gateway."""

import asyncio
import hashlib

import mcp_types as types
import pytest

from sluicegate.audit import queries, replay
from sluicegate.audit.queries import Filter
from sluicegate.audit.writer import Writer
from sluicegate.core.errors import Code, GatewayError
from sluicegate.masking.masker import Masker
from tests.support.audit import ask, sql, verified
from tests.support.machine import eventually
from tests.support.site import Site, principal
from tests.support.upstream import Upstream

SSN, CARD, EMAIL = "219-09-9999", "4111111111111111", "ann.lee@example.com"
ALICE = principal(roles=["teller"])
LEADS = [{"id": n, "email": EMAIL, "pay": 1, SSN: "a key"} for n in range(30)]


@pytest.fixture(scope="module")
async def bank(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("record") / "site")

    def broken(arguments):
        text = f"No customer {SSN} with PIN {arguments.get('password')}"
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=text)], is_error=True
        )

    async def slow(_):
        await asyncio.sleep(60)

    with Upstream() as upstream:
        for name, answer in (
            ("leads", LEADS),
            ("prose", "A story."),
            ("pay", "Paid."),
            ("wipe", ""),
        ):
            upstream.tool(name, answer)
        upstream.tool("broken", broken)
        upstream.tool("slow", slow)
        upstream.tool("account", "Open.")
        upstream.tool("send", "Sent.")
        upstream.tool("strict", schema={"type": "object", "required": ["id"]})
        tools = {
            "leads": {"resource": "crm.leads"},
            "prose": {"resource": "crm.leads"},
            "account": {"resource": "crm.accounts.{ssn}", "action": "{verb}"},
        }
        site.service("crm", upstream, tools=tools)
        site.policy(
            {
                "resource": "crm",
                "allowed_actions": ["pay", "broken", "slow", "strict", "send"],
                "reveal": ["to"],
            },
            {"resource": "crm.accounts.*", "allowed_actions": ["get"]},
            {
                "resource": "crm.leads",
                "allowed_actions": ["*"],
                "field_mask": ["id", "email"],
                "row_limit": 10,
            },
        )
        async with site.gateway() as gateway:
            yield gateway, upstream


def detail(gateway, report):
    return ask(gateway.state, queries.detail, gateway.state.keys, report.execution_id)


async def recorded(bank, tool, **arguments):
    report = await bank[0].call_tool(ALICE, f"crm.{tool}", arguments)
    [row] = detail(bank[0], report).calls
    return row


def in_clear(gateway):
    return repr(sql(gateway.state, "SELECT * FROM audit_events"))


async def test_a_call_is_recorded_in_full(bank):
    gateway = bank[0]
    report = await gateway.call_tool(ALICE, "crm.leads", {"q": f"SSN {SSN}"})
    found = detail(gateway, report)
    assert found.execution.items() >= {
        "principal": "alice", "authenticated_by": "test", "action": "call_tool",
        "resources": ["crm.leads"], "calls": 1, "outcome": "ok", "error": None,
    }.items()  # fmt: skip
    [row] = found.calls
    assert row.items() >= {
        "service": "crm", "tool": "leads", "resource": "crm.leads", "action": "leads",
        "outcome": "ok", "executed": "yes", "decision": "allow", "rows_received": 30,
        "rows_released": 10, "policy_revision": gateway.policy.revision,
    }.items()  # fmt: skip
    assert "pay" in row["fields_removed"]
    assert len(row["policies"]) == len(row["pii"]) == 1
    assert row["arguments"]["q"].startswith("SSN ")
    assert SSN not in repr(found) + in_clear(gateway)


@pytest.mark.parametrize(
    ("tool", "outcome", "executed", "error"),
    [
        ("wipe", "denied", "no", "POLICY_DENIED"),
        ("strict", "failed", "no", "VALIDATION_FAILED"),
        ("broken", "failed", "yes", "TOOL_ERROR"),
        ("prose", "withheld", "yes", "UNFILTERABLE_RESULT"),
    ],
)
async def test_the_outcome_says_where_a_call_stopped(bank, tool, outcome, executed, error):
    row = await recorded(bank, tool)
    assert (row["outcome"], row["executed"], row["error"]) == (outcome, executed, error)
    assert not row["rows_released"]


async def test_a_call_is_unknown_in_flight_and_may_have_run_once_cancelled(bank):
    gateway, upstream = bank
    caller = asyncio.create_task(gateway.call_tool(ALICE, "crm.slow", {}))
    await eventually(lambda: ("slow", {}) in upstream.calls)

    def ends():
        return sql(gateway.state, "SELECT outcome, executed FROM audit_calls WHERE tool = 'slow'")

    assert ends() == [("unknown", "unknown")]
    for _ in range(3):
        caller.cancel()
        await asyncio.sleep(0)
    await eventually(lambda: ends() == [("failed", "unknown")])


async def test_a_callers_text_reaches_no_clear_column_unmasked(bank):
    gateway = bank[0]
    unknown = await recorded(bank, EMAIL)
    assert (unknown["resource"], unknown["outcome"]) == (None, "failed")
    # Nine digits are an SSN only by their field's name, which a resource or a sentence lacks.
    allowed = await recorded(bank, "account", ssn="219099999", verb="GET")
    denied = await recorded(bank, "account", ssn=219099999, verb=CARD)
    assert (allowed["outcome"], allowed["action"], denied["outcome"]) == ("ok", "get", "denied")
    assert allowed["resource"].startswith("crm.accounts.")
    echoed = await recorded(bank, "broken", password="tulip-tiger")
    assert "No customer" in echoed["error_message"]
    stored = in_clear(gateway)
    for raw in (EMAIL, "ann.lee", "219099999", CARD, SSN, "tulip-tiger"):
        assert raw not in stored


async def test_a_reveal_is_recorded_by_its_placeholder_and_found_by_its_subject(bank):
    gateway, upstream = bank
    placeholder = (await gateway.call_tool(ALICE, "crm.leads", {})).result[0]["email"]
    row = await recorded(bank, "send", to=placeholder)
    assert upstream.calls[-1] == ("send", {"to": EMAIL})
    assert row["arguments"] == {"to": placeholder}
    assert [(r["argument"], r["placeholder"]) for r in row["revealed"]] == [("to", placeholder)]
    assert sum(row["reveals"].values()) == 1
    where = Filter(subjects=gateway.masker.subjects_of(EMAIL.upper()))
    tools = [call["tool"] for call in ask(gateway.state, queries.page, "calls", where).rows]
    assert tools[:2] == ["send", "leads"]


async def test_a_raw_value_in_arguments_is_found_by_its_subject(bank):
    row = await recorded(bank, "pay", card="5555 5555 5555 4444")
    where = Filter(subjects=bank[0].masker.subjects_of("5555555555554444"))
    assert [c["id"] for c in ask(bank[0].state, queries.page, "calls", where).rows] == [row["id"]]


async def test_replay_gets_the_exact_question_and_the_decision(bank):
    gateway = bank[0]
    row = await recorded(bank, "leads", q=SSN, big=2**70)
    *_, last = replay.recorded_calls(gateway.state)
    assert (last.call_id, last.tool, last.principal) == (row["id"], "crm.leads", "alice")
    assert last.decision.input["arguments"] == {"q": SSN, "big": 2**70}
    assert (last.decision.allow, last.decision.row_limit) == (True, 10)
    assert sorted(last.decision.field_mask) == ["email", "id"]


def fail_writes(monkeypatch, kind, *, after_commit=False):
    """Fail one batch that holds an event of this kind."""
    write = Writer.write

    def failing(writer, rows):
        if not any(kind in row for row in rows):
            return write(writer, rows)
        monkeypatch.undo()
        if after_commit:
            write(writer, rows)
        raise GatewayError(Code.AUDIT_UNAVAILABLE, "The disk is full.")

    monkeypatch.setattr(Writer, "write", failing)


async def settled(gateway, report, outcome):
    def ended():
        found = detail(gateway, report)
        return found and found.execution["outcome"] == outcome and found

    return await eventually(ended)


@pytest.mark.parametrize("after_commit", [False, True])
async def test_no_record_means_no_call(bank, monkeypatch, after_commit):
    gateway, upstream = bank
    seen = len(upstream.calls)
    fail_writes(monkeypatch, "call.started", after_commit=after_commit)
    report = await gateway.call_tool(ALICE, "crm.pay", {})
    assert (report.error.code, report.error.executed) == ("AUDIT_UNAVAILABLE", "no")
    assert len(upstream.calls) == seen
    [row] = (await settled(gateway, report, "failed")).calls
    assert (row["executed"], row["error"]) == ("no", "AUDIT_UNAVAILABLE")


@pytest.mark.parametrize("after_commit", [False, True])
async def test_an_unrecorded_result_is_withheld_and_says_that_the_call_ran(
    bank, monkeypatch, after_commit
):
    gateway = bank[0]
    fail_writes(monkeypatch, "call.finished", after_commit=after_commit)
    report = await gateway.call_tool(ALICE, "crm.pay", {})
    error = report.error
    assert (report.result, error.code) == (None, "AUDIT_UNAVAILABLE")
    assert (error.executed, error.retryable, "has run" in error.message) == ("yes", False, True)
    [row] = (await settled(gateway, report, "withheld")).calls
    assert (row["executed"], row["rows_released"]) == ("yes", 0)


async def test_an_unrecorded_tool_error_is_withheld_too(bank, monkeypatch):
    fail_writes(monkeypatch, "call.finished")
    error = (await bank[0].call_tool(ALICE, "crm.broken", {})).error
    assert (error.code, error.executed) == ("AUDIT_UNAVAILABLE", "yes")
    assert "customer" not in error.message


async def test_text_that_cannot_be_masked_is_left_out_of_the_record(bank, monkeypatch):
    async def failing(*_, **__):
        raise GatewayError(Code.UNFILTERABLE_RESULT, "The data could not be masked.")

    monkeypatch.setattr(Masker, "mask", failing)
    row = await recorded(bank, f"no_such_{CARD}", note=CARD)
    assert row["outcome"] == "failed"
    assert CARD not in repr(row)


async def test_a_script_is_recorded_masked_with_its_hash_and_its_calls(bank):
    gateway = bank[0]
    code = f"// {SSN}\nawait crm.leads({{}});\nawait crm.wipe({{}}).catch(() => 0);\nreturn 'é'"
    found = detail(gateway, await gateway.execute(ALICE, code, {"card": CARD}))
    assert found.execution.items() >= {
        "action": "execute_script", "isolation": "process", "resources": ["crm.leads"],
        "script_sha256": hashlib.sha256(code.encode()).hexdigest(), "calls": 2,
        "calls_denied": 1, "outcome": "ok", "output_size": 4, "error": None,
    }.items()  # fmt: skip
    assert found.script.endswith(code.partition("\n")[2])
    assert SSN not in found.script
    assert CARD not in repr(found.args)


@pytest.mark.parametrize(
    ("code", "outcome", "error"),
    [
        (f"throw new Error('{SSN}')", "failed", "SCRIPT_ERROR"),
        ("const = 1", "failed", "SYNTAX_ERROR"),
        ("eval('1')", "denied", "SCRIPT_REJECTED"),
    ],
)
async def test_a_script_that_fails_or_is_rejected_is_recorded(bank, code, outcome, error):
    gateway = bank[0]
    row = detail(gateway, await gateway.execute(ALICE, code)).execution
    assert (row["outcome"], row["error"]) == (outcome, error)
    assert SSN not in in_clear(gateway)


async def test_an_unrecorded_scripts_output_is_withheld(bank, monkeypatch):
    gateway = bank[0]
    fail_writes(monkeypatch, "execution.finished")
    report = await gateway.execute(ALICE, "return await crm.pay({})")
    assert (report.result, report.error.code) == (None, "AUDIT_UNAVAILABLE")
    assert report.error.executed == "yes"
    assert (await settled(gateway, report, "withheld")).execution["output_size"] == 0
    await eventually(lambda: not verified(gateway.state).unsealed)

"""Masking, reveals and the guess budget, through the chain with real OPA and an MCP server."""

import json
import re

import mcp_types as types
import pytest

from sluicegate.core.errors import Code
from sluicegate.masking.finder import Finder
from tests.support.site import Site, principal
from tests.support.upstream import Upstream

ALICE = principal()
ANN = {"id": 1, "email": "ann@example.com", "account_number": 55779911}
OUTSIDER = {"email": "eve@outside.example"}


def failure(text):
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=True)


@pytest.fixture(scope="module")
async def bank(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("masking") / "site")
    grants = {
        "get": {},
        "outsider": {},
        "padded": {},
        "update": {},
        "fail": {"pii": {"*": "allow"}},
        "open": {"pii": {"EMAIL": "allow"}},
        "closed": {"pii": {"*": "redact", "BANK_ACCOUNT": "partial"}},
        "blocked": {"pii": {"BANK_ACCOUNT": "block"}},
        "keyed": {"field_mask": ["id"]},
        "send": {"reveal": ["to", "letter.body"], "pass_placeholders": ["memo"]},
        "pay": {"reveal": ["to"], "pii": {"*": "allow"}},
        "bounce": {"reveal": ["to"]},
    }
    with Upstream() as upstream:
        for name in ("get", "open", "closed", "blocked"):
            upstream.tool(name, ANN)
        upstream.tool("outsider", OUTSIDER)
        upstream.tool("padded", {"account_number": "0066880022"})
        upstream.tool("update")
        upstream.tool("send")
        upstream.tool("keyed", {"id": 1, "ann@example.com": 2})
        upstream.tool("fail", failure("No SSN 219-09-9999 here."))
        integer = {"type": "object", "properties": {"to": {"type": "integer"}}}
        upstream.tool("pay", lambda arguments: f"Paid {arguments['to']}.", schema=integer)
        upstream.tool("bounce", lambda arguments: failure(f"Unknown: {arguments['to']}"))
        site.service("crm", upstream, tools={name: {"resource": name} for name in grants})
        site.configure(masking={"guesses_per_hour": 5})
        site.policy(*({"resource": n, "allowed_actions": ["*"], **g} for n, g in grants.items()))
        site.rego('deny contains "No outsiders." if input.arguments.to == "eve@outside.example"')
        async with site.gateway() as gateway:
            yield gateway, upstream, site


@pytest.fixture
def call(bank):
    gateway, upstream, _ = bank
    upstream.calls.clear()
    return lambda tool, who=ALICE, **arguments: gateway.call_tool(who, f"crm.{tool}", arguments)


def sent(bank, tool):
    return [arguments for name, arguments in bank[1].calls if name == tool]


def recorded(bank, report, column):
    query = f"SELECT {column} FROM audit_calls WHERE execution_id = :id"
    return bank[2].sql(query, id=report.execution_id)[0][column]


async def test_a_script_mails_an_address_that_it_never_sees(bank, call):
    script = """
        const { email } = await crm.get({});
        const echo = await crm.send({ to: [email.toLowerCase()], letter: { body: `Hi ${email}` } });
        return [email, echo.to[0]];
    """
    report = await bank[0].execute(ALICE, script)
    assert sent(bank, "send") == [{"to": [ANN["email"]], "letter": {"body": "Hi ann@example.com"}}]
    assert report.result[0] == report.result[1]
    assert report.result[0].startswith("[EMAIL_v1_")
    rows = bank[2].sql("SELECT * FROM audit_calls WHERE tool = 'send'")
    assert json.loads(rows[-1]["reveals"]) == {"EMAIL": 2}
    assert ANN["email"] not in str(bank[2].sql("SELECT * FROM audit_events"))


@pytest.mark.parametrize("source", ["get", "closed"])
@pytest.mark.parametrize("field", ["email", "account_number"])
async def test_a_masked_record_cannot_be_written_back(bank, call, source, field):
    record = (await call(source)).result
    report = await call("update", record={"id": 1, field: record[field]})
    assert (report.error.code, report.error.executed) == (Code.POLICY_DENIED, "no")
    assert f"record.{field}" in report.error.message
    assert sent(bank, "update") == []


@pytest.mark.parametrize(
    "disguise",
    [str.upper, lambda p: p[1:-1], lambda p: {p: 1}, lambda p: json.dumps([p]), lambda p: f"x{p}x"],
)
async def test_a_placeholder_is_known_after_a_script_has_handled_it(bank, call, disguise):
    email = (await call("get")).result["email"]
    assert (await call("update", note=disguise(email))).error.code is Code.POLICY_DENIED
    assert sent(bank, "update") == []


async def test_only_the_named_arguments_are_revealed_or_passed(bank, call):
    email = (await call("get")).result["email"]
    assert not (await call("send", to=email, letter={"subject": email})).ok
    assert not (await call("send", to="[EMAIL_REDACTED]")).ok
    assert (await call("send", to=email, memo=email)).ok
    assert sent(bank, "send") == [{"to": ANN["email"], "memo": email}]


async def test_another_principals_placeholder_is_not_revealed(bank, call):
    email = (await call("get")).result["email"]
    report = await call("send", who=principal("bob"), to=email)
    assert "Read the value again" in report.error.message
    assert sent(bank, "send") == []


async def test_rules_judge_the_real_value(bank, call):
    report = await call("send", to=(await call("outsider")).result["email"])
    assert "No outsiders." in report.error.message
    assert sent(bank, "send") == []


async def test_a_revealed_value_does_not_come_back_in_an_answer_or_an_error(bank, call):
    account = (await call("get")).result["account_number"]
    assert (await call("pay", to=account)).result == f"Paid {account}."
    assert sent(bank, "pay") == [{"to": 55779911}]
    assert (await call("bounce", to=account)).error.message.endswith(f"Unknown: {account}")


@pytest.mark.parametrize("padding", [0, 190])  # the second puts the message's cut in the value
async def test_a_refusal_does_not_quote_a_revealed_key(bank, call, padding):
    account = (await call("get")).result["account_number"]
    report = await call("send", to={"x" * padding + account: "[EMAIL_REDACTED]"})
    assert "take the place of real data" in report.error.message
    assert "5577991" not in report.error.message + recorded(bank, report, "error_message")


@pytest.mark.parametrize("text", ["0{0}", "{0}0", "{0}{0}"])
async def test_digits_beside_a_placeholder_do_not_hide_its_echo(bank, call, text):
    account = (await call("get")).result["account_number"]
    report = await call("bounce", to=text.format(account))
    assert "55779911" not in report.error.message
    assert (report.error.code, sent(bank, "bounce")) == (Code.POLICY_DENIED, [])


@pytest.mark.parametrize("text", ["[{0}e1]", "[{0}.5E-3]", '["\\u{0}"]'])
async def test_json_around_a_placeholder_does_not_hide_its_echo(bank, call, text):
    account = (await call("get")).result["account_number"]
    report = await call("send", to=text.format(account))
    assert "55779911" not in str(report.to_json())
    assert (report.error.code, sent(bank, "send")) == (Code.POLICY_DENIED, [])


async def test_a_revealed_value_keeps_its_leading_zeros(bank, call):
    report = await call("pay", to=(await call("padded")).result["account_number"])
    assert "66880022" not in str(report.to_json())
    assert (report.error.code, sent(bank, "pay")) == (Code.VALIDATION_FAILED, [])


async def test_guesses_are_counted_audited_and_limited_for_each_principal(bank, call):
    mallory, guesses = principal("mallory"), [f"219-09-{n:04}" for n in range(1, 5)]
    first = await call("update", who=mallory, tries=guesses)
    assert json.loads(recorded(bank, first, "pii_sent")) == {"SSN": 4}
    second = await call("update", who=mallory, tries=guesses)
    assert (second.error.code, second.error.retryable) == (Code.RATE_LIMITED, False)
    assert len(sent(bank, "update")) == 1
    assert (await call("update", who=principal("carol"), tries=guesses)).ok


async def test_reveals_are_not_guesses(call):
    dave = principal("dave")
    email = (await call("get", who=dave)).result["email"]
    for _ in range(7):
        assert (await call("send", who=dave, to=email)).ok


async def test_an_error_does_not_confirm_a_guess(call):
    email = (await call("get")).result["email"]
    message = (await call("ann@example.com")).error.message
    assert re.search(r"\[EMAIL_v1_", message)
    assert email not in message


async def test_errors_and_notices_are_masked_whatever_the_policy_allows(call):
    assert "[SSN_v1_" in (await call("fail")).error.message
    assert "ann@" not in str((await call("keyed")).to_json())


async def test_a_block_withholds_the_result_and_says_that_the_call_ran(bank, call):
    report = await call("blocked")
    assert (report.error.code, report.error.executed) == (Code.POLICY_DENIED, "yes")
    assert recorded(bank, report, "outcome") == "withheld"


async def test_output_keeps_what_a_policy_allowed_and_nothing_else(bank):
    script = 'console.log((await crm.open({})).email, ["219", "09", "9999"].join("-"))'
    assert re.match(r"ann@example.com \[SSN_v1_", (await bank[0].execute(ALICE, script)).output)


async def test_the_log_has_counts(bank, call):
    counts = recorded(bank, await call("get"), "pii")
    assert json.loads(counts) == {"EMAIL": 1, "BANK_ACCOUNT": 1}


@pytest.mark.parametrize("tool", ["get", "fail"])
async def test_a_broken_masker_passes_nothing(call, monkeypatch, tool):
    def broken(*_, **__):
        raise RuntimeError

    monkeypatch.setattr(Finder, "find", broken)
    report = await call(tool)
    assert (report.result, report.error.executed) == (None, "yes")
    assert not re.search("9999|ann@", str(report.to_json()))

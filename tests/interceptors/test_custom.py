"""Operators' own steps: what they can do, and what they cannot get past."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from sluicegate.core.errors import Code, ConfigError
from sluicegate.core.shipped import shipped
from sluicegate.interceptors.custom import Custom
from sluicegate.interceptors.settings import InterceptorSettings
from tests.support.site import Site, principal
from tests.support.upstream import Upstream

OUTER = """
import asyncio, sys

async def request(call):
    match call.arguments.get("do"):
        case "refuse": raise PermissionError("not for 219-09-9999.")
        case "crash": raise KeyError("secret-detail")
        case "exit": sys.exit()
        case "hang": await asyncio.sleep(60)
        case "junk": return ["no", "object"]
        case "overspend": return {"amount": 1_000_000}
    call.arguments["trail"] = f"outer:{call.principal}:{call.options['tag']}"

def response(call, value):
    if call.arguments.get("do") == "crash later":
        raise ValueError
    return {**value, "trail": value["trail"] + " outer", "note": "219-09-9999", "hidden": 0.1}
"""
INNER = """
def request(call):
    return {**call.arguments, "trail": call.arguments.get("trail", "") + " inner"}

def response(call, value):
    value["trail"] += " | inner"
"""


@pytest.fixture(scope="module")
async def bank(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("custom") / "site")
    site.write("outer.py", OUTER)
    site.write("inner.py", INNER)
    with Upstream() as upstream:
        upstream.tool("echo")
        upstream.tool("other")
        site.service("crm", upstream)
        outer = {"path": "outer.py", "options": {"tag": "x"}, "timeout_seconds": 2}
        entries = [outer, {"path": "inner.py"}]
        site.configure(interceptors=[{**entry, "tools": ["CRM.e*"]} for entry in entries])
        site.policy({"resource": "crm", "allowed_actions": ["*"], "field_mask": ["trail", "note"]})
        site.rego('deny contains "Too much." if input.arguments.amount > 100')
        async with site.gateway() as gateway:
            yield gateway, upstream, site


async def call(bank, tool="echo", **arguments):
    bank[1].calls.clear()
    return await bank[0].call_tool(principal(), f"crm.{tool}", arguments)


async def test_steps_nest_and_the_masks_apply_to_what_they_return(bank):
    result = (await call(bank)).result
    assert result.pop("note").startswith("[SSN_v1_")
    assert result == {"trail": "outer:alice:x inner | inner outer"}


async def test_other_tools_are_left_alone(bank):
    assert (await call(bank, "other", do="crash", trail="")).result == {"trail": ""}


@pytest.mark.parametrize(
    ("do", "message"),
    [
        ("refuse", "outer.py refused: not for [SSN_v1_"),
        ("crash", "outer.py failed (KeyError)."),
        ("exit", "failed (SystemExit)"),
        ("hang", "failed (TimeoutError)"),
        ("junk", "failed (TypeError)"),
        ("overspend", "Too much."),
    ],
)
async def test_a_refused_call_is_not_sent_and_is_on_record(bank, caplog, do, message):
    report = await call(bank, do=do)
    assert (report.error.code, report.error.executed) == (Code.POLICY_DENIED, "no")
    assert message in report.error.message
    assert "secret-detail" not in report.error.message
    assert bank[1].calls == []
    query = "SELECT outcome FROM audit_calls WHERE execution_id = :id"
    assert bank[2].sql(query, id=report.execution_id) == [{"outcome": "denied"}]


async def test_a_failed_response_step_withholds_the_result(bank):
    report = await call(bank, do="crash later")
    assert (report.result, report.error.executed) == (None, "yes")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "No such file"),
        ("def request(call:", "SyntaxError"),
        ("def on_request(call): ...", "define `request"),
        ("def response(value): ...", r"write `def response\(call, value\)`"),
    ],
)
def test_a_broken_file_stops_the_start(tmp_path, source, message):
    path = tmp_path / "step.py"
    if source:
        path.write_text(source)
    with pytest.raises(ConfigError, match=message):
        Custom([InterceptorSettings(path=path)])


def test_a_pattern_that_no_tool_could_match_is_an_error():
    with pytest.raises(ValueError, match=r"Write 'crm\.\*'"):
        InterceptorSettings(path="step.py", tools=["crm"])


def test_the_example_runs(site, tmp_path):
    shutil.copytree(shipped("examples"), tmp_path / "examples")
    folder = tmp_path / "examples/interceptor"
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    done = site.cli(
        "run", folder / "orders.ts", "-c", folder / "sluicegate.toml", env={"PATH": path}
    )
    assert "orders, all settled\nhouse_rules.py refused: ask for at most 7 days." in done.stdout

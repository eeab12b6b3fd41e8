import asyncio
import json
import os
import signal
from decimal import Decimal

import psutil
import pytest

from sluicegate.core.errors import GatewayError
from tests.support.machine import eventually
from tests.upstream.harness import connect, unruly


def heard(folder, method):
    messages = map(json.loads, (folder / "heard.jsonl").read_text().splitlines())
    return [message for message in messages if message.get("method") == method]


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_log_lines_on_stdout_are_skipped(tmp_path):
    async with connect(unruly(tmp_path, stderr_file=tmp_path / "stderr")) as road:
        assert await road.call("noisy") == [7]
    assert (tmp_path / "stderr").read_text() == "on stderr\n"
    assert (tmp_path / "stderr").stat().st_mode & 0o077 == 0


async def test_numbers_go_upstream_exactly(tmp_path):
    arguments = {"id": 9007199254740993, "amount": Decimal("12345678901234567.890")}
    async with connect(unruly(tmp_path)) as road:
        echoed = await road.call("echo", arguments)
    assert '{"id":9007199254740993,"amount":12345678901234567.890}' in echoed["line"]


async def test_a_child_that_exits_mid_call_is_restarted_and_the_write_not_replayed(tmp_path):
    async with connect(unruly(tmp_path)) as road:
        first = await road.call("pid")
        error = await road.failure("die")
        assert (error.code, error.executed, error.retryable) == ("NETWORK_ERROR", "unknown", False)
        assert await road.call("pid") != first
    assert [m["params"]["name"] for m in heard(tmp_path, "tools/call")] == ["pid", "die", "pid"]


async def test_a_child_that_died_between_calls_costs_no_call(tmp_path):
    async with connect(unruly(tmp_path)) as road:
        os.kill(first := await road.call("pid"), signal.SIGKILL)
        await eventually(lambda: not psutil.pid_exists(first))
        await asyncio.sleep(0.05)  # for the event loop to hear of it
        assert await road.call("pid") != first


async def test_a_death_is_noticed_though_a_grandchild_holds_the_pipe(tmp_path):
    async with connect(unruly(tmp_path)) as road:
        grandchild = await road.call("launch")
        assert "exited" in (await road.failure("die")).message
        await eventually(lambda: gone(grandchild))


async def test_no_orphan_outlives_shutdown(tmp_path):
    async with connect(unruly(tmp_path)) as road:
        pids = [await road.call("pid"), await road.call("launch")]
    await eventually(lambda: all(map(gone, pids)))


async def test_a_tool_that_never_answers_times_out_and_is_cancelled_upstream(tmp_path):
    async with connect(unruly(tmp_path, timeout_seconds=1)) as road:
        error = await road.failure("hang")
        assert (error.code, error.status, error.executed) == ("NETWORK_ERROR", 504, "unknown")
        [notice] = await eventually(lambda: heard(tmp_path, "notifications/cancelled"))
        assert notice["params"]["requestId"] == heard(tmp_path, "tools/call")[0]["id"]
        await road.call("pid")
    assert len(heard(tmp_path, "initialize")) == 1


async def test_a_server_that_is_stuck_for_good_is_replaced(tmp_path):
    async with connect(unruly(tmp_path, timeout_seconds=1, startup_seconds=3)) as road:
        first = await road.call("pid")
        await road.failure("block")
        await eventually(lambda: gone(first))
        assert await road.call("pid") != first


async def test_replies_out_of_order_reach_their_own_callers(tmp_path):
    async with connect(unruly(tmp_path)) as road:
        asked = [{"n": n, "until": 50} for n in range(50)]
        assert await asyncio.gather(*(road.call("hang", each) for each in asked)) == asked


async def test_a_child_inherits_no_secret(tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "canary")
    async with connect(unruly(tmp_path, env={"REGION": "eu-central"})) as road:
        environment = await road.call("environment")
    assert "DATABASE_URL" not in environment
    assert (environment["REGION"], environment["PATH"]) == ("eu-central", os.environ["PATH"])


async def test_misconfigured_services_leave_the_others_serving(tmp_path, mock):
    broken = {
        "absent": {"command": "no-such-program --stdio"},
        "crashes": {"command": "false"},
        "lost": unruly(tmp_path / "nowhere"),
        "silent": {"command": "sleep", "args": ["600"], "startup_seconds": 0.2},
    }
    async with connect(unruly(tmp_path), crm={"url": mock.url}, **broken) as road:
        assert await road.call("pid")
        assert await road.call("read", service="crm") == {"done": True}
        for name in broken:
            with pytest.raises(GatewayError) as caught:
                await road.names(name)
            assert (caught.value.status, caught.value.executed) == (503, "no")
        status = road.upstreams.status()
    assert (status["erp"].state, status["crm"].tools) == ("ready", 2)
    assert "`args`" in status["absent"].problem
    assert "`stderr_file`" in status["crashes"].problem
    assert "`cwd`" in status["lost"].problem
    assert "`startup_seconds`" in status["silent"].problem


async def test_a_server_that_dies_of_the_newest_handshake_gets_the_old_one(tmp_path):
    async with connect(unruly(tmp_path, "--fragile")) as road:
        assert await road.call("pid")


@pytest.mark.parametrize("id_last", [False, True])
async def test_an_oversized_result_fails_its_own_call_only(tmp_path, id_last):
    async with connect(unruly(tmp_path, result_bytes=100_000)) as road:
        first = await road.call("pid")
        error = await road.failure("big", {"size": 3_000_000, "id_last": id_last})
        assert (error.code, error.executed) == ("LIMIT_EXCEEDED", "yes")
        assert await road.call("pid") == first


async def test_an_unreadable_answer_fails_at_once_and_says_that_the_call_ran(tmp_path):
    async with connect(unruly(tmp_path)) as road:
        assert (await road.failure("deep")).executed == "yes"


async def test_the_list_is_one_object_until_the_server_changes_it(tmp_path):
    async with connect(unruly(tmp_path, tools={"pid": {"action": "get"}})) as road:
        before = await road.upstreams.tools("erp")
        assert before[1].binding.action == "get"
        await road.failure("die")
        await road.call("pid")
        assert await road.upstreams.tools("erp") is before
        await road.call("grow")
        assert "grown" in await road.names()


async def test_a_server_may_ping_but_not_ask_for_a_model(tmp_path):
    async with connect(unruly(tmp_path)) as road:
        pong, refusal = await road.call("ask")
    assert (pong["result"], refusal["error"]["code"]) == ({}, -32601)


async def test_error_429_is_retried(tmp_path):
    async with connect(unruly(tmp_path)) as road:
        assert (await road.result("busy")).attempts == 3


async def test_each_principal_can_have_its_own_child_up_to_a_bound(tmp_path):
    async with connect(unruly(tmp_path, per_principal=True, max_connections=2)) as road:
        alice, bob = [await road.call("pid", user=user) for user in ("alice", "bob")]
        assert alice != bob
        assert await road.call("pid", user="alice") == alice
        await road.call("pid", user="carol")
        await eventually(lambda: gone(bob))
        assert await road.call("pid", user="alice") == alice

        busy = [asyncio.create_task(road.call("hang", user=user)) for user in ("alice", "carol")]
        await eventually(lambda: len(heard(tmp_path, "tools/call")) == 7)
        error = await road.failure("pid", user="dave")
        assert (error.code, error.executed, error.retryable) == ("RATE_LIMITED", "no", True)
    for outcome in await asyncio.gather(*busy, return_exceptions=True):
        assert outcome.executed == "unknown"

"""Budgets and labels, on both databases."""

import asyncio
from dataclasses import replace

import pytest

from sluicegate.core.errors import Code, GatewayError
from sluicegate.core.model import Budget, Decision, Execution, Result
from sluicegate.interceptors.decide import Decide
from sluicegate.interceptors.guard import Guard
from sluicegate.policy import tables
from sluicegate.policy.labels import Labels
from sluicegate.policy.settings import PolicySettings
from tests.support.policies import call
from tests.support.site import principal


def guard_on(state, **settings):
    return Guard(None, Labels(PolicySettings(**settings), state), state)


def budgeted(**limits):
    return Decision(True, budgets=tuple(Budget("p", kind, n) for kind, n in limits.items()))


async def codes(works):
    outcomes = await asyncio.gather(*works, return_exceptions=True)
    return [outcome and outcome.code for outcome in outcomes]


def page(rows):
    return Result([], rows_released=rows)


async def test_calls_a_minute_hold_under_concurrency_for_each_principal(state):
    decision = budgeted(calls_per_minute=7)
    found = await codes(guard_on(state).admit(call(), decision) for _ in range(30))
    assert (found.count(None), found.count(Code.RATE_LIMITED)) == (7, 23)
    await guard_on(state).admit(call(who=principal("bob")), decision)


@pytest.mark.parametrize("kind", ["rows_per_execution", "rows_per_day"])
async def test_concurrent_pages_cannot_pass_a_row_budget(state, kind):
    guard, paging = guard_on(state), call()
    decision = budgeted(**{"rows_per_execution": 10**6, "rows_per_day": 10**6, kind: 350})
    found = await codes(guard.release(paging, decision, page(100)) for _ in range(20))
    assert (found.count(None), found.count(Code.POLICY_DENIED)) == (3, 17)
    assert paging.execution.rows["p"] == 300

    await guard.admit(paging, decision)
    await guard.release(paging, decision, page(50))
    with pytest.raises(GatewayError, match=f"Policy p sets `{kind}` to 350, and it is used up"):
        await guard.admit(paging, decision)
    [in_the_next_execution] = await codes([guard.admit(call(), decision)])
    assert in_the_next_execution == (None if kind == "rows_per_execution" else Code.POLICY_DENIED)


@pytest.mark.parametrize(("seconds", "kept"), [(0, set()), (600, {"secret"})])
async def test_labels_stay_with_the_principal_only_as_configured(state, seconds, kept):
    reading, labels = call(), Labels(PolicySettings(label_seconds=seconds), state)
    for _ in range(2):
        await guard_on(state, label_seconds=seconds).admit(reading, Decision(labels=("secret",)))
    assert reading.execution.labels == {"secret"}

    async def inherited(name):
        await labels.load(execution := Execution(principal(name), "script"))
        return execution.labels

    assert (await inherited("alice"), await inherited("bob")) == (kept, set())
    await state.database.write(lambda c: c.execute(tables.labels.update().values(expires_at=1)))
    assert await inherited("alice") == set()


class SlowEngine:
    """Stands for an OPA that is still thinking when another call attaches a label."""

    revision = "r"

    async def decide(self, call):
        decision = Decision(allow="secret" not in call.execution.labels)
        call.execution.labels.add("secret")
        return decision


async def test_a_label_attached_while_opa_thinks_is_not_missed():
    assert not (await Decide(SlowEngine(), Labels(PolicySettings(), None))(call())).allow


async def test_a_call_outside_the_tokens_scope_is_denied_whatever_the_policy():
    outside = call("crm.update")
    outside = replace(outside, principal=principal(scopes=["tools:crm.get*"]))
    decide = Decide(SlowEngine(), None)
    with pytest.raises(GatewayError, match=r"lacks the scope tools:crm\.update"):
        decide.enforce(outside, await decide(outside))

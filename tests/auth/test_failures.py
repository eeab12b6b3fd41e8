import time

import pytest

from sluicegate.auth.failures import Failures, RefusedError
from sluicegate.core.errors import Code, GatewayError


async def statuses(failures, reason, source, times):
    return [(await failures.answer(RefusedError(reason), source)).status for _ in range(times)]


async def test_a_flood_is_throttled_and_does_not_flood_the_log(events):
    assert await statuses(Failures(3, events), "invalid", "a", 500) == [401] * 3 + [429] * 497
    assert [event.kind for event in events] == ["auth.failed"] * 3 + ["auth.throttled"]


async def test_a_flood_hides_no_other_source_or_reason(events):
    failures = Failures(1, events)
    await statuses(failures, "invalid", "a", 5)
    assert await statuses(failures, "invalid", "b", 1) == [401]
    assert await statuses(failures, "revoked", "a", 1) == [401]
    assert events[-1].fields == {"reason": "revoked", "source": "a"}


@pytest.mark.parametrize("reason", ["missing", "expired"])
async def test_a_client_that_needs_a_token_is_always_told_so(events, reason):
    assert await statuses(Failures(1, events), reason, "a", 9) == [401] * 9
    assert len(events) == 2


async def test_many_sources_cannot_grow_the_log_without_bound(events):
    failures = Failures(2, events)
    for source in range(5000):
        await statuses(failures, "invalid", str(source), 1)
    assert len(events) < 300


async def test_throttling_ends_with_the_minute(events, monkeypatch):
    failures, now = Failures(1, events), time.monotonic
    assert await statuses(failures, "client", "a", 2) == [401, 429]
    monkeypatch.setattr(time, "monotonic", lambda: now() + 61)
    assert await statuses(failures, "client", "a", 1) == [401]


async def test_a_failure_is_still_refused_when_the_log_is_down():
    async def down(_):
        raise GatewayError(Code.AUDIT_UNAVAILABLE, "down")

    assert await statuses(Failures(1, down), "invalid", "a", 1) == [401]

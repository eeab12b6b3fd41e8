import contextlib

import pytest

from sluicegate.auth.authority import Authority
from sluicegate.auth.settings import AuthSettings
from sluicegate.store.keys import Keys
from sluicegate.store.state import State


@pytest.fixture
async def replica(events):
    """Makes authorities that share a database and a folder of keys, and no memory."""
    async with contextlib.AsyncExitStack() as stack:

        def make(state, url="https://gate.example", **settings):
            own = State(state.database, Keys(state.keys.folder))
            authority = Authority(AuthSettings(**settings), url, own, events)
            stack.push_async_callback(authority.close)
            return authority

        yield make


@pytest.fixture
def authority(replica, sqlite_state):
    return replica(sqlite_state)

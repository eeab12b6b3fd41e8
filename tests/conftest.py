import pytest
from hypothesis import HealthCheck, settings

from sluicegate.store.state import open_state
from tests.support.postgres import Postgres
from tests.support.site import Site
from tests.support.upstream import Upstream

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """Runs a test on both databases. None stands for the default SQLite file."""
    return None if request.param == "sqlite" else request.getfixturevalue("postgres").create()


@pytest.fixture
def state(tmp_path, database_url):
    with open_state(tmp_path / "state", database_url, None) as opened:
        yield opened


@pytest.fixture
def sqlite_state(tmp_path):
    with open_state(tmp_path / "state", None, None) as opened:
        yield opened


@pytest.fixture
def upstream():
    with Upstream() as server:
        yield server


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "site")


class Events(list):
    """A recorder that keeps what it is given."""

    async def __call__(self, event):
        self.append(event)


@pytest.fixture
def events():
    return Events()

"""The discovery routes, on a served gateway."""

import httpx2
import pytest

from tests.support.catalog import record
from tests.support.site import Site
from tests.support.upstream import Upstream

SCHEMA = record(["id"], id={"type": "integer", "maximum": 2**63 - 1})


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("routes"))
    with Upstream() as upstream:
        upstream.tool("get_lead", schema=SCHEMA, description="Reads a lead. By its ID.")
        upstream.tool("get/查询")
        upstream.tool("wipe_lead")
        site.service("crm", upstream)
        site.service("vault", upstream)
        site.policy({"resource": "crm", "allowed_actions": ["get*"]})
        with site.serve() as served:
            headers = {"Authorization": f"Bearer {served.token()}"}
            with httpx2.Client(base_url=f"{served.url}/mcp", headers=headers, timeout=60) as client:
                yield client


def test_three_levels(client):
    assert client.get("/services").json() == ["crm"]
    assert client.get("/services/crm/tools").json() == ["get_lead", "get/查询"]
    response = client.get("/services/crm/tools/get_lead")
    assert response.headers["cache-control"] == "no-store"
    assert response.json() == {
        "name": "crm.get_lead",
        "description": "Reads a lead. By its ID.",
        "parameters": SCHEMA,
        "signature": "crm.getLead(input: {\n"
        "  /** @maximum 9223372036854775807 */\n  id: number;\n}): Promise<any>",
    }
    assert client.get("/services/crm/tools/get%2F查询").json()["name"] == "crm.get/查询"


def test_search(client):
    assert client.get("/search", params={"query": "线索"}).json() == [
        {"name": "crm.get_lead", "kind": "tool", "summary": "Reads a lead."}
    ]


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/services/vault/tools", 404),
        ("/services/vault/tools/get_lead", 404),
        ("/services/crm/tools/wipe_lead", 404),
        ("/services/nothing/tools", 404),
        ("/search", 400),
        ("/search?query=a&limit=0", 400),
        ("/search?query=a&limit=many", 400),
    ],
)
def test_a_refusal_is_an_error_object(client, path, status):
    response = client.get(path)
    assert response.status_code == response.json()["error"]["status"] == status


@pytest.mark.parametrize(
    "path", ["/services", "/services/crm/tools", "/services/crm/tools/get_lead", "/search?query=a"]
)
def test_nothing_is_shown_without_a_token(client, path):
    assert client.get(path, headers={"Authorization": ""}).status_code == 401

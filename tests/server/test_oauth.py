"""The authorization server, as OAuth clients and libraries meet it."""

import asyncio
import warnings

import httpx2
import jwt
import pytest
from joserfc import jwt as other_jwt
from joserfc.jwk import KeySet
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.auth.extensions.client_credentials import ClientCredentialsOAuthProvider
from mcp.client.oauth import ClientCredentialsAuth
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import (
    AuthorizationCodeResult,
    OAuthClientInformationFull,
    OAuthClientMetadata,
)

from tests.support.doors import bearer, open_doors
from tests.support.openid import DESKTOP_REDIRECT, OpenIdProvider
from tests.support.site import ALLOW_ALL, Site
from tests.support.upstream import Upstream


@pytest.fixture(scope="module")
def crm():
    with Upstream() as server:
        server.tool("get")
        server.tool("put")
        yield server


@pytest.fixture(scope="module")
async def doors(tmp_path_factory, crm):
    site = Site(tmp_path_factory.mktemp("oauth"))
    site.service("crm", crm)
    site.policy(ALLOW_ALL)
    async with open_doors(site) as opened:
        yield opened


class Storage:
    def __init__(self, client=None):
        self.tokens, self.client = None, client

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client


async def run_with_sdk(url, auth):
    async with (
        httpx2.AsyncClient(auth=auth, timeout=120) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client,
    ):
        result = await client.call_tool("execute", {"code": "return await crm.get({id: 7})"})
    return result.structured_content["result"]


def discovering(url, credentials, **options):
    with warnings.catch_warnings(action="ignore"):  # the SDK prefers to be told the issuer
        return ClientCredentialsOAuthProvider(f"{url}/mcp", Storage(), **credentials, **options)


def error_of(response):
    return response.status_code, response.json().get("error")


async def test_the_sdk_needs_only_our_url_and_its_credentials(doors):
    credentials = await doors.client("execute", "tools:crm.get", name="team@bank.example")
    assert await run_with_sdk(doors.url, discovering(doors.url, credentials)) == {"id": 7}
    newer = ClientCredentialsAuth(f"{doors.url}/mcp", issuer=doors.url, scopes=[], **credentials)
    assert await run_with_sdk(doors.url, newer) == {"id": 7}


async def test_the_sdk_signs_a_person_in_at_the_companys_provider(site, crm):
    site.service("crm", crm)
    site.policy({**ALLOW_ALL, "roles": ["analysts"]})
    with OpenIdProvider(f"http://{site.settings['server']['http']}") as company:
        site.configure(auth={"providers": {"corp": company.settings}})
        returned = []

        async def open_browser(url):
            returned.append(httpx2.URL(await asyncio.to_thread(company.log_in, url, "omar")))

        async def callback():
            return AuthorizationCodeResult(**returned[0].params)

        about = {"redirect_uris": [DESKTOP_REDIRECT], "token_endpoint_auth_method": "none"}
        storage = Storage(OAuthClientInformationFull(client_id="desktop", **about))
        async with open_doors(site) as doors:
            with warnings.catch_warnings(action="ignore"):
                auth = OAuthClientProvider(
                    f"{doors.url}/mcp",
                    OAuthClientMetadata(**about),
                    storage,
                    open_browser,
                    callback,
                )
            assert await run_with_sdk(doors.url, auth) == {"id": 7}
            agent = await doors.client("execute", "tools:crm.get", roles=["analysts"])
            local = discovering(doors.url, agent, issuer=doors.url)
            assert await run_with_sdk(doors.url, local) == {"id": 7}

    [person, _] = site.sql("SELECT * FROM audit_executions ORDER BY time")
    assert (person["principal"], person["client_id"]) == ("corp:omar", "corp:desktop")
    assert person["authenticated_by"] == f"oidc:{company.issuer}"


async def test_a_second_library_verifies_our_tokens_from_the_jwks(doors):
    token = await doors.token("execute", name="checked", resource=doors.url)
    metadata = (await doors.http.get("/.well-known/oauth-authorization-server")).json()
    published = (await doors.http.get(metadata["jwks_uri"])).json()
    decoded = other_jwt.decode(token, KeySet.import_key_set(published), ["ES256"])
    wanted = {"iss": metadata["issuer"], "aud": doors.url, "sub": "checked", "scope": "execute"}
    registry = {name: {"essential": True, "value": value} for name, value in wanted.items()}
    other_jwt.JWTClaimsRegistry(**registry, exp={"essential": True}).validate(decoded.claims)
    assert all("d" not in key for key in published["keys"])


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ({"client_secret": "wrong"}, (401, "invalid_client")),
        ({"client_secret": ""}, (401, "invalid_client")),
        ({"grant_type": "password"}, (400, "unsupported_grant_type")),
        ({"grant_type": ""}, (400, "invalid_request")),
        ({"scope": "execute approve"}, (400, "invalid_scope")),
        ({"scope": "tools:*"}, (400, "invalid_scope")),
        ({"scope": 'tools:crm."'}, (400, "invalid_scope")),
        ({"scope": ["execute", "execute"]}, (400, "invalid_request")),
        ({"resource": "https://crm.example/mcp"}, (400, "invalid_target")),
        ({"expires_in": "-1"}, (400, "invalid_request")),
        ({"scope": "x" * 100_000}, (413, "invalid_request")),
    ],
    ids=lambda value: str(value)[:40],
)
async def test_a_bad_token_request_gets_the_standard_error(doors, form, expected):
    response = await doors.grant(**await doors.client("execute", "tools:crm.*") | form)
    assert error_of(response) == expected
    assert response.headers["cache-control"] == "no-store"


async def test_an_exchange_only_narrows_scope_and_lifetime(doors):
    parent = await doors.token("execute", "tools:crm.*", expires_in=600)
    narrowed = (await doors.exchange(parent, scope="execute tools:crm.get", expires_in=60)).json()
    child = narrowed["access_token"]
    assert narrowed["expires_in"] <= 61
    assert (await doors.execute(child, code="return await crm.get({})"))["ok"]
    assert not (await doors.execute(child, code="await mcpClient.call('crm.put', {})"))["ok"]

    assert error_of(await doors.exchange(child, scope="tools:crm.*")) == (400, "invalid_scope")
    assert (await doors.exchange(child, expires_in=3600)).json()["expires_in"] <= 61
    assert error_of(await doors.exchange(child[:-4])) == (400, "invalid_request")


async def test_a_client_acting_for_someone_is_named_and_bounds_the_token(doors):
    subject = await doors.token("execute", "tools:crm.*", name="owner", roles=["teller"])
    helper = await doors.client("approve", "tools:*.get", "tools:crm.get", roles=["admin"])
    token = (await doors.exchange(subject, **helper)).json()["access_token"]
    claims = jwt.decode(token, options={"verify_signature": False})
    assert (claims["sub"], claims["act"]) == ("owner", {"sub": helper["client_id"]})
    assert (claims["scope"], claims["roles"]) == ("tools:crm.get", ["teller"])

    await asyncio.to_thread(doors.site.json, "client", "revoke", helper["client_id"])
    assert [await doors.status(token), await doors.status(subject)] == [401, 200]


async def test_only_its_owner_revokes_a_token_and_introspection_follows(doors):
    owner, stranger = await doors.client("execute"), await doors.client("execute")
    token = (await doors.grant(**owner)).json()["access_token"]

    async def ask(path, who):
        return await doors.http.post(f"/oauth/{path}", data={"token": token}, auth=(*who.values(),))

    assert (await ask("revoke", stranger)).status_code == 403
    about = (await ask("introspect", stranger)).json()
    assert (about["active"], about["sub"], about["scope"]) == (True, owner["client_id"], "execute")
    assert [(await ask("revoke", owner)).status_code for _ in range(2)] == [200, 200]
    assert (await ask("introspect", owner)).json() == {"active": False}
    assert await doors.status(token) == 401
    assert doors.events("token.revoked")[-1]["token_id"] == about["jti"]
    assert about["jti"] in [event["token_id"] for event in doors.events("token.issued")]
    assert token not in str(doors.site.sql("SELECT * FROM audit_events"))


async def test_revoking_from_another_process_stops_a_script_at_its_next_call(doors, crm):
    token = await doors.token(name="runaway")

    async def revoke(_):
        await asyncio.to_thread(doors.site.json, "client", "revoke", "runaway")
        return {}

    crm.tool("get", revoke)
    crm.calls.clear()
    try:
        code = "await crm.get({}); await crm.put({}).catch(() => {}); return 'went on'"
        report = await doors.execute(token, code=code)
    finally:
        crm.tool("get")
    assert report["error"]["code"] == "UNAUTHENTICATED"
    assert [name for name, _ in crm.calls] == ["get"]


async def test_a_live_token_survives_rotation_by_another_process(doors):
    before = await doors.token()
    await asyncio.to_thread(doors.site.json, "keys", "rotate")
    after = await doors.token()
    assert jwt.get_unverified_header(before) != jwt.get_unverified_header(after)
    assert [(await doors.execute(t, code="return 1"))["ok"] for t in (before, after)] == [True] * 2


async def test_guessing_is_audited_and_throttled_but_locks_nobody_out(doors):
    client = await doors.client()
    guesses = [await doors.grant(**client | {"client_secret": "guess"}) for _ in range(70)]
    throttled = next(response for response in guesses if response.status_code == 429)
    assert int(throttled.headers["retry-after"]) > 0
    assert doors.events("auth.throttled")[-1]["source"] == "127.0.0.1"
    assert client["client_id"] in [event["principal"] for event in doors.events("auth.failed")]
    token = (await doors.grant(**client)).json()["access_token"]
    assert (await doors.http.get("/mcp/services", headers=bearer(token))).json() == ["crm"]

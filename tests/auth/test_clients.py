import base64

import pytest

from sluicegate.config import load_config
from sluicegate.core.errors import ConfigError, GatewayError
from tests.support.doors import OPERATOR


@pytest.mark.parametrize(
    ("name", "scopes", "roles", "message"),
    [
        ("corp:alice", ["execute"], [], "A client's name"),
        ("alice\n", ["execute"], [], "A client's name"),
        ("alice", [], [], "at least one scope"),
        ("alice", ["*"], [], "not a scope"),
        ("alice", ["Execute"], [], "Did you mean 'execute'"),
        ("alice", ["tools:crm"], [], r"Did you mean 'tools:crm.\*'"),
        ("alice", ["execute"], ["a,b"], "each role on its own"),
        ("alice", [f"tools:crm.{n}" for n in range(201)], [], "up to 200 scopes"),
    ],
)
async def test_a_bad_client_is_refused_with_the_fix(authority, name, scopes, roles, message):
    with pytest.raises(ConfigError, match=message):
        await authority.clients.add(name, scopes, roles, OPERATOR)
    assert await authority.clients.all() == []


async def test_a_live_client_is_never_replaced_or_shadowed(replica, state):
    clients = replica(state).clients
    secret = await clients.add("alice", ["tools:crm.查询"], [], OPERATOR)
    for name, message in (("alice", "exists"), ("Alice", "only in case")):
        with pytest.raises(ConfigError, match=message):
            await clients.add(name, ["approve"], [], OPERATOR)
    assert (await clients.verify("alice", secret)).scopes == ("tools:crm.%E6%9F%A5%E8%AF%A2",)


async def test_a_wrong_secret_is_recorded_without_what_was_sent(authority, events):
    secret = await authority.clients.add("alice", ["execute"], [], OPERATOR)
    for name, given in (("alice", secret[:-1]), (secret, "alice"), ("nul\0", ""), ("bob", "")):
        with pytest.raises(GatewayError, match="secret is wrong"):
            await authority.authenticate_client(name, given, "here")
    assert [event.principal for event in events[1:]] == ["alice", None, None, None]
    assert secret[:-1] not in str(events)


def test_clients_are_added_listed_and_revoked_from_the_command_line(site):
    flags = ["--scope", "execute", "tools:a.*", "--scope=approve,audit:read", "--role", "teller"]
    added = site.json("client", "add", "alice", *flags)
    assert added.keys() == {"client_id", "client_secret"}
    assert site.json("client", "revoke", "alice") == {"client_id": "alice", "revoked": True}
    [listed] = site.json("client", "list")
    assert set(listed["scopes"]) == {"execute", "tools:a.*", "approve", "audit:read"}
    assert listed["roles"] == ["teller"] and listed["revoked_at"]

    missing = site.cli("client", "revoke", "alise")
    assert (missing.returncode, "Did you mean 'alice'" in missing.stderr) == (1, True)
    kinds = site.sql("SELECT kind FROM audit_events WHERE kind LIKE 'client.%' ORDER BY id")
    assert kinds == [{"kind": "client.added"}, {"kind": "client.revoked"}]
    for file in (site.folder / ".sluicegate").glob("sluicegate.db*"):
        assert added["client_secret"].encode() not in file.read_bytes()


def test_rotation_keeps_stored_data_readable_and_the_log_verifiable(site):
    with load_config(site.path).state() as state:
        sealed = state.keys.encrypt(b"kept", b"context")
    assert site.json("keys", "rotate") == {"token": 2, "checkpoint": 2, "data": 2}
    with load_config(site.path).state() as state:
        assert state.keys.decrypt(sealed, b"context") == b"kept"
        assert list(state.keys.versions("pseudonym")) == [1]
    assert len(site.sql("SELECT id FROM audit_events WHERE kind = 'key.rotated'")) == 3
    assert site.cli("audit", "verify").returncode == 0


def test_a_key_from_the_environment_is_not_rotated_into_a_local_file(site):
    env = {"SLUICEGATE_KEY_DATA_1": base64.b64encode(bytes(32)).decode()}
    done = site.cli("keys", "rotate", env=env)
    assert (done.returncode, "SLUICEGATE_KEY_DATA_2" in done.stderr) == (2, True)
    assert not list(site.folder.rglob("*.2.key"))

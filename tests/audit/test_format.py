"""The stored format is released. These tests read it as audit/FORMAT.md tells an auditor to."""

import asyncio
import base64
import hashlib
import json

import pymerkle
import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from hypothesis import given
from hypothesis import strategies as st

from sluicegate.audit import checkpoint, export, merkle, sealer
from sluicegate.audit.entry import Leaf
from sluicegate.audit.tree import StoredTree
from sluicegate.core.events import Event
from sluicegate.core.shipped import shipped
from sluicegate.store.keys import Keys
from tests.support.audit import open_log, sql, verified

VECTORS = json.loads(shipped("audit/vectors.json").read_text())


def auditors_leaf(columns):
    rest = {name: value for name, value in columns.items() if name != "fields"}
    head = json.dumps(rest, ensure_ascii=False, separators=(",", ":"))
    return f'{head[:-1]},"fields":{columns["fields"]}}}'.encode()


def their_proof(tree, number):
    path = tree.prove_inclusion(number).path
    return [node for node in path if node != tree.get_leaf(number)]  # theirs holds the leaf too


def test_the_vectors_are_what_we_write_and_what_an_independent_library_finds(tmp_path, monkeypatch):
    theirs, ours = pymerkle.InmemoryTree(), merkle.Frontier()
    for event in VECTORS["events"]:
        leaf = bytes.fromhex(event["leaf_hex"])
        assert leaf == Leaf(**event["columns"]).encode() == auditors_leaf(event["columns"])
        assert merkle.leaf_hash(leaf).hex() == event["leaf_hash"]
        theirs.append_entry(leaf)
        ours.add(merkle.leaf_hash(leaf))
        assert ours.root().hex() == theirs.get_root().hex() == event["root_so_far"]
    for event in VECTORS["events"]:
        assert [*map(base64.b64decode, event["proof"])] == their_proof(theirs, event["id"])

    monkeypatch.setenv("SLUICEGATE_KEY_CHECKPOINT_1", VECTORS["test_key"])
    key = checkpoint.PublicKey.parse(VECTORS["public_key"])
    assert checkpoint.public_keys(key.origin, Keys(tmp_path)) == [key]
    signed = checkpoint.Checkpoint(key.origin, ours.size, ours.root()).sign(Keys(tmp_path))
    assert signed == VECTORS["checkpoint"]
    assert signed in shipped("audit/FORMAT.md").read_text()


def test_a_checkpoint_is_a_signed_note():
    name, key_id, key = VECTORS["public_key"].split("+", 2)
    key = base64.b64decode(key)
    body, line = VECTORS["checkpoint"].split("\n\n")
    dash, signer, signature = line.split()
    signature = base64.b64decode(signature)
    assert (dash, signer, key[0]) == ("\u2014", name, 1)
    assert (
        signature[:4].hex() == key_id == hashlib.sha256(f"{name}\n".encode() + key).hexdigest()[:8]
    )
    Ed25519PublicKey.from_public_bytes(key[1:]).verify(signature[4:], f"{body}\n".encode())


def test_a_witness_may_add_its_signature():
    note = VECTORS["checkpoint"] + f"— witness.example {base64.b64encode(b'w' * 76).decode()}\n"
    assert checkpoint.verify(note, [checkpoint.PublicKey.parse(VECTORS["public_key"])]).size == 5


@given(st.text(), st.none() | st.text())
def test_any_text_is_escaped_as_the_format_says(principal, resource):
    columns = VECTORS["events"][0]["columns"] | {"principal": principal, "resource": resource}
    assert Leaf(**columns).encode() == auditors_leaf(columns)


async def test_the_stored_tree_agrees_with_an_independent_library(state, monkeypatch):
    monkeypatch.setattr(sealer, "_MOST_AT_ONCE", 512)
    for count in (1, 254, 1, 1, 1100):  # up to, onto and over the ends of blocks
        async with open_log(state) as log:
            await asyncio.gather(*(log.append(Event("a.b", fields={"n": n})) for n in range(count)))
    theirs = pymerkle.InmemoryTree()
    with state.database.engine.connect() as connection:
        for line in export.events_as_json_lines(connection):
            theirs.append_entry(b"{" + line.rstrip(b"\n").partition(b",")[2])
        ours, size = StoredTree(connection), theirs.get_size()
        root = checkpoint.unsafe_parse(verified(state).checkpoint).root
        assert (ours.head.size, root) == (1357, theirs.get_root())
        for number in {*range(1, size, 37), 255, 256, 257, 512, 1024, 1025, 1280, 1281, size}:
            assert ours.frontier(number).root() == theirs.get_root(number)
            proof, leaf = ours.proof(number), theirs.get_leaf(number)
            assert proof == their_proof(theirs, number)
            assert merkle.root_from_proof(leaf, number - 1, size, proof) == root
    with pytest.raises(ValueError, match="not a proof"):
        merkle.root_from_proof(leaf, size, size, proof)


async def test_a_payload_decrypts_as_the_format_says(sqlite_state):
    async with open_log(sqlite_state) as log:
        await log.append(Event("a.b", payload={"n": 1}))
    [(sealed,)] = sql(sqlite_state, "SELECT payload FROM audit_payloads")
    assert sealed[:5] == b"\x01\0\0\0\x01"
    key = HKDF(hashes.SHA256(), 32, None, sealed[:29]).derive(sqlite_state.keys.current("data")[1])
    assert (
        AESGCM(key).decrypt(sealed[17:29], sealed[29:], b"sluicegate audit payload") == b'{"n":1}'
    )

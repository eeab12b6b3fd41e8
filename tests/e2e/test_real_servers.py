"""MCP servers that others wrote, behind the gateway, driven by the official SDK's client."""

import contextlib
import shutil
import sqlite3
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from tests.support.machine import require
from tests.support.site import COMMAND

TOOLS = Path(__file__).parents[2] / ".tools"


def agent(site, **options):
    arguments = [*COMMAND[1:], "serve", "--stdio", "--config", str(site.path)]
    return Client(StdioServerParameters(command=COMMAND[0], args=arguments), **options)


async def execute(client, code):
    return (await client.call_tool("execute", {"code": code})).structured_content


@pytest.fixture
def customers(site):
    server = TOOLS / "sqlite/bin/mcp-server-sqlite"
    require(server.exists(), "mcp-server-sqlite is not installed: run `make tools`")
    file = site.folder / "customers.db"
    with contextlib.closing(sqlite3.connect(file)) as database, database:
        database.execute("CREATE TABLE customers (id, name, email, ssn, salary, photo, risk)")
        database.executemany(
            "INSERT INTO customers VALUES (?, ?, ?, '219-09-9999', 95000, x'00ff', 9e999)",
            [(2**53 + n, None if n % 2 else "O'Neil", f"c{n}@example.com") for n in range(1, 301)],
        )
    site.configure(services={"db": {"command": str(server), "args": ["--db-path", str(file)]}})
    site.policy(
        {
            "resource": "db",
            "allowed_actions": ["read_query"],
            "field_mask": ["id", "name", "email"],
            "row_limit": 10,
        }
    )
    return file


async def test_the_controls_hold_on_python_repr_rows_from_sqlite(site, customers):
    async with agent(site) as client:

        def query(sql):
            return execute(client, f'return await db.readQuery({{ query: "{sql}" }})')

        report = await query("SELECT * FROM customers")
        assert len(report["result"]) == 10
        first, second = report["result"][:2]
        assert (first["id"], first["name"], second["name"]) == (2**53 + 1, None, "O'Neil")
        assert set(first) == {"id", "name", "email"}
        assert "example.com" not in str(report)
        assert "10 of 300 rows" in str(report["notices"])

        report = await query("SELECT email AS e, ssn AS name FROM customers LIMIT 1")
        assert set(report["result"][0]) == {"name"}
        assert "219-09" not in str(report)

        # This server reports a SQL error as ordinary text.
        assert (await query("SELECT x FROM nowhere"))["error"]["code"] == "UNFILTERABLE_RESULT"

        report = await execute(client, 'await db.writeQuery({ query: "DELETE FROM customers" })')
        assert report["error"]["code"] == "POLICY_DENIED"
    with contextlib.closing(sqlite3.connect(customers)) as database:
        assert database.execute("SELECT count(*) FROM customers").fetchone() == (300,)


async def test_the_controls_hold_on_the_two_lists_of_server_memory(site):
    server = TOOLS / "memory/node_modules/.bin/mcp-server-memory"
    require(server.exists() and shutil.which("node"), "server-memory needs Node and `make tools`")
    memory = {"command": str(server), "env": {"MEMORY_FILE_PATH": str(site.folder / "graph")}}
    site.configure(services={"memory": memory})
    site.policy(
        {"resource": "memory", "allowed_actions": ["create_*"]},
        {"resource": "memory", "allowed_actions": ["search_nodes"], "row_limit": 7},
        {"resource": "memory", "allowed_actions": ["read_graph"], "field_mask": ["name"]},
    )
    create = """
        const names = ["a", "b", "c", "d", "e"];
        const observations = ["SSN 219-09-9999"];
        await memory.createEntities({
          entities: names.map((name) => ({ name, entityType: "person", observations })),
        });
        await memory.createRelations({
          relations: names.map((to) => ({ from: "a", to, relationType: "knows" })),
        });
    """
    async with agent(site, mode="legacy") as client:
        assert (await execute(client, create))["ok"]

        report = await execute(client, 'return await memory.searchNodes({ query: "person" })')
        assert [len(rows) for rows in report["result"].values()] == [5, 2]
        assert "219-09" not in str(report)

        report = await execute(client, "return await memory.readGraph()")
        assert report["result"] == {"entities": [{"name": name} for name in "abcde"]}
        assert "'relations'" in report["notices"][0]["message"]
    assert "219-09-9999" in (site.folder / "graph").read_text()

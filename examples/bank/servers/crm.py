"""The bank's CRM. Like most MCP servers, it gives everything to whoever asks."""

import json
from typing import Literal

import data
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

server = MCPServer("crm", log_level="WARNING")
LEADS = {lead["id"]: lead for lead in data.leads()}


def _lead(number: int) -> data.Row:
    if number not in LEADS:
        raise ToolError("there is no lead with that ID.")
    return LEADS[number]


@server.tool(structured_output=False)
def query(object: Literal["leads"], company: str = "") -> str:  # noqa: A002
    """List records, optionally those whose company contains some text."""
    found = [lead for lead in LEADS.values() if company.lower() in lead["company"].lower()]
    return json.dumps(found)


@server.tool(structured_output=False)
def get(object: Literal["leads"], id: int) -> data.Row:  # noqa: A002
    """Read one record."""
    return _lead(id)


@server.tool(structured_output=False)
def update(object: Literal["leads"], id: int, fields: data.Row) -> data.Row:  # noqa: A002
    """Change fields of one record."""
    _lead(id).update(fields)
    return _lead(id)


if __name__ == "__main__":
    server.run()

"""The bank's document store."""

import json

import data
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

server = MCPServer("documents", log_level="WARNING")
DOCUMENTS = data.documents()


@server.tool(structured_output=False)
def list_documents() -> str:
    """List the IDs of all documents."""
    return json.dumps(list(DOCUMENTS))


@server.tool(structured_output=False)
def get_document(id: str) -> str:  # noqa: A002
    """Read a document as text."""
    if id not in DOCUMENTS:
        raise ToolError("there is no document with that ID.")
    return DOCUMENTS[id]


if __name__ == "__main__":
    server.run()

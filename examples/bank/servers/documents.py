"""The bank's document store."""

import data
from mcp.server.mcpserver import MCPServer

server = MCPServer("documents", log_level="WARNING")
DOCUMENTS = data.documents()


@server.tool(structured_output=False)
def list_documents() -> list[str]:
    """List the IDs of all documents."""
    return list(DOCUMENTS)


@server.tool(structured_output=False)
def get_document(id: str) -> str:  # noqa: A002
    """Read a document as text."""
    return DOCUMENTS[id]


if __name__ == "__main__":
    server.run()

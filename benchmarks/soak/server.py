"""The soak's upstream, on stdio. It notes each payment in the file that it is given."""

import json
import sys
from pathlib import Path

from mcp.server.mcpserver import MCPServer

server = MCPServer("bank", log_level="ERROR")


@server.tool(structured_output=False)
def orders(first: int, count: int) -> str:
    rows = range(first, first + count)
    return json.dumps([{"id": n, "email": f"c{n}@example.com", "cost": "hidden"} for n in rows])


@server.tool(structured_output=False)
def pay(id: int) -> str:  # noqa: A002
    with Path(sys.argv[1]).open("a") as ledger:
        ledger.write(f"{id}\n")
    return json.dumps({"id": id})


if __name__ == "__main__":
    server.run()

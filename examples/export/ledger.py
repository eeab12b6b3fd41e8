"""A ledger of 100,000 generated entries, served a page at a time."""

import json
from datetime import date, timedelta

from mcp.server.mcpserver import MCPServer

server = MCPServer("ledger", log_level="WARNING")
ENTRIES = 100_000
# Some memos are what a spreadsheet would run, or what breaks a careless CSV writer.
MEMOS = ["Rent", "Supplies, office", 'The "spring" order', "=SUM(A1:A9)", "Refund"]


def entry(number: int) -> dict[str, object]:
    return {
        "id": number,
        "date": (date(2026, 1, 1) + timedelta(number % 365)).isoformat(),
        "payee_email": f"payee{number % 500}@example.com",
        "memo": MEMOS[number % len(MEMOS)],
        "amount": (number * 7919 % 200_000 - 50_000) / 100,
        "risk_score": number % 97,
    }


@server.tool(structured_output=False)
def list_entries(offset: int = 0, limit: int = 1000) -> str:
    """List entries as JSON, in the order of their IDs."""
    return json.dumps([entry(n + 1) for n in range(offset, min(offset + limit, ENTRIES))])


if __name__ == "__main__":
    server.run()

"""The bank's ERP, with 10,000 orders."""

import json

import data
from mcp.server.mcpserver import MCPServer

server = MCPServer("erp", log_level="WARNING")
ORDERS = data.orders()


@server.tool(structured_output=False)
def get_recent_orders(days: int = 30) -> str:
    """List the orders of the last days: id, date, customer_email, region, status, amount."""
    return json.dumps([order for order in ORDERS if order["days_ago"] < days])


if __name__ == "__main__":
    server.run()

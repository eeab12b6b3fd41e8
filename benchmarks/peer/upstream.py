"""The MCP server that every contestant calls: the official SDK over Streamable HTTP."""

import functools
import json
import sys
from typing import Any

import mcp_types as types
import uvicorn
from mcp.server.lowlevel import Server


def order(number: int) -> dict[str, Any]:
    return {
        "id": 100_000 + number,
        "email": f"customer{number}@example.com",
        "date": f"2026-06-{number % 28 + 1:02}",
        "region": ("north", "south", "east", "west")[number % 4],
        "status": "settled",
        "currency": "USD",
        "quantity": number % 7 + 1,
        "amount": number * 37 % 5000,
    }


@functools.cache
def _orders(count: int) -> types.CallToolResult:
    return _result({"orders": [order(number) for number in range(count)]})


def _result(value: dict[str, Any]) -> types.CallToolResult:
    text = types.TextContent(type="text", text=json.dumps(value))
    return types.CallToolResult(content=[text], structured_content=value)


def _schema(name: str) -> dict[str, Any]:
    return {"type": "object", "properties": {name: {"type": "integer"}}, "required": [name]}


SCHEMAS = {"get_order": _schema("id"), "list_orders": _schema("count")}


async def _list(*_: object) -> types.ListToolsResult:
    tools = [types.Tool(name=name, input_schema=schema) for name, schema in SCHEMAS.items()]
    return types.ListToolsResult(tools=tools)


async def _call(_: object, params: types.CallToolRequestParams) -> types.CallToolResult:
    arguments = params.arguments or {}
    if params.name == "get_order":
        return _result(order(arguments["id"]))
    return _orders(arguments["count"])


if __name__ == "__main__":
    server = Server(
        "orders", on_list_tools=_list, on_call_tool=_call, get_tool_input_schema=SCHEMAS.get
    )
    app = server.streamable_http_app(json_response=True, stateless_http=True)
    uvicorn.run(app, port=int(sys.argv[1]), log_level="error", timeout_keep_alive=600)

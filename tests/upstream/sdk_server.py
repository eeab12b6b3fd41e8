"""A server on the official SDK, version 1 or 2: `sdk_server.py stdio|http|sse [PORT]`."""

import asyncio
import sys
from typing import Annotated

import uvicorn
from mcp.types import ToolListChangedNotification
from pydantic import Field

try:
    from mcp.server.mcpserver import Context, MCPServer
except ImportError:
    from mcp.server.fastmcp import Context
    from mcp.server.fastmcp import FastMCP as MCPServer

server = MCPServer("test", log_level="CRITICAL")
cancellations = []


@server.tool()
def echo(text: str) -> dict:
    return {"text": text}


@server.tool(name="查询")
def query(region: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})]) -> dict:
    return {"region": region}


@server.tool()
def contract(size: int) -> str:
    return "clause\u2028" * size


@server.tool()
async def hang() -> dict:
    cancellations.append(False)
    try:
        await asyncio.Event().wait()
    finally:
        cancellations[-1] = True


@server.tool()
def cancelled() -> dict:
    return {"all": cancellations}


@server.tool()
async def grow(context: Context) -> dict:
    server.add_tool(echo, name="grown")
    if hasattr(context, "notify_tools_changed"):
        await context.notify_tools_changed()
    notice = ToolListChangedNotification(method="notifications/tools/list_changed")
    await context.session.send_notification(notice, related_request_id=context.request_id)
    return {}


if __name__ == "__main__":
    if sys.argv[1] == "stdio":
        server.run()
    else:
        app = server.sse_app() if sys.argv[1] == "sse" else server.streamable_http_app()
        uvicorn.run(app, port=int(sys.argv[2]), log_level="critical")

"""What the two MCP transports share.

The SDK negotiates, lists and rejects whatever is malformed. A well-formed `tools/call` is answered
here instead, because the SDK would round its decimals through floats.
"""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Literal

import mcp_types as types
import msgspec
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError
from mcp.shared.inbound import InboundModernRoute, classify_inbound_request

from sluicegate.core import exact
from sluicegate.core.errors import GatewayError, internal_error
from sluicegate.core.exact import Json
from sluicegate.core.model import Principal
from sluicegate.server.mcp_tools import McpTools, UnknownToolError

log = logging.getLogger(__name__)

MAX_MESSAGE_BYTES = 16 * 2**20

_INFO = {"name": "sluicegate", "version": version("sluicegate")}
_MODERN_ENVELOPE = {"resultType": "complete", "_meta": {types.SERVER_INFO_META_KEY: _INFO}}

Context = ServerRequestContext[Any]


class _Params(msgspec.Struct):
    name: str
    arguments: dict[str, Json] | None = None
    meta: dict[str, Json] | None = msgspec.field(default=None, name="_meta")


class _Request(msgspec.Struct):
    jsonrpc: Literal["2.0"]
    id: int | str
    method: Literal["tools/call"]
    params: _Params


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: int | str
    name: str
    arguments: dict[str, Json]
    modern: bool  # revision 2026-07-28 or later
    meta: Mapping[str, Json]


def read_tool_call(message: bytes, headers: Mapping[str, str] | None = None) -> ToolCall | None:
    """The call in a message; or None, and the message is for the SDK."""
    try:
        decoded = exact.loads(message)
        request = msgspec.convert(decoded, _Request)
    except ValueError:
        return None
    meta = request.params.meta or {}
    if headers is None:
        modern = types.PROTOCOL_VERSION_META_KEY in meta
    else:
        revision = headers.get("mcp-protocol-version")
        modern = revision is not None and revision not in types.version.HANDSHAKE_PROTOCOL_VERSIONS
    if modern:
        route = classify_inbound_request(decoded, headers=headers)
        if not (isinstance(route, InboundModernRoute) and type(route.client_capabilities) is dict):
            return None
    return ToolCall(request.id, request.params.name, request.params.arguments or {}, modern, meta)


async def answer(tools: McpTools, principal: Principal, call: ToolCall) -> bytes:
    reply: dict[str, Json] = {"jsonrpc": "2.0", "id": call.id}
    try:
        result = await tools.call(principal, call.name, call.arguments)
        reply["result"] = result | _MODERN_ENVELOPE if call.modern else result
    except UnknownToolError:
        message = "Unknown tool. Find tools with search_tools, and call one with call_tool."
        reply["error"] = {"code": types.INVALID_PARAMS, "message": message}
    except Exception as cause:
        reply["error"] = {"code": types.INTERNAL_ERROR, "message": str(internal_error(cause, log))}
    return exact.dumps(reply)


def sdk_server(tools: McpTools, principal_of: Callable[[Context], Principal]) -> Server[Any]:
    async def list_tools(context: Context, _: object) -> types.ListToolsResult:
        try:
            definitions = await tools.definitions(principal_of(context))
        except GatewayError as error:
            raise MCPError(types.INTERNAL_ERROR, error.message) from None
        # The SDK's models would write a decimal in a schema as a string.
        plain = msgspec.json.decode(exact.dumps({"tools": definitions}))
        return types.ListToolsResult.model_validate(plain)

    async def call_tool(*_: object) -> types.CallToolResult:
        raise MCPError(types.INVALID_PARAMS, "Send each call by itself, as strict JSON in UTF-8.")

    server: Server[Any] = Server(
        _INFO["name"], version=_INFO["version"], on_list_tools=list_tools, on_call_tool=call_tool
    )
    server.middleware.clear()  # its spans would hold what callers sent
    return server

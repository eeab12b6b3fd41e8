"""MCP over Streamable HTTP. It keeps no sessions, so any replica can answer any request."""

import asyncio
from contextlib import AbstractAsyncContextManager

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.inbound import find_duplicated_routing_header, validate_mcp_param_headers
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import Message, Receive, Scope, Send

from sluicegate.core import scopes
from sluicegate.core.errors import GatewayError
from sluicegate.core.model import Principal
from sluicegate.core.telemetry import continue_trace
from sluicegate.gateway import Gateway
from sluicegate.server import access
from sluicegate.server.mcp_protocol import (
    MAX_MESSAGE_BYTES,
    Context,
    ToolCall,
    answer,
    read_tool_call,
    sdk_server,
)
from sluicegate.server.mcp_tools import McpTools


def _principal(context: Context) -> Principal:
    assert context.request is not None  # noqa: S101
    return access.principal_of(context.request)


class McpHttp:
    """An ASGI endpoint, behind `access.RequireToken`, which also checks Host and Origin."""

    def __init__(self, gateway: Gateway) -> None:
        self._tools = McpTools(gateway)
        self._sdk = StreamableHTTPSessionManager(
            sdk_server(self._tools, _principal),
            json_response=True,
            stateless=True,
            max_request_body_size=MAX_MESSAGE_BYTES,
        )

    def running(self) -> AbstractAsyncContextManager[None]:
        return self._sdk.run()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        principal = access.principal_of(request)
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_MESSAGE_BYTES:
                refusal = PlainTextResponse(
                    f"A message has at most {MAX_MESSAGE_BYTES} bytes.", 413
                )
                return await refusal(scope, receive, send)

        call = read_tool_call(bytes(body), request.headers) if request.method == "POST" else None
        if call is None or not await self._headers_agree(request, principal, call):
            return await self._sdk.handle_request(scope, _replay(bytes(body), receive), send)

        with continue_trace(request.headers, call.meta):
            work = asyncio.create_task(answer(self._tools, principal, call))
        # With the body read, the only message left to receive is that the client has gone.
        gone = asyncio.ensure_future(receive())
        gone.add_done_callback(lambda _: work.cancel())
        try:
            reply = await work
        except asyncio.CancelledError:
            if not gone.done():
                raise
            reply = b""
        finally:
            gone.cancel()
        if call.name == "execute":
            # The refusal is on record by now. As a challenge, it lets a client ask for the scope.
            access.principal_of(request, scopes.EXECUTE)
        return await Response(reply, media_type="application/json")(scope, receive, send)

    async def _headers_agree(self, request: Request, principal: Principal, call: ToolCall) -> bool:
        """A proxy in front may have judged the call by headers that mirror it."""
        if not call.modern:
            return True
        if find_duplicated_routing_header(request.headers.items()):
            return False
        try:
            schema = await self._tools.input_schema(principal, call.name)
        except GatewayError:
            return False
        return not (schema and validate_mcp_param_headers(schema, call.arguments, request.headers))


def _replay(body: bytes, receive: Receive) -> Receive:
    first: list[Message] = [{"type": "http.request", "body": body}]

    async def again() -> Message:
        return first.pop() if first else await receive()

    return again

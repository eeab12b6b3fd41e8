"""The gRPC front door: `sluicegate.v1.Gateway`, health and reflection."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextvars import ContextVar
from typing import Any, NoReturn
from urllib.parse import unquote

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from sluicegate.core import exact
from sluicegate.core.errors import Code, GatewayError, internal_error
from sluicegate.core.exact import Json
from sluicegate.core.model import Principal, Report
from sluicegate.core.telemetry import continue_trace
from sluicegate.gateway import Gateway
from sluicegate.server import access
from sluicegate.server.mcp_protocol import MAX_MESSAGE_BYTES
from sluicegate.v1 import gateway_pb2 as pb
from sluicegate.v1 import gateway_pb2_grpc

log = logging.getLogger(__name__)

Context = grpc.aio.ServicerContext[Any, Any]

SERVICE = pb.DESCRIPTOR.services_by_name["Gateway"].full_name

_STATUS = {
    400: grpc.StatusCode.INVALID_ARGUMENT,
    401: grpc.StatusCode.UNAUTHENTICATED,
    403: grpc.StatusCode.PERMISSION_DENIED,
    404: grpc.StatusCode.NOT_FOUND,
    429: grpc.StatusCode.RESOURCE_EXHAUSTED,
    500: grpc.StatusCode.INTERNAL,
}

_caller: ContextVar[Principal] = ContextVar("caller")


class _RequireToken(grpc.aio.ServerInterceptor):
    """Guards every method but health, whatever services the server has."""

    def __init__(self, gateway: Gateway) -> None:
        self._authority = gateway.authority

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]],
        handler_call_details: grpc.HandlerCallDetails,
    ) -> Any:
        handler = await continuation(handler_call_details)
        if handler is None or handler_call_details.method.startswith(f"/{health.SERVICE_NAME}/"):
            return handler

        async def unary(request: object, context: Context) -> object:
            try:
                with continue_trace(await self._admit(context)):
                    return await handler.unary_unary(request, context)
            except Exception as cause:
                await _abort(context, cause)

        async def streaming(requests: object, context: Context) -> AsyncIterator[object]:
            try:
                await self._admit(context)
            except Exception as cause:
                await _abort(context, cause)
            async for reply in handler.stream_stream(requests, context):
                yield reply

        codecs = handler.request_deserializer, handler.response_serializer
        if handler.unary_unary:
            return grpc.unary_unary_rpc_method_handler(unary, *codecs)
        return grpc.stream_stream_rpc_method_handler(streaming, *codecs)

    async def _admit(self, context: Context) -> dict[str, object]:
        metadata: dict[str, object] = dict(tuple(context.invocation_metadata() or ()))
        token = access.bearer(str(metadata.get("authorization", "")))
        address = unquote(context.peer()).partition(":")[2].rpartition(":")[0]  # ipv4:HOST:PORT
        _caller.set(await self._authority.authenticate(token, address.strip("[]")))
        return metadata


async def _abort(context: Context, cause: Exception) -> NoReturn:
    error = cause if isinstance(cause, GatewayError) else internal_error(cause, log)
    status = _STATUS.get(error.status, grpc.StatusCode.UNAVAILABLE)
    await context.abort(status, error.message[:2000])


class _Service(gateway_pb2_grpc.GatewayServicer):
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway

    async def Execute(self, request: pb.ExecuteRequest, context: Context) -> pb.Report:
        args = _json("args_json", request.args_json or b"null")
        return _report(await self._gateway.execute(_caller.get(), request.code, args))

    async def CallTool(self, request: pb.CallToolRequest, context: Context) -> pb.Report:
        arguments = _json("arguments_json", request.arguments_json or b"{}")
        return _report(await self._gateway.call_tool(_caller.get(), request.name, arguments))

    async def ListServices(self, request: pb.ListServicesRequest, context: Context) -> pb.Names:
        view = await self._gateway.directory.view(_caller.get())
        return pb.Names(names=view.list_services())

    async def ListTools(self, request: pb.ListToolsRequest, context: Context) -> pb.Names:
        view = await self._gateway.directory.view(_caller.get())
        return pb.Names(names=view.list_tools(request.service))

    async def DescribeTool(
        self, request: pb.DescribeToolRequest, context: Context
    ) -> pb.ToolDefinition:
        view = await self._gateway.directory.view(_caller.get())
        definition = view.describe(f"{request.service}.{request.tool}")
        return pb.ToolDefinition(
            name=definition.name,
            description=definition.description,
            parameters_json=exact.dumps(definition.parameters),
            signature=definition.signature,
        )

    async def SearchTools(self, request: pb.SearchToolsRequest, context: Context) -> pb.Matches:
        found = await self._gateway.search(_caller.get(), request.query, request.limit or 5)
        return pb.Matches(
            matches=[pb.Match(name=m.name, kind=m.kind, summary=m.summary) for m in found]
        )


class _Health(health_pb2_grpc.HealthServicer):
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway

    async def Check(
        self, request: health_pb2.HealthCheckRequest, context: Context
    ) -> health_pb2.HealthCheckResponse:
        if request.service not in ("", SERVICE):
            await context.abort(grpc.StatusCode.NOT_FOUND, "No such service.")
        ready = all(self._gateway.readiness().values())
        return health_pb2.HealthCheckResponse(status="SERVING" if ready else "NOT_SERVING")

    async def Watch(
        self, request: health_pb2.HealthCheckRequest, context: Context
    ) -> AsyncIterator[health_pb2.HealthCheckResponse]:
        last = None
        while True:
            if (now := await self.Check(request, context)) != last:
                yield (last := now)
            await asyncio.sleep(1)


def _json(field: str, data: bytes) -> Json:
    try:
        return exact.loads(data)
    except ValueError as error:
        raise GatewayError(Code.VALIDATION_FAILED, f"{field}: {error}.") from None


def _report(report: Report) -> pb.Report:
    error = report.error.to_json() if report.error else None
    if error:
        error["details_json"] = exact.dumps(error.pop("details"))
    return pb.Report(
        execution_id=report.execution_id,
        ok=report.ok,
        output=report.output,
        result_json=exact.dumps(report.result),
        error=pb.Error(**error) if error else None,
        notices=[pb.Notice(**notice.to_json()) for notice in report.notices],
    )


def grpc_server(gateway: Gateway) -> grpc.aio.Server:
    """A server that has no port yet."""
    server = grpc.aio.server(
        interceptors=[_RequireToken(gateway)],
        # Without so_reuseport off, a second gateway would silently share the port.
        options=[("grpc.max_receive_message_length", MAX_MESSAGE_BYTES), ("grpc.so_reuseport", 0)],
    )
    gateway_pb2_grpc.add_GatewayServicer_to_server(_Service(gateway), server)
    health_pb2_grpc.add_HealthServicer_to_server(_Health(gateway), server)
    names = (SERVICE, health.SERVICE_NAME, reflection.SERVICE_NAME)
    reflection.enable_server_reflection(names, server)
    return server

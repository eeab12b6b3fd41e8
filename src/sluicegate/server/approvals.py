"""The approvals queue over HTTP, for tokens with the `approve` scope."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from sluicegate.core import exact, scopes
from sluicegate.core.exact import Json
from sluicegate.gateway import Gateway
from sluicegate.server.access import principal_of


def routes(gateway: Gateway) -> list[Route]:
    approvals = gateway.approvals

    async def pending(request: Request) -> Response:
        principal_of(request, scopes.APPROVE)
        return _json([approval.to_json() for approval in await approvals.pending()])

    async def one(request: Request) -> Response:
        principal_of(request, scopes.APPROVE)
        return _json((await approvals.get(request.path_params["id"])).to_json())

    def deciding(verb: str) -> Route:
        async def decide(request: Request) -> Response:
            approver = principal_of(request, scopes.APPROVE)
            decided = await approvals.decide(request.path_params["id"], approver, verb == "approve")
            return _json(decided.to_json())

        return Route(f"/approvals/{{id}}/{verb}", decide, methods=["POST"])

    return [
        Route("/approvals", pending),
        Route("/approvals/{id}", one),
        deciding("approve"),
        deciding("reject"),
    ]


def _json(value: Json) -> Response:
    return Response(exact.dumps(value), 200, {"Cache-Control": "no-store"}, "application/json")

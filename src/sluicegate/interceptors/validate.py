"""Finds the tool that a call names, and checks its arguments against the tool's schema."""

from sluicegate.catalog.arguments import excess
from sluicegate.core.errors import Code, GatewayError
from sluicegate.core.model import Call, Principal, Trail
from sluicegate.discovery.directory import Directory


class Validate:
    def __init__(self, directory: Directory) -> None:
        self._directory = directory

    async def find_tool(self, trail: Trail, principal: Principal) -> Call:
        request = trail.request
        # A script's token covers only the tools that it spelt right, so suggest from its owner's.
        tool = await self._directory.find(request.execution.principal, request.name)
        # These hold for every tool, so they give away no schema; and later steps rely on them.
        if not isinstance(request.arguments, dict):
            raise _invalid(f"{tool.full_name}: pass the arguments as one object, by name.")
        if problem := excess(request.arguments):
            raise _invalid(f"{tool.full_name}: {problem}")
        return Call(trail.id, request.execution, principal, tool, request.arguments)

    async def arguments(self, call: Call) -> GatewayError | None:
        """Raises if they don't fit; or returns the error, if the tool is hidden from the caller.

        The chain lets policy deny such a call first, in the same words whether or not the
        arguments fit, so that the schema stays unknown.
        """
        problem = self._directory.entry(call.tool).problem(call.arguments)
        if problem is None:
            return None
        if shown := await self._directory.shown(call.principal, call.tool):
            raise _invalid(f"{call.tool.full_name}: {problem}\n{shown.signature}")
        return _invalid(f"{call.tool.full_name}: the arguments do not fit its schema.")


def _invalid(message: str) -> GatewayError:
    return GatewayError(Code.VALIDATION_FAILED, message)

"""Finds the tool that a call names, and checks its arguments against the tool's schema."""

from sluicegate.catalog.schema import nests_deeper
from sluicegate.core.errors import Code, GatewayError
from sluicegate.core.model import Call, Principal, Trail
from sluicegate.discovery.directory import Directory

MOST_NESTING = 64


class Validate:
    def __init__(self, directory: Directory) -> None:
        self._directory = directory

    async def find_tool(self, trail: Trail, principal: Principal) -> Call:
        request = trail.request
        tool = await self._directory.find(principal, request.name)
        # These hold for every tool, so they give away no schema; and later steps rely on them.
        if not isinstance(request.arguments, dict):
            raise _invalid(f"{tool.full_name}: pass the arguments as one object, by name.")
        if nests_deeper(request.arguments, MOST_NESTING):
            raise _invalid(f"{tool.full_name}: arguments nest at most {MOST_NESTING} levels.")
        return Call(trail.id, request.execution, principal, tool, request.arguments)

    async def arguments(self, call: Call) -> None:
        checker = self._directory.entry(call.tool).checker
        if isinstance(checker, str):
            problem: str | None = (
                f"cannot be called, since its schema {checker}. Its server must be fixed."
            )
        else:
            problem = checker.problem(call.arguments)
        if problem is None:
            return
        # A hidden tool is one that no call of this principal may reach. The decide step denies
        # it, in the same words whether or not the arguments fit, so its schema stays unknown.
        if shown := await self._directory.shown(call.principal, call.tool):
            raise _invalid(f"{call.tool.full_name}: {problem}\n{shown.signature}")


def _invalid(message: str) -> GatewayError:
    return GatewayError(Code.VALIDATION_FAILED, message)

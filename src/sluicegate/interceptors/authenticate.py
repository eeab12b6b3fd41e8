"""Step 1: the call carries its execution's token, and the caller has not been revoked since."""

from dataclasses import dataclass

from sluicegate.auth.authority import Authority
from sluicegate.core.model import Principal, Request


@dataclass(frozen=True, slots=True)
class Authenticate:
    authority: Authority

    async def __call__(self, request: Request) -> Principal:
        return await self.authority.check_execution(request.execution, request.token)

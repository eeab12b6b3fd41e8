"""Answers what a running script asks. Nothing that it sends is trusted."""

import asyncio

from sluicegate.auth.authority import Authority
from sluicegate.core import exact
from sluicegate.core.errors import Code, GatewayError
from sluicegate.core.model import Execution, Request
from sluicegate.execution.settings import LimitSettings
from sluicegate.execution.workspace import Workspace
from sluicegate.interceptors.chain import Chain
from sluicegate.sandbox.job import Answer, Ask


class Host:
    def __init__(
        self,
        execution: Execution,
        limits: LimitSettings,
        authority: Authority,
        chain: Chain,
        workspace: Workspace,
    ) -> None:
        self._execution = execution
        self._max_calls = limits.max_calls
        self._authority = authority
        self._chain = chain
        self._workspace = workspace
        self._asked = 0
        self._tool_turns = asyncio.Semaphore(limits.max_concurrent_calls)
        self._file_turn = asyncio.Lock()  # appends land in the order in which they were made

    async def __call__(self, ask: Ask) -> Answer:
        self._asked += 1
        if self._asked > self._max_calls:
            # Raised, not answered: a script could catch an answer and go on asking.
            raise GatewayError(
                Code.LIMIT_EXCEEDED,
                f"The script made more than {self._max_calls} tool calls and file operations "
                "(limits.max_calls). Read and write in larger batches.",
                details={"limit": "max_calls"},
            )
        try:
            return await (self._use_files(ask) if ask.kind == "fs" else self._call_tool(ask))
        except GatewayError as error:
            if error.code is Code.UNAUTHENTICATED:
                raise  # its caller was revoked, or it sent another token than its own
            return Answer(error=error)

    async def _call_tool(self, ask: Ask) -> Answer:
        async with self._tool_turns:
            try:
                arguments = exact.loads(ask.payload)
            except ValueError:
                # Not an object, so the chain refuses it, and records that it did.
                arguments = "(not valid JSON)"
            result = await self._chain.call(
                Request(self._execution, ask.name, arguments, ask.token)
            )
        payload = exact.dumps(result.value)
        self._execution.bytes_read += len(payload)
        return Answer(payload, notices=result.notices, truncated=result.truncated)

    async def _use_files(self, ask: Ask) -> Answer:
        async with self._file_turn:
            await self._authority.check_execution(self._execution, ask.token)
            return Answer(await self._workspace.answer(self._execution, ask.name, ask.payload))

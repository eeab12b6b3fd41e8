"""Asks whether a call may go on. It needs both its token's scope and a policy."""

from dataclasses import dataclass, replace

from sluicegate.core import scopes
from sluicegate.core.errors import Code, GatewayError
from sluicegate.core.model import Call, Decision
from sluicegate.policy.engine import PolicyEngine
from sluicegate.policy.labels import Labels
from sluicegate.policy.verdict import refusal


@dataclass(frozen=True, slots=True)
class Decide:
    engine: PolicyEngine
    labels: Labels

    async def __call__(self, call: Call) -> Decision:
        execution = call.execution
        scope = scopes.tool_scope(call.tool.full_name)
        if not scopes.covers(call.principal.scopes, scope):
            return refusal(call, f"The token lacks the scope {scope}.", self.engine.revision)
        await self.labels.load(execution)  # the principal may have gained some since the last call
        while True:
            # A concurrent call may attach a label while OPA thinks. Labels are only ever added.
            before = len(execution.labels)
            decision = await self.engine.decide(call)
            if len(execution.labels) == before:
                return decision

    async def confirm(self, call: Call, decision: Decision) -> None:
        """Raises if a newer revision would decide the call in any other way."""
        if self.engine.revision == decision.revision:
            return
        now = await self(call)
        self.enforce(call, now)
        if replace(now, revision=decision.revision, input=decision.input) != decision:
            message = "The policy changed while the call waited for approval. Make it again."
            raise GatewayError(Code.POLICY_DENIED, message, retryable=True)

    def enforce(self, call: Call, decision: Decision) -> None:
        if not decision.allow:
            details = {
                "tool": call.tool.full_name,
                "resource": decision.resource,
                "action": decision.action,
                "policies": list(decision.policies),
            }
            raise GatewayError(Code.POLICY_DENIED, decision.reason, details=details)

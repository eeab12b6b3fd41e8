"""What OPA is asked, and what it may answer. The JSON Schemas of both are in policy/schemas."""

from collections.abc import Iterable
from typing import Annotated, Literal

import msgspec

from sluicegate.core.errors import Code, GatewayError
from sluicegate.core.exact import Json
from sluicegate.core.model import Budget, Call, Decision, Principal, Tool
from sluicegate.policy.bundle import CUSTOM
from sluicegate.policy.templates import SlotError, fill, of_tool

Kind = Literal["script", "direct"]
CUSTOM_POLICY = "sluicegate.custom"


def unavailable(cause: str) -> GatewayError:
    return GatewayError(
        Code.POLICY_UNAVAILABLE, f"No policy decision could be made: {cause}.", retryable=True
    )


class RuleError(Exception):
    """A rule failed on this input, as `to_number` does on a word."""

    def __init__(self, file: str, line: int, kind: str) -> None:
        super().__init__(f"{file.partition(CUSTOM)[2] or file}:{line} ({kind})")


def question(
    principal: Principal,
    tool: Tool,
    arguments: Json,
    *,
    execution_id: str = "",
    kind: Kind = "script",
    labels: Iterable[str] = (),
) -> Json:
    """Raises `SlotError` if the arguments do not name one resource and one action."""
    resource, action = of_tool(tool)
    return {
        "principal": {"id": principal.id, "roles": list(principal.roles)},
        "service": tool.service,
        "tool": tool.name,
        "resource": fill(resource, arguments).lower(),
        # A tool's own name is never a template, whatever braces its server puts in it.
        "action": fill(action, arguments) if tool.binding.action else action,
        "arguments": arguments,
        "execution": {"id": execution_id, "kind": kind, "labels": sorted(labels)},
    }


def question_of(call: Call) -> Json:
    run = call.execution
    return question(
        call.principal,
        call.tool,
        call.arguments,
        execution_id=run.id,
        kind=run.kind,
        labels=run.labels,
    )


class Denial(msgspec.Struct, frozen=True):
    allow: bool
    reason: str
    policies: tuple[str, ...]
    revision: Annotated[str, msgspec.Meta(min_length=1)]


class Grant(Denial, frozen=True, forbid_unknown_fields=True):
    """No key has a default, and none is ignored: either would lose a restriction in silence."""

    field_mask: tuple[str, ...] | None
    row_limit: Annotated[int, msgspec.Meta(ge=0)] | None
    pii: dict[str, Literal["allow", "partial", "placeholder", "redact", "block"]]
    reveal: tuple[str, ...]
    pass_placeholders: tuple[str, ...]
    allow_binary: bool
    labels: tuple[str, ...]
    require_approval: bool
    budgets: tuple[Budget, ...]


Verdict = Denial | Grant


def checked(answer: Json) -> Verdict:
    try:
        verdict = msgspec.convert(answer, Denial)
        return msgspec.convert(answer, Grant) if verdict.allow else verdict
    except msgspec.ValidationError as error:
        raise unavailable(f"OPA's decision is malformed ({error})") from None


def amended(verdict: Verdict, amendment: Json) -> Verdict:
    """`result` in policy/decision.rego, from its two parts."""
    if amendment == {}:
        return verdict
    if "allow" in amendment:
        return checked(amendment)
    return msgspec.structs.replace(
        verdict,
        require_approval=True,
        reason=f"{verdict.reason} {amendment['reason']}".strip(),
        policies=tuple(sorted({*verdict.policies, CUSTOM_POLICY})),
    )


def decision(verdict: Verdict, asked: Json) -> Decision:
    fields = msgspec.structs.asdict(verdict)
    return Decision(**fields, resource=asked["resource"], action=asked["action"], input=asked)


def refusal(call: Call, reason: str, revision: str) -> Decision:
    """A denial that needs no question to OPA."""
    try:
        asked = question_of(call)
    except SlotError:
        return _unfilled(call.tool, reason, revision)
    resource, action = asked["resource"], asked["action"]
    return Decision(reason=reason, revision=revision, resource=resource, action=action)


def no_target(tool: Tool, error: SlotError, revision: str) -> Decision:
    return _unfilled(tool, f"No policy can allow this call to {tool.full_name}: {error}.", revision)


def _unfilled(tool: Tool, reason: str, revision: str) -> Decision:
    resource, action = of_tool(tool)
    return Decision(reason=reason, revision=revision, resource=resource.lower(), action=action)

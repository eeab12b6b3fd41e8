"""Why a call would be allowed or refused, without making it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

from sluicegate.core.exact import Json
from sluicegate.core.model import Decision, Principal, Tool
from sluicegate.policy.evaluator import Evaluator
from sluicegate.policy.templates import SlotError
from sluicegate.policy.verdict import Kind, decision, no_target, question


@dataclass(frozen=True, slots=True)
class Explanation:
    decision: Decision
    # Each policy that matches the caller and the resource, and the part that it played: "grants",
    # "denies", "guards", "omits the action", "outranked" or "none".
    policies: tuple[tuple[str, str], ...] = ()

    def to_json(self) -> dict[str, Json]:
        fields = asdict(replace(self.decision, input=None))
        matching = [{"policy": name, "effect": effect} for name, effect in self.policies]
        return {**fields, "input": self.decision.input, "matching": matching}


async def explain(
    evaluator: Evaluator,
    principal: Principal,
    tool: Tool,
    arguments: Json,
    labels: Iterable[str] = (),
    kind: Kind = "script",
) -> Explanation:
    try:
        asked = question(principal, tool, arguments, kind=kind, labels=map(str.lower, labels))
    except SlotError as error:
        return Explanation(no_target(tool, error, evaluator.source.revision))
    with evaluator.in_use():
        verdict = await evaluator.decide(asked)
        [effects] = await evaluator.batch("effects", [{**asked, "arguments": {}}])
    return Explanation(decision(verdict, asked), tuple(sorted(effects.items())))

"""What a caller or an upstream wrote about a call, masked for the record."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from sluicegate.core.errors import GatewayError
from sluicegate.core.exact import Json
from sluicegate.core.model import Principal, Trail
from sluicegate.masking.masker import Masker
from sluicegate.policy import templates

WITHHELD = "(withheld: it could not be masked)"

_MAX_MESSAGE = 5000


async def scrub_or_withhold(
    masker: Masker, values: list[Json], principal: Principal
) -> tuple[list[Json], frozenset[bytes]]:
    """The masked values, and whom they named.

    What cannot be masked is left out, so that the event itself is never lost.
    """
    try:
        masked = await masker.mask(values, principal.id, {}, joinable=False)
    except GatewayError:
        return [value and WITHHELD for value in values], frozenset()
    return masked.value, masked.subjects


@dataclass(frozen=True, slots=True)
class CallText:
    name: str
    arguments: Json  # as the caller gave them: a revealed value is still its placeholder
    resource: str | None
    action: str | None
    message: str
    subjects: frozenset[bytes]  # whom the arguments name

    @classmethod
    async def of(cls, trail: Trail, masker: Masker, message: str = "") -> Self:
        request, call, decision = trail.request, trail.call, trail.decision
        # A known tool's name comes from the upstream's list, and a target without slots from the
        # operator. Only a filled one holds the caller's text.
        targets = (decision.resource, decision.action) if decision else ()
        bound = templates.of_tool(call.tool) if call and decision else ()
        filled = {
            target: template
            for target, template in zip(targets, bound, strict=True)
            if "{" in template and "{" not in target
        }
        untrusted = [request.arguments, "" if call else request.name, message, *filled]
        (arguments, name, message, *scrubbed), subjects = await scrub_or_withhold(
            masker, untrusted, request.execution.principal
        )

        reveals = call.reveals if call else ()
        subjects |= {masker.subject(reveal.entity, reveal.value) for reveal in reveals}
        revealed = {reveal.argument for reveal in reveals}
        shown = {
            target: _refill(template, revealed, request.arguments, arguments) or masked
            for (target, template), masked in zip(filled.items(), scrubbed, strict=True)
        }
        if message:
            # A value that only its field's name gave away is not found again in a sentence.
            message = message[:_MAX_MESSAGE]
            for raw, masked in (
                *shown.items(),
                *((reveal.value, reveal.placeholder) for reveal in reveals),
                *_differences(request.arguments, arguments),
            ):
                message = message.replace(raw, masked)
        resource, action = [shown.get(target, target) for target in targets] or (None, None)
        name = call.tool.full_name if call else name
        return cls(name, arguments, resource, action, message, subjects)


def _differences(raw: Json, masked: Json) -> Iterator[tuple[str, str]]:
    """Each value that masking changed, with what it became."""
    if isinstance(raw, dict) and isinstance(masked, dict):
        raw, masked = list(raw.values()), list(masked.values())
    if isinstance(raw, list) and isinstance(masked, list):
        for before, after in zip(raw, masked, strict=False):
            yield from _differences(before, after)
    elif isinstance(raw, str | int) and raw != masked and len(str(raw)) > 2:
        yield str(raw), str(masked)


def _refill(template: str, revealed: set[str], raw: Json, masked: Json) -> str | None:
    """The target made from masked arguments, if one that it is made from was masked or revealed.

    Inside the target, the value has lost its field's name and its letter case.
    """
    slots = templates.slots(template)
    if not any(slot in revealed or _at(raw, slot) != _at(masked, slot) for slot in slots):
        return None
    for slot in slots:
        value = _at(masked, slot)
        template = template.replace(f"{{{slot}}}", WITHHELD if value is None else str(value))
    return template


def _at(value: Json, path: str) -> Json:
    for step in path.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    return value

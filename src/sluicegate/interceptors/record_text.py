"""What a caller or an upstream wrote about a call, masked for the record."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from sluicegate.core.errors import GatewayError
from sluicegate.core.exact import Json
from sluicegate.core.model import Call, Principal, Trail
from sluicegate.masking.masker import Masker

WITHHELD = "(withheld: it could not be masked)"

_SLOT = re.compile(r"\{([^{}]+)\}")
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
    message: str
    subjects: frozenset[bytes]  # whom the arguments name

    @classmethod
    async def of(cls, trail: Trail, masker: Masker, message: str = "") -> Self:
        request, call = trail.request, trail.call
        resource = trail.decision.resource or None if trail.decision else None
        template = call.tool.binding.resource or "" if call else ""
        # A known tool's name, and a resource without slots, come from the operator.
        untrusted = [
            request.arguments,
            "" if call else request.name,
            resource if "{" in template else None,
            message,
        ]
        (arguments, name, filled, message), subjects = await scrub_or_withhold(
            masker, untrusted, request.execution.principal
        )
        reveals = call.reveals if call else ()
        subjects |= {masker.subject(reveal.entity, reveal.value) for reveal in reveals}
        if call and filled:
            filled = _refill(template, call, request.arguments, arguments) or filled
        if message:
            # A value that only its field's name gave away is not found again in a sentence.
            message = message[:_MAX_MESSAGE]
            for raw, masked in (
                *([(resource, filled)] if resource and filled else []),
                *((reveal.value, reveal.placeholder) for reveal in reveals),
                *_differences(request.arguments, arguments),
            ):
                message = message.replace(raw, masked)
        name = call.tool.full_name if call else name
        return cls(name, arguments, filled or resource, message, subjects)


def _differences(raw: Json, masked: Json) -> Iterator[tuple[str, str]]:
    """Each value that masking changed, with what it became."""
    if raw == masked:
        return
    if isinstance(raw, dict) and isinstance(masked, dict):
        raw, masked = list(raw.values()), list(masked.values())
    if isinstance(raw, list) and isinstance(masked, list):
        for before, after in zip(raw, masked, strict=False):
            yield from _differences(before, after)
    elif isinstance(raw, str | int) and len(str(raw)) > 2:
        yield str(raw), str(masked)


def _refill(template: str, call: Call, raw: Json, masked: Json) -> str | None:
    """The resource made from masked arguments, if one that it is made from was masked or revealed.

    Policy folds and escapes a slot's value, which can hide it from the masker.
    """
    revealed = {reveal.argument for reveal in call.reveals}
    slots = _SLOT.findall(template)
    if not any(slot in revealed or _at(raw, slot) != _at(masked, slot) for slot in slots):
        return None
    return _SLOT.sub(lambda slot: str(_at(masked, slot[1]) or WITHHELD), template)


def _at(value: Json, path: str) -> Json:
    if isinstance(value, dict) and path in value:
        return value[path]
    for step in path.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    return value

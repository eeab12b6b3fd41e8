"""Generated tool definitions for a bank's back office: any number, the same every time."""

import itertools
import random

from sluicegate.core.model import Tool

_SERVICES = {
    "payments": "payment transfer mandate refund beneficiary",
    "lending": "loan application collateral repayment guarantor",
    "cards": "card dispute limit merchant reward",
    "people": "employee absence payslip vacancy appraisal",
    "treasury": "position hedge deposit forecast counterparty",
    "compliance": "alert screening case filing attestation",
}
_ACTIONS = {
    "get": ("Returns one {0} by its ID, with its current state and history.", 1),
    "list": ("Lists {0} records, newest first. Filters narrow the list; results come in pages.", 5),
    "create": ("Creates a {0} and returns it. The owner is told unless notify is false.", 5),
    "update": ("Changes the given fields of a {0} and leaves the others as they are.", 4),
    "archive": ("Archives a {0}, so that lists leave it out. It can be restored for 90 days.", 2),
}
_TEXT = {"type": "string"}
_PROPERTIES = {
    "owner": (_TEXT, "The login of the employee who answers for the {0}"),
    "status": (_TEXT | {"enum": ["draft", "open", "held", "closed"]}, "The state of the {0}"),
    "since": (_TEXT | {"format": "date"}, "The first day to consider, as YYYY-MM-DD"),
    "amount": ({"type": "number", "minimum": 0}, "The amount, in the currency of the {0}"),
    "currency": (_TEXT | {"pattern": "^[A-Z]{3}$"}, "A three-letter currency code"),
    "branch": (_TEXT, "The code of the branch that holds the {0}"),
    "tags": ({"type": "array", "items": _TEXT}, "Free labels, for reports"),
    "notify": ({"type": "boolean", "default": True}, "Whether to tell the owner of the {0}"),
    "note": (_TEXT, "A remark that is kept with the {0}"),
}


def generate(count: int) -> list[Tool]:
    """25 tools a service. Past 150 tools the services repeat, with a number."""
    return list(itertools.islice(_tools(random.Random(1)), count))


def _tools(chance: random.Random):
    for turn in itertools.count(1):
        for service, things in _SERVICES.items():
            for thing, (action, (text, more)) in itertools.product(
                things.split(), _ACTIONS.items()
            ):
                key = {f"{thing}_id": (_TEXT, "The ID of the {0}")}
                key = {} if action in ("list", "create") else key
                chosen = key | dict(chance.sample(list(_PROPERTIES.items()), more))
                properties = {
                    name: schema | {"description": about.format(thing)}
                    for name, (schema, about) in chosen.items()
                }
                yield Tool(
                    service if turn == 1 else f"{service}{turn}",
                    f"{action}_{thing}",
                    text.format(thing),
                    {"type": "object", "properties": properties, "required": list(key)},
                )

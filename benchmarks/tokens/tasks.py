"""Three tasks: their data and tools, how each side does them, and the right answers."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sluicegate.core.model import Tool

_TEXT = {"type": "string"}
_WORDS = """the supplier customer shall may not provide maintain notify within days written notice
    of any services under this agreement reasonable efforts records access in accordance with
    schedule and or to each party confidential information fees invoice period""".split()  # noqa: SIM905
_KEY_CLAUSES = {
    "Term": "This agreement runs for 36 months and then renews each year.",
    "Termination": "Either party may end this agreement on 90 days' written notice.",
    "Liability": "Each party's liability is capped at the fees paid in the past 12 months.",
}


@dataclass(frozen=True)
class Task:
    title: str
    request: str  # what the user says
    tools: list[tuple[Tool, Any]]  # each with its answer; None for one that stores its arguments
    plain: list[tuple[str, dict[str, Any]]]  # the fewest direct calls that do the task
    searches: list[str]
    scripts: list[str]  # the first looks at the data, as a model must: no tool describes its result
    answer: Any  # what the last script returns, and the model then tells the user


def _tool(full_name: str, description: str, **properties: Any) -> Tool:
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return Tool(*full_name.split("."), description, schema)


def contract(scale: float) -> Task:
    chance, sections, size = random.Random(1), [], 0
    while size < 2_000_000 * scale:
        sentences = (" ".join(chance.choices(_WORDS, k=24)).capitalize() for _ in range(8))
        sections.append((f"Service {len(sections) + 1}", ". ".join(sentences) + "."))
        size += len(sections[-1][1])
    for clause in _KEY_CLAUSES.items():
        sections.insert(chance.randrange(1, len(sections)), clause)
    text = "\n\n".join(f"## {title}\n{body}" for title, body in sections)
    notes = "\n".join(f"{title}: {body}" for title, body in _KEY_CLAUSES.items())
    read = _tool("drive.get_document", "Returns the full text of a document.", id=_TEXT)
    write = _tool(
        "crm.update_account", "Replaces the notes on a customer account.", id=_TEXT, notes=_TEXT
    )
    return Task(
        f"Copy key clauses of a {len(text) / 1e6:.1f} MB contract into the CRM",
        "Copy the term, termination and liability clauses of document C-17 to account A-4.",
        [(read, text), (write, None)],
        [(read.full_name, {"id": "C-17"}), (write.full_name, {"id": "A-4", "notes": notes})],
        ["read document", "update crm account"],
        [
            'return (await drive.getDocument({ id: "C-17" })).slice(0, 400);',
            """const text: string = await drive.getDocument({ id: "C-17" });
const notes = ["Term", "Termination", "Liability"]
  .map((title) => `${title}: ${text.split(`## ${title}\\n`)[1].split("\\n")[0]}`)
  .join("\\n");
await crm.updateAccount({ id: "A-4", notes });
return notes;""",
        ],
        notes,
    )


def orders(scale: float) -> Task:
    chance = random.Random(2)
    rows = [
        {
            "id": number,
            "date": f"2026-11-{chance.randint(1, 30):02}",
            "customer": chance.randrange(2000),
            "region": chance.choice(["north", "south", "east", "west"]),
            "cents": chance.randrange(500, 90_000),
        }
        for number in range(int(10_000 * scale))
    ]
    totals = Counter()
    for row in rows:
        totals[row["region"]] += row["cents"]
    read = _tool(
        "erp.get_recent_orders", "Returns the orders of recent days.", days={"type": "integer"}
    )
    return Task(
        f"Summarise {len(rows):,} orders",
        "How many orders did we take in the last 30 days, and for how much in each region?",
        [(read, rows)],
        [(read.full_name, {"days": 30})],
        ["recent orders"],
        [
            "return (await erp.getRecentOrders({ days: 30 })).slice(0, 2);",
            """const orders = await erp.getRecentOrders({ days: 30 });
const cents: Record<string, number> = {};
for (const order of orders) cents[order.region] = (cents[order.region] ?? 0) + order.cents;
return { count: orders.length, cents };""",
        ],
        {"count": len(rows), "cents": dict(totals)},
    )


def customers(scale: float) -> Task:
    chance, count = random.Random(3), int(2000 * scale)
    emails = [f"buyer{number}@example.com" for number in range(count)]
    sales = [{"id": n, "name": f"Company {n}", "email": email} for n, email in enumerate(emails)]
    owed = dict(zip(emails, chance.sample(range(1000, 900_000), count), strict=True))
    tickets = {email: chance.randrange(6) for email in emails}
    billing = [{"contact": e, "owed_cents": owed[e]} for e in chance.sample(emails, count)]
    support = [{"requester": e, "open_tickets": tickets[e]} for e in chance.sample(emails, count)]
    worst = sorted(sales, key=lambda row: -owed[row["email"]])[:10]
    lines = (f"{row['name']},{owed[row['email']]},{tickets[row['email']]}" for row in worst)
    report = "\n".join(("name,owed_cents,open_tickets", *lines))
    reads = [
        (_tool("crm.list_customers", "Lists every customer that sales knows."), sales),
        (_tool("billing.list_customers", "Lists customers with what they owe."), billing),
        (_tool("support.list_customers", "Lists customers with their open tickets."), support),
    ]
    write = _tool("drive.save_report", "Saves a report as a CSV file.", title=_TEXT, csv=_TEXT)
    return Task(
        f"Merge {count:,} customers from three systems into a report",
        "Save a report of the ten customers who owe most, with their open support tickets.",
        [*reads, (write, None)],
        [
            *((tool.full_name, {}) for tool, _ in reads),
            (write.full_name, {"title": "Debtors", "csv": report}),
        ],
        ["list customers", "save report"],
        [
            """const lists = [crm, billing, support].map((system) => system.listCustomers());
return (await Promise.all(lists)).map((rows) => rows[0]);""",
            """const [sales, bills, cases] = await Promise.all([
  crm.listCustomers(), billing.listCustomers(), support.listCustomers(),
]);
const owed = new Map(bills.map((row) => [row.contact, row.owed_cents]));
const tickets = new Map(cases.map((row) => [row.requester, row.open_tickets]));
const lines = sales
  .sort((a, b) => owed.get(b.email) - owed.get(a.email))
  .slice(0, 10)
  .map((row) => [row.name, owed.get(row.email), tickets.get(row.email)].join());
const csv = ["name,owed_cents,open_tickets", ...lines].join("\\n");
await drive.saveReport({ title: "Debtors", csv });
return csv;""",
        ],
        report,
    )


TASKS: list[Callable[[float], Task]] = [contract, orders, customers]

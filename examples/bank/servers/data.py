"""The bank's records, generated from fixed seeds. Phones are in the 555-01xx fictional range."""

import random
from datetime import date, timedelta
from typing import Any

Row = dict[str, Any]

_FIRST = ["Ada", "Bo", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jun", "Kit", "Lea"]
_LAST = ["Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine"]
_TRADES = ["Freight", "Foods", "Textiles", "Optics", "Timber", "Print"]
_REGIONS = ["north", "south", "east", "west"]


def _name(rng: random.Random) -> str:
    return f"{rng.choice(_FIRST)} {rng.choice(_LAST)}"


def _ssn(rng: random.Random) -> str:
    return f"{rng.randint(100, 665)}-{rng.randint(10, 99)}-{rng.randint(1000, 9999)}"


def leads(count: int = 500) -> list[Row]:
    rng = random.Random(1)
    return [
        {
            "id": number,
            "name": _name(rng),
            "company": f"{rng.choice(_LAST)} {rng.choice(_TRADES)}",
            "email": f"customer{number}@example.com",
            "phone": f"+1 {rng.choice([212, 312, 415, 617])}-555-01{rng.randint(0, 99):02}",
            "ssn": _ssn(rng),
            "credit_score": rng.randint(480, 840),
        }
        for number in range(1, count + 1)
    ]


def orders(count: int = 10_000) -> list[Row]:
    rng = random.Random(2)
    return [
        {
            "id": 100_000 + number,
            "days_ago": (days := rng.randrange(30)),
            "date": (date(2026, 6, 30) - timedelta(days)).isoformat(),
            "customer_email": f"customer{rng.randint(1, 5000)}@example.com",
            "region": rng.choice(_REGIONS),
            "status": rng.choice(["settled", "settled", "settled", "pending"]),
            "currency": "USD",
            "amount": rng.randint(500, 250_000) / 100,
        }
        for number in range(count)
    ]


def documents() -> dict[str, str]:
    applicant = leads(1)[0]
    return {
        "loan-1042": (
            f"Loan application 1042. Applicant's SSN {applicant['ssn']}, "
            f"contact {applicant['email']}."
        ),
        "fees": "Wire transfers cost 15 USD. Statements are free.",
    }

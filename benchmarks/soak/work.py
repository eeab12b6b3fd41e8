"""What the soak's agents send, and what each answer must be."""

import itertools
from collections import Counter
from dataclasses import dataclass, field

import httpx2

from sluicegate.client import AsyncClient, Error, Report

# What a caller may be told while OPA, the upstream or its own sandbox is being killed.
_OUTAGES = {"POLICY_UNAVAILABLE", "NETWORK_ERROR", "SANDBOX_UNAVAILABLE", "RATE_LIMITED"}
_KILLED = "The sandbox stopped"

_numbers = itertools.count(1)


@dataclass
class Tally:
    outcomes: Counter[tuple[str, str]] = field(default_factory=Counter)
    wrong: list[str] = field(default_factory=list)
    payments: dict[int, str] = field(default_factory=dict)  # what each caller was told: executed?

    def judge(self, kind: str, report: Report, right: bool, *endings: str) -> None:
        """`right` is about a result. `endings` are the errors that this work deserves."""
        error = report.error
        self.outcomes[kind, error.code if error else "ok"] += 1
        if error:
            right = error.code in {*_OUTAGES, *endings} or _KILLED in error.message
        if not right or "@example.com" in str(report) or "hidden" in str(report):
            self.wrong.append(f"{kind}: {str(report)[:300]}")


@dataclass
class Agent:
    client: AsyncClient
    http: httpx2.AsyncClient
    tally: Tally
    canary_file: str
    canary_port: int

    async def read(self) -> None:
        first = next(_numbers)
        params = {"name": "bank.orders", "arguments": {"first": first, "count": 3}}
        call = {"name": "call_tool", "arguments": params}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        reply = (await self.http.post("/mcp", json=message)).json()["result"]["structuredContent"]
        error = reply["error"] and Error(reply["error"]["code"], 0, reply["error"]["message"])
        right = [row["id"] for row in reply["result"] or ()] == [first, first + 1, first + 2]
        self.tally.judge("read over MCP", Report("", "", reply["result"], error, ()), right)

    async def pay(self) -> None:
        number = next(_numbers)
        report = await self.client.call_tool("bank.pay", {"id": number})
        self.tally.payments[number] = report.error.executed if report.error else "yes"
        self.tally.judge("payment over gRPC", report, report.result == {"id": number})

    async def total(self) -> None:
        first = next(_numbers) * 2000
        report = await self.client.execute(
            f"const rows = await bank.orders({{ first: {first}, count: 2000 }});\n"
            'await fs.writeFile("/workspace/last.json", JSON.stringify(rows));\n'
            "return [rows.reduce((sum, row) => sum + row.id, 0), rows[0]];"
        )
        right = report.ok and report.result[0] == sum(range(first, first + 2000))
        self.tally.judge("script over 2,000 rows", report, right)

    async def hostile(self) -> None:
        scripts = [
            ("while (true) {}", "TIMEOUT"),
            (
                "const all = [];\nwhile (all.length < 100) all.push(new Uint8Array(1e7).fill(1));",
                "LIMIT_EXCEEDED",
            ),
            ('while (true) console.log("x".repeat(1e5));', "LIMIT_EXCEEDED"),
            (f'return await Deno.readTextFile("{self.canary_file}")', "SCRIPT_ERROR"),
            (f'await fetch("http://127.0.0.1:{self.canary_port}/")', "SCRIPT_ERROR"),
            ("const deeper = (): never => deeper(); deeper()", "SCRIPT_ERROR"),
        ]
        code, ending = scripts[next(_numbers) % len(scripts)]
        self.tally.judge(
            "hostile script", await self.client.execute(code), False, ending, "TIMEOUT"
        )

    async def oversized(self) -> None:
        if next(_numbers) % 2:
            report = await self.client.execute("1;" * 2_000_000)
        else:
            report = await self.client.call_tool("bank.orders", {"first": 0, "count": 100_000})
        self.tally.judge("oversized", report, False, "LIMIT_EXCEEDED")

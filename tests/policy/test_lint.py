"""`policy check` warns of rules that can never apply."""

from dataclasses import replace

from sluicegate.policy import lint, source
from sluicegate.policy.evaluator import evaluating
from sluicegate.policy.settings import OpaSettings
from tests.support.policies import ENTITIES, tool, write

POLICIES = [
    {"resource": "crm.leads", "allowed_actions": ["query", "qeury"], "labels": ["secret"]},
    {"resource": "bnak", "denied_actions": ["pay"]},
    {"resource": "bank", "deny_after": ["secert"]},
]
REGO = """
deny contains "a" if { input.tool == "pya" }
deny contains "b" if { input.resource == "CRM.leads" }
deny contains "c" if { input.tool == "pay"; input.arguments.amuont > 10000.00 }
deny contains "d" if { input.resource == "crm.leads"; input.arguments.object == 1.0 }
spare := 1
"""


async def test_each_typo_gets_a_warning_with_a_suggestion(tmp_path):
    tools = [
        replace(tool(name, **binding), input_schema={"properties": {argument: {}}})
        for name, argument, binding in [
            ("crm.query", "object", {"resource": "crm.{objcet}"}),
            ("bank.pay", "amount", {}),
        ]
    ]
    async with evaluating(
        OpaSettings(), source.load(write(tmp_path, POLICIES, REGO), ENTITIES)
    ) as e:
        found = lint.warnings(e.source, e.rules, tools)
        offline = lint.warnings(e.source, e.rules, [lint.stand_in("bank"), lint.stand_in("crm")])
    expected = ["'query'?", "'bank'?", "'secret'?", "'pay'?", "lower case", "10000.00", "'amount'?"]
    for warning, words in zip(found, [*expected, "`spare` is never", "'object'?"], strict=True):
        assert words in warning
    assert not any("pya" in warning or "amuont" in warning for warning in offline)

import pytest

from sluicegate.catalog.listing import Listing
from sluicegate.core.model import Tool
from sluicegate.discovery.exposure import Exposure
from sluicegate.upstream.settings import ServiceSettings


def names(rules, *tools):
    exposure = Exposure({s: ServiceSettings(command="x", expose=rule) for s, rule in rules.items()})
    return [exposure.name(Tool(*tool.split("."))) for tool in tools]


def test_a_tool_keeps_its_name_unless_it_could_be_taken_for_another():
    assert names({"a": True, "b": False}, "a.get", "a.execute", "b.get") == [
        "get",
        "a__execute",
        None,
    ]
    assert names({"a": True, "b": ["get"]}, "a.get", "a.put", "b.get") == [
        "a__get",
        "put",
        "b__get",
    ]


def test_a_tool_cannot_pose_as_one_of_another_service():
    assert names({"b": ["get"], "a": True}, "b.get", "a.b__get") == ["b__get", None]
    assert names({"a": True, "b": ["get"]}, "b.get", "a.b__get") == ["b__get", None]


@pytest.mark.parametrize(
    "schema",
    [{}, {"type": ["object", "null"]}, {"required": True, "properties": None, "$schema": 7}],
)
def test_a_careless_schema_is_listed_as_mcp_requires(schema):
    entry = Listing([Tool("s", "t", "", schema)], "s").entries["t"]
    assert entry.well_formed.input_schema == {"type": "object"}

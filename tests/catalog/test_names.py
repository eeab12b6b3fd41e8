import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sluicegate.catalog.listing import Listing
from sluicegate.catalog.names import function_names, long_name, service_identifiers, short_name
from sluicegate.core.model import Tool
from tests.support.catalog import run_deno

tool_names = st.text("abAB_-.$ 2/查", min_size=1, max_size=5) | st.text(min_size=1, max_size=90)


# Scripts and saved skills hold these names, so none may ever change.
@pytest.mark.parametrize(
    ("tool", "function"),
    [
        ("get_recent_orders", "getRecentOrders"),
        ("getRecentOrders", "getRecentOrders"),
        ("GetOrders", "getOrders"),
        ("API-get-user", "apiGetUser"),
        ("HTTPRequest", "httpRequest"),
        ("github__create_issue", "githubCreateIssue"),
        ("delete", "delete"),
        ("2fa", "_2fa"),
        ("查询", "查询"),
        ("a-b", "aB"),
        ("a.b", "a$b"),
        ("then", "then_"),
        ("index", "index_"),
        ("__proto__", "proto"),
        ("a/b", "aB_c14cddc0"),
    ],
)
def test_a_tool_has_a_fixed_function_name(tool, function):
    assert function_names([tool]) == {tool: function}


def test_names_stay_when_other_tools_come_and_go():
    tools = ["delete", "2fa", "API-get-user", "查询", "a.b", "a-b", "a/b"]
    assert function_names(tools) == {tool: function_names([tool])[tool] for tool in tools}


def test_a_twin_never_takes_over_the_short_name():
    listing = Listing([Tool("s", "get-user"), Tool("s", "get_user")], "s")
    assert listing.find("getUser") is None
    for name in ("get-user", "get_user"):
        alone = Listing([Tool("s", name)], "s")
        assert alone.find(listing.entries[name].function).tool.name == name


@given(st.lists(tool_names, unique=True, max_size=12))
def test_every_tool_is_reached_by_its_own_names_and_no_others(tools):
    listing = Listing([Tool("s", name) for name in tools], "s")
    for name, entry in listing.entries.items():
        assert entry.function in (short_name(name), long_name(name))
        assert entry.function.replace("$", "_").isidentifier()
        assert len(f"{entry.function}.ts".encode()) <= 255
        for spelling in (name, entry.function, long_name(name)):
            assert listing.find(spelling) is entry


def test_services_get_distinct_identifiers():
    names = ["google_drive", "google-maps", "fetch", "class", "3m", "a-b", "a_b", "utils", "客户"]
    assert list(service_identifiers(names).values()) == [
        *("google_drive", "google_maps", "fetch_", "class_", "_3m", "a_b$d44362d6", "a_b"),
        *("utils_", "客户"),
    ]


def test_no_service_can_shadow_a_global_of_deno(tmp_path):
    listing = "console.log(JSON.stringify(Object.getOwnPropertyNames(globalThis)))"
    names = json.loads(run_deno(tmp_path, "eval", "--no-config", listing).stdout)
    usable = {name for name in names if not name.startswith("GPU")}  # a sandbox has no GPU
    assert len(usable) > 100
    assert usable.isdisjoint(service_identifiers(usable).values())

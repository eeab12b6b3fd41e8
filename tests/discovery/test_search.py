import pytest
from hypothesis import given
from hypothesis import strategies as st

from sluicegate.catalog.vocabulary import RELATED
from sluicegate.core.model import Tool
from sluicegate.discovery.view import Hit
from tests.support.catalog import record, view_of

VIEW = view_of(
    Tool("erp", "getRecentOrders", "Orders placed in the last days. Newest first."),
    Tool("erp", "cancel_order", "Cancels one order and refunds its payment."),
    Tool("erp", "cancel_order_request", "Asks to cancel an order."),
    Tool("crm", "query", "Lists leads.", record(postcode={"type": "string"})),
    Tool("crm", "delete_customer", "Erases a customer."),
    Tool("GitHub", "merge", "Merges a branch."),
    Tool("银行", "查询余额", "查询客户账户的余额。支持多种货币。"),
    Tool("银行", "冻结银行卡", "冻结丢失的银行卡"),
)


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("recent orders", "erp.getRecentOrders"),
        ("How do I cancel an order?", "erp.cancel_order"),
        ("cancelling ORDERS", "erp.cancel_order"),
        ("ｃａｎｃｅｌ ｏｒｄｅｒ", "erp.cancel_order"),
        ("erp.cancel_order_request", "erp.cancel_order_request"),
        ("postcode", "crm.query"),
        ("remove a client", "crm.delete_customer"),
        ("github", "GitHub.merge"),
        ("请帮我查一下账户余额", "银行.查询余额"),
        ("卡", "银行.冻结银行卡"),
        ("最近的订单", "erp.getRecentOrders"),
        ("删除crm客户", "crm.delete_customer"),
        ("account balance", "银行.查询余额"),
    ],
)
def test_the_tool_that_was_meant_comes_first(query, best):
    assert VIEW.search(query)[0].name == best


@pytest.mark.parametrize("query", ["", "the", "zebra", "!?"])
def test_nothing_is_offered_without_a_match(query):
    assert VIEW.search(query) == []


def test_skills_rank_among_tools_and_hits_are_one_line():
    skill = Hit("monthly-orders", "Sums orders by month.\nDetails.", "skill")
    assert [hit.text for hit in VIEW.search("sum recent orders by month", 2, [skill])] == [
        "skill monthly-orders: Sums orders by month.",
        "erp.getRecentOrders: Orders placed in the last days.",
    ]
    assert VIEW.search("余额")[0].summary == "查询客户账户的余额。"


def test_every_related_word_can_be_matched():
    assert all(word.isascii() or len(word) <= 2 for word in RELATED.replace(";", " ").split())


@given(st.text(), st.text(), st.text())
def test_any_text_can_be_searched(query, name, description):
    hits = view_of(Tool("s", name, description)).search(f"s {query}")
    assert [hit.name for hit in hits] == [f"s.{name}"]

"""Structure as evidence: field names, keys, numbers, and JSON inside strings."""

import copy
import json
import random
from decimal import Decimal

import pytest

from benchmarks.masking import values


@pytest.mark.parametrize(
    ("name", "value", "entity"),
    [
        ("ssn", 219099999, "SSN"),
        ("SSN__c", Decimal("219099999.0"), "SSN"),
        ("Social Security No.", 19099999, "SSN"),
        ("社安号", "219099999", "SSN"),
        ("phone_before", 2125550188, "PHONE"),
        ("customerssn", "219099999", "SSN"),
        ("appClientSecret", "correct horse", "SECRET"),
        ("X-API-Key", "abc123", "SECRET"),
        ("password", '{"a": 1}', "SECRET"),
        ("cvv", 123, "SECRET"),
        ("身份证号", "110105194912310021", "NATIONAL_ID"),
        ("客户手机号码", "12345678901", "PHONE"),
        ("HomePhoneNumber2", 2125550188, "PHONE"),
        ("phonenumbers", "555-0188", "PHONE"),
        ("ＥＭＡＩＬ", "root@localhost", "EMAIL"),
        ("card_number", "1234 5678 9012 3456", "CREDIT_CARD"),
        ("acctNo", "AB-00123456", "BANK_ACCOUNT"),
        ("routing_number", 21000021, "ROUTING_NUMBER"),
        ("account_number", "4111111111111111", "CREDIT_CARD"),
        ("anything", 4111111111111111, "CREDIT_CARD"),
        ("id", "4111111111111111", "CREDIT_CARD"),
        ("id", "212-555-0188", "PHONE"),
    ],
)
async def test_a_value_is_masked_under_its_name(redact, name, value, entity):
    assert (await redact({name: value}))[name].removesuffix(".0") == f"<{entity}>"


@pytest.mark.parametrize(
    "row",
    [
        {"id": 219099999, "order_id": 2125550188, "created": 1767225600000},
        {"customer_id": 13812345678, "amount": Decimal("4111111111111111.50")},
        {"amount_minor": 13812345678, "totalDue": 13812345678, "balance_after": 13812345678},
        {"ean": "4222222222222"},
        {"account_id": 123456789, "account_value": 123456789, "account": "4000 Sales"},
        {"ssn": None, "phone": "n/a", "password": "", "mobile": True, "email_count": 1234567},
        {"next_page_token": "CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA", "token": "ETH"},
        {"japan": "123456789012", "hotel": 1234567, "first_name": "Ann", "city": "Oslo"},
        {"properties": {"password": {"type": "string", "description": "A password"}}},
        {"big": 9007199254740993, "text": "a\u2028b 😀 \ud800", "empty": [[], {}]},
    ],
)
async def test_ordinary_fields_are_untouched(redact, row):
    assert await redact(row) == row


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"phones": [2125550188, None]}, {"phones": ["<PHONE>", None]}),
        ({"phone": "day 2125550188"}, {"phone": "day <PHONE>"}),
        (
            {"card": {"number": "1234567890123456", "id": 123456789012}},
            {"card": {"number": "<CREDIT_CARD>", "id": 123456789012}},
        ),
        ([{"name": "SSN", "value": 219099999}], [{"name": "SSN", "value": "<SSN>"}]),
        (
            {"columns": ["id", "ssn"], "rows": [[219099998, 219099999]]},
            {"columns": ["id", "ssn"], "rows": [[219099998, "<SSN>"]]},
        ),
        ([["user", "password"], ["ann", "abc"]], [["user", "password"], ["ann", "<SECRET>"]]),
        ({"219-09-9999": {"n": 1}}, {"<SSN>": {"n": 1}}),
        ({"a@example.com": 1, "b@example.com": 2}, {"<EMAIL>": 1, "<EMAIL>#2": 2}),
        (["219-09", "9999", "ssn", "219099999"], ["219-09", "9999", "ssn", "219099999"]),
    ],
)
async def test_names_are_read_from_the_structure(redact, value, expected):
    original = copy.deepcopy(value)
    assert await redact(value) == expected
    assert value == original


async def test_json_inside_a_json_string_stays_json(redact):
    inner = json.dumps({"ssn": 219099999, "note": "hi\n219-09-9999", "n": 9007199254740993})
    masked = await redact({"content": json.dumps({"file": inner})})
    assert json.loads(json.loads(masked["content"])["file"]) == {
        "ssn": "<SSN>",
        "note": "hi\n<SSN>",
        "n": 9007199254740993,
    }


async def test_json_in_a_string_keeps_its_spelling_if_nothing_is_found(redact):
    assert await redact(['{ "a" : 1.50 }\n']) == ['{ "a" : 1.50 }\n']


async def test_a_repeated_key_hides_nothing(redact):
    assert await redact('{"a": "219-09-9999", "a": 1}') == '{"a": "<SSN>", "a": 1}'


async def test_json_lines_in_a_string_are_masked(redact):
    masked = await redact('{"ssn": 219099999}\n{"password": "a b c"}\n')
    assert masked == '{"ssn": <SSN>}\n{"password": "<SECRET>"}\n'


async def test_ids_that_pass_a_checksum_by_chance_are_kept_but_cards_named_id_are_not(redact):
    rng = random.Random(1)
    orders = [{"order_id": f"4{values.digits(rng, 15)}"} for _ in range(200)]
    assert await redact(orders) == orders
    cards = [
        {"order_id": (body := row["order_id"][:15]) + str(values.luhn_digit(body))}
        for row in orders
    ]
    assert await redact(cards) == [{"order_id": "<CREDIT_CARD>"}] * 200


async def test_a_column_of_uuids_does_not_hide_its_neighbours(redact):
    column = [f"{n:08}-1111-4111-8111-501800000009" for n in range(300)]
    assert await redact([*column, "219-09-9999"]) == [*column, "<SSN>"]


async def test_base64_is_skipped_only_where_binary_is_allowed(masker):
    block = {"type": "image", "mimeType": "image/png", "data": "AAAA/4111111111111111/" * 4}
    kept = await masker.mask(block, "alice", {}, joinable=True, attachments=True)
    assert kept.value == block
    assert "4111" not in (await masker.scrub(block, "alice"))["data"]

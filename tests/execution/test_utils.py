"""mcp_services/utils, in a real sandbox."""

import csv
import io
from decimal import Decimal

import pytest

IMPORT = 'import { groupBy, join, pick, sum, toCsv } from "./mcp_services/utils/index.ts";\n'


async def test_sums_are_exact(bench):
    rows = [{"a": Decimal("12345678901234567.89")}, {"a": "0.01"}, {"a": None}, {}]
    code = "[sum([0.1, 0.2]), sum(args, 'a'), sum([2n ** 53n, 1]), sum([]), sum([1], (n) => -n)]"
    report = await bench.run(IMPORT + code, rows)
    assert report.result == [Decimal("0.3"), Decimal("12345678901234567.90"), 2**53 + 1, 0, -1]
    assert report.notices == ()


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("sum([{ amount: 1 }], 'total')", 'No row has the field "total"'),
        ("sum([1, '1,200'])", "row 1 is not a number"),
        ("sum([NaN])", "row 0 is not a number"),
        ("groupBy({ items: [] }, 'a')", "array of rows"),
    ],
)
async def test_a_wrong_field_is_an_error_and_not_a_zero(bench, code, words):
    assert words in (await bench.error(IMPORT + code)).message


async def test_grouping_joining_and_picking(bench):
    code = """
        const left = [{ id: 1, to: { k: 7 } }, { id: 2, to: { k: null } }, { id: 3, to: { k: 8 } }];
        const right = [{ id: "7", n: "a" }, { id: 7, n: "b" }, { id: null, n: "c" }];
        const on = { left: "to.k", right: "id" };
        return [
          Object.keys(groupBy([{ k: "__proto__" }, { k: "constructor" }, {}], "k")),
          pick(join(left, right, on), ["id", "n"]),
          join(left, right, on, "left").length,
          pick(left[0], ["to.k", "absent", "toString"]),
        ];"""
    assert await bench.result(IMPORT + code) == [
        ["__proto__", "constructor", "null"],
        [{"id": 1, "n": "a"}, {"id": 1, "n": "b"}],
        4,
        {"to.k": 7},
    ]


async def test_csv_keeps_formulas_as_text_and_numbers_as_numbers(bench):
    formulas = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t1", "＝1"]
    plain = ['a,"b"\nc', "查", "-12.50", ""]
    values = [*formulas, *plain, -5, 9007199254740993, Decimal("12345678901234567.89"), None, [1]]
    text = await bench.result(IMPORT + "toCsv(args.map((value) => ({ '=h': value })))", values)
    assert [cell for [cell] in csv.reader(io.StringIO(text))] == [
        *("'" + formula for formula in ["=h", *formulas]),
        *plain,
        *("-5", "9007199254740993", "12345678901234567.89", "", "[1]"),
    ]

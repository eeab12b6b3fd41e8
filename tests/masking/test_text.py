"""What is found in text, and what is left alone. All personal details are invented."""

import base64
import random

import pytest

JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjMifQ.c2lnbmF0dXJlLXNpZ25hdHVyZQ"
KEY_BODY = "\n".join(["QUJDREVGR0hJSktMTU5PUFFSU1RVVldYWVo0NTY3ODkwMTIzNDU2Nzg5MGFiY2Rl"] * 60)

FOUND = {
    "卡号4111111111111111已冻结": "卡号<CREDIT_CARD>已冻结",
    "card_4111111111111111": "card_<CREDIT_CARD>",
    "卡号４１１１１１１１１１１１１１１１已冻结": "卡号<CREDIT_CARD>已冻结",
    "2223000048400011": "<CREDIT_CARD>",
    "6205500000000000004": "<CREDIT_CARD>",
    "6205 5000 0000 0000 004": "<CREDIT_CARD>",
    "3782 822463 10005": "<CREDIT_CARD>",
    "501800000009": "<CREDIT_CARD>",
    "paid with 4222222222222, VISA4222222222222": "paid with <CREDIT_CARD>, VISA<CREDIT_CARD>",
    "1354 123456 78911, 6759-123456-7897": "<CREDIT_CARD>, <CREDIT_CARD>",
    "810000 1234567890128": "<CREDIT_CARD>",
    "9400 4111 1111 1111 1111 12/27": "9400 <CREDIT_CARD> 12/27",
    "WhatsApp 21 233 6839": "WhatsApp <PHONE>",
    "Direct line 21 24 22 32": "Direct line <PHONE>",
    "Ann Elm\nT: 406 74 417 | M: 8126 0747": "Ann Elm\nT: <PHONE> | M: <PHONE>",
    "<b>Password:</b>&nbsp;Xy12345<br>": "<b>Password:</b>&nbsp;<SECRET><br>",
    "<b>密码:</b> Xy12345</p>": "<b>密码:</b> <SECRET></p>",
    "<密码>Xy12345</密码>": "<密码><SECRET></密码>",
    "call 612 345 678 EUR 40 is due": "call <PHONE> EUR 40 is due",
    "got {'密码': 'Xy12345#'}": "got {'密码': '<SECRET>'}",
    "4111 1111 1111 1111 123": "<CREDIT_CARD> 123",
    "in 2024 4111-1111-1111-1111 12/27": "in 2024 <CREDIT_CARD> 12/27",
    "4111111111111111 5555555555554444": "<CREDIT_CARD> <CREDIT_CARD>",
    "4111\u200b1111\u200b1111\u200b1111!": "<CREDIT_CARD>!",
    "4111 1111\n1111 1111": "<CREDIT_CARD>",
    "٤١١١١١١١١١١١١١١١": "<CREDIT_CARD>",
    "7,4111111111111111,50": "7,<CREDIT_CARD>,50",
    "4111111111111111.0": "<CREDIT_CARD>.0",
    "手机18612345678请回电": "手机<PHONE>请回电",
    "contact212-555-0188": "contact<PHONE>",
    "+44 (0)20 7946 0958.": "<PHONE>.",
    "(212) 555-0188 x12, then": "<PHONE>, then",
    "17,020 7946 0958,42": "17,<PHONE>,42",
    "+1 212 555 0188 4111 1111 1111 1111": "<PHONE> <CREDIT_CARD>",
    "phones: 2125550188, 2125550189 or 2125550190": "phones: <PHONE>, <PHONE> or <PHONE>",
    "Phone for this order: 212-555-0188": "Phone for this order: <PHONE>",
    "请发邮件到li.wei@example.com谢谢": "请发邮件到<EMAIL>谢谢",
    "email=josé@bücher.example&x=1": "email=<EMAIL>&x=1",
    "'o'brien+a@corp.internal'.": "'<EMAIL>'.",
    "/?to=ann%40example.com": "/?to=<EMAIL>",
    "/pay?pan=4111+1111+1111+1111&n=1+2": "/pay?pan=<CREDIT_CARD>&n=1+2",
    "iban=GB82+WEST+1234+5698+7654+32&q=find+219+09+9999": "iban=<IBAN>&q=find+<SSN>",
    "?a=%2B86+18612345678&b=+44+20+7946+0958": "?a=<PHONE>&b=<PHONE>",
    "?c=%28212%29+555-0188": "?c=<PHONE>",
    "?to=ann+bank@example.com&pwd=abcd+efgh": "?to=<EMAIL>&pwd=<SECRET>",
    "?q=4111%C2%A01111%c2%a01111%E2%80%AF1111&x=%ED%A0%80": "?q=<CREDIT_CARD>&x=%ED%A0%80",
    "?%E7%94%B5%E8%AF%9D=2125550188": "?%E7%94%B5%E8%AF%9D=<PHONE>",
    "?to=jos%C3%A9%40example.com": "?to=<EMAIL>",
    "ann&#64;example.com": "<EMAIL>",
    "ann [at] example [dot] com": "<EMAIL>",
    "18612345678@example.com": "<EMAIL>",
    "11010519491231002X": "<NATIONAL_ID>",
    "证件110105 19491231 002x。": "证件<NATIONAL_ID>。",
    "身份证号：110105491231002": "身份证号：<NATIONAL_ID>",
    "passport no. C03005988": "passport no. <NATIONAL_ID>",
    "SIN 046 454 286": "SIN <NATIONAL_ID>",
    "iban de89370400440532013000": "iban <IBAN>",
    "BE68 5390 0754 7034 from Ann": "<IBAN> from Ann",
    "PT50000201231234567890154": "<IBAN>",
    "219-09-9999": "<SSN>",
    "try 123-45-6789": "try <SSN>",
    "customerSsn=219099999": "customerSsn=<SSN>",
    "219099999 is my SSN": "<SSN> is my SSN",
    "What is your SSN? It is 219099999": "What is your SSN? It is <SSN>",
    "hi\\n219-09-9999 \\u0061nn@example.com": "hi\\n<SSN> <EMAIL>",
    "5%4111111111111111": "5%<CREDIT_CARD>",
    "912-70-1234": "<ITIN>",
    "routing 021000021, acct. no. 123456789": "routing <ROUTING_NUMBER>, acct. no. <BANK_ACCOUNT>",
    "sort code 20-00-00 account 55779911": "sort code <ROUTING_NUMBER> account <BANK_ACCOUNT>",
    "postgres://app:s3cr@t@db.example.com/x": "postgres://app:<SECRET>@db.example.com/x",
    f"t={JWT}.": "t=<SECRET>.",
    "AKIA" + "ABCDEFGHIJKLMNOP": "<SECRET>",
    "Authorization: Bearer abc123def456ghi789": "Authorization: Bearer <SECRET>",
    "DB_PASSWORD=hunter2\nHOST=db": "DB_PASSWORD=<SECRET>\nHOST=db",
    "db:\n  password: swordfish\n": "db:\n  password: <SECRET>\n",
    "CI_TOKEN=abcdef1234567890abcdef --password x1y2": "CI_TOKEN=<SECRET> --password <SECRET>",
    "https://app:pa/ss@db.example.com": "https://app:<SECRET>@db.example.com",
    "Soc. Sec. No. 219099999": "Soc. Sec. No. <SSN>",
    "11010519491231002X，张三@example.com": "<NATIONAL_ID>，<EMAIL>",
    "Password=a&b#1;Server=db": "Password=<SECRET>;Server=db",
    "api_key: 'two words'": "api_key: '<SECRET>'",
    "api_key=550e8400-e29b-41d4-a716-446655440000": "api_key=<SECRET>",
    "密码是Xy12345，请保密": "密码是<SECRET>，请保密",
    f"a -----BEGIN PRIVATE KEY-----\n{KEY_BODY}\n-----END PRIVATE KEY----- b": "a <SECRET> b",
    f"-----BEGIN RSA PRIVATE KEY-----\n{KEY_BODY} (cut)": "<SECRET> (cut)",
    "id,ssn,note\r\n1,219099999,ok\r\n": "id,ssn,note\r\n1,<SSN>,ok\r\n",
    'Export\nn;"Password"\n"a;b";"x;y z"\n': 'Export\nn;"Password"\n"a;b";"<SECRET>"\n',
    "|n|卡号|\n|-|-|\n|1| 1234567890123456 |": "|n|卡号|\n|-|-|\n|1| <CREDIT_CARD> |",
}

UNTOUCHED = [
    "row 219099999",
    "2125550188",
    "1767225600000",
    "550e8400-e29b-41d4-a716-446655440000",
    "41111111-1111-4111-8111-501800000009",
    "a1b24111111111111111c3d4e5f60718293a4b5c",
    "12345678901234567.89",
    "0.4111111111111111",
    "$1,234,567.89 and 2 035 766 045,42 EUR and +4551581135.90",
    "2026-06-30, 06/30/2026, 01.02.2026 10:30, 20260630, 2026-06-30T12:00:00+08:00",
    "call os.system now",
    "see form H1 and gate B43",
    "4111111111111112",
    "DE89370400440532013001",
    "110105194912310021",
    "Order 13812345678, 订单号13812345678, INV-212-555-0188",
    "Call about order 2125550188",
    "The account was opened 20240512. Its balance is 123456789.",
    "Close the account. We counted 12345678 visitors.",
    "192.168.100.200, +37.774929, ISBN 978-0-306-40615-7, ZIP 02134-1234",
    "logo@2x.png, react@18.2.0-rc.a, git@github.com:org/repo.git",
    "The password is required. Password: ${DB_PASSWORD}",
    "page_token=CiAKGjBpNDd2Nmp2Zml2 NEXT_TOKEN=CiAKGjBpNDd2Nmp2Zml2 http://host:80/@ann",
    "?at=2026-06-30+12%3A00%3A00&sum=1+234+567&tz=12:00:00+08:00",
    "Mobile app 122.0.5532.25, mobile app v2.9.1+202512051538, 手机银行版本10.2.24693.914",
    "Mobile deposit of 2656867513.13, mobile deposit of +1126262172.97",
    "Mobile deposit of Rp 333.475.153",
    "Shipped 04-38937-65302 as 9400 4111 1111 1111 1111 12 and SF4222222222222",
    "Mobile deposit of 336 898 254 kr, mobile deposit of 1.791.063.095,93 €",
    "It settled for +954421754.06.",
    "The card's rate was 86.13284744770431.",
    "Parcel 501800000009",
    "T: 2026-06-30, F: 10 000 000, M: 12 34, P: 2019-2024",
    "<p>The password is incorrect.</p>",
    "japan 123456789, telescope 2125550188",
]


@pytest.mark.parametrize("text", FOUND, ids=lambda text: text[:40])
async def test_identifiers_are_masked_and_the_text_around_them_is_kept(redact, text):
    assert await redact(text) == FOUND[text]


@pytest.mark.parametrize("text", UNTOUCHED)
async def test_ordinary_text_is_untouched(redact, text):
    assert await redact(text) == text


@pytest.mark.parametrize(
    "table",
    [
        "Export,,\nsep=,\n,,\nn,ssn,x\n{rows}",
        "n,ssn,x\nann,,mobile\n{rows}\n \n# a note\n{rows}",
        "Prose, and more.\n" * 20 + "\nn,phone,x\n\nAnother:\nn,ssn,x\n{rows}",
    ],
)
async def test_a_tables_headings_hold_past_titles_and_blank_lines(redact, table):
    masked = await redact(table.format(rows="ann,219099999,7\n" * 30))
    assert masked == table.format(rows="ann,<SSN>,7\n" * 30)


async def test_a_single_column_is_a_table_and_a_titled_page_is_not(redact):
    assert await redact("ssn\n" + "219099999\n" * 30) == "ssn\n" + "<SSN>\n" * 30
    page = "Password\nTo reset it, ask us.\nThanks"
    assert await redact(page) == page


async def test_the_ruling_of_a_markdown_table_is_no_value(redact):
    table = "| user | password |\n| --- | :---: |\n| ann | {} |"
    assert await redact(table.format("swordfish")) == table.format("<SECRET>")


async def test_an_id_column_gives_way_beside_a_personal_one(redact):
    table = "order_id,phone,amount\n50257546,{0},13812345678\n{1},{0},7\n{2},{0},7"
    masked = await redact(table.format("2125550188", "4111111111111111", "212-555-0189"))
    assert masked == table.format("<PHONE>", "<CREDIT_CARD>", "<PHONE>")


@pytest.mark.parametrize(
    "page",
    [
        "<table><tr><th>User</th><th>Password</th></tr><tr><td>ann</td><td>{0}</td></tr></table>",
        "<TR><TH><TH><b>Password</b>\n<TR><TH>ann<TD id='x'> <i>{0}</i> <TR><TD>bo<TD>{0}</TR>",
        "<tr><th>Password:</th><td>{0}</td></tr><tr><th>City</th><td>Oslo</td></tr>",
        "<dl><dt>Password</dt><dd>{0}</dd><dt>City</dt><dd>Oslo</dd></dl>",
        "<tr><th>Password</th></tr><tr><td>{0}</td></tr></table><table><tr><td>Oslo</td></tr>",
    ],
)
async def test_the_headings_of_an_html_table_are_field_names(redact, page):
    assert await redact(page.format("swordfish")) == page.format("<SECRET>")


@pytest.mark.parametrize("gap", [" ", ""])
async def test_an_email_after_150_kb_of_base64_is_masked(redact, gap):
    noise = base64.b64encode(random.Random(1).randbytes(112_500)).decode()
    masked = await redact(f"{noise}{gap}ann@example.com")
    assert masked.endswith("<EMAIL>")
    assert masked.startswith(noise[:-64])


async def test_a_phone_after_70000_stray_numbers_is_masked(redact):
    rng = random.Random(1)
    noise = ", ".join(str(rng.randrange(10**6)) for _ in range(70_000))
    assert await redact(f"{noise} or 212-555-0188") == f"{noise} or <PHONE>"


@pytest.mark.parametrize(
    "unit",
    [
        "1",
        "1 ",
        "1-",
        "+1",
        "a.",
        "a@",
        "eyJ-",
        "\\",
        "%41",
        "a,",
        "\n,",
        "://a:",
        "card 1",
        "\nssn,a\n",
        "pwd=&",
        "=1+",
        "<th>ssn<td><b",
        "%E5%8D",
    ],
)
async def test_repetitive_text_finishes_well_inside_the_time_limit(redact, unit):
    assert (await redact(unit * (100_000 // len(unit)) + "\n219-09-9999")).endswith("<SSN>")

"""Generated sentences in English and Chinese, with the place of each identifier in them."""

import re
import uuid
from decimal import Decimal

from benchmarks.masking import values

# By kind: its entity, a generator, and sentences that name it.
KINDS = {
    "card": (
        "CREDIT_CARD",
        values.card,
        [
            "Please charge my card {} for this.",
            "Visa ending soon: {} exp 04/28",
            "cardNumber={}&cvv=",
            "卡号{}已冻结",
            "请把退款打到银行卡{}，谢谢。",
        ],
    ),
    "IBAN": (
        "IBAN",
        values.iban,
        [
            "IBAN: {} BIC COBADEFF",
            "Wire it to {} by Friday",
            "my iban is {}.",
            "收款账户{}，请核对。",
        ],
    ),
    "SSN": (
        "SSN",
        values.ssn,
        [
            "SSN {} on file",
            "Her social security number is {}.",
            "社会安全号码是{}。",
        ],
    ),
    "ITIN": ("ITIN", values.itin, ["ITIN: {}", "He files under {} this year."]),
    "email": (
        "EMAIL",
        values.email,
        [
            "From: Pat <{}>",
            "mailto:{}?subject=hi",
            "Reach me at {}.",
            "请发邮件到{}谢谢",
            "邮箱：{}；",
        ],
    ),
    "resident ID": (
        "NATIONAL_ID",
        values.resident_id,
        [
            "身份证号{}已核验",
            "公民身份号码：{}。",
            "Resident ID {} was checked.",
        ],
    ),
    "phone, international": (
        "PHONE",
        lambda rng: values.phone(rng, False),
        [
            "Call {} after five.",
            "Tel.: {}",
            "You can get hold of her on {}.",
            "请拨打{}咨询",
        ],
    ),
    "phone, national": (
        "PHONE",
        lambda rng: values.phone(rng, True),
        [
            "Call {} after five.",
            "Phone: {}",
            "My mobile is {}, thanks",
            "联系电话{}请回电",
            "If anything changes, give us a ring on {}.",
        ],
    ),
    "secret": (
        "SECRET",
        values.secret,
        ["export KEY={}", "The key {} was rotated.", "密钥 {} 已泄露"],
    ),
    "account": (
        "BANK_ACCOUNT",
        values.account,
        [
            "Account number: {}",
            "Deposit to acct #{} today",
            "my checking account is {}.",
            "账号{}已开通",
        ],
    ),
    "routing": ("ROUTING_NUMBER", values.routing, ["Routing number {}", "ABA: {};", "RTN#{}"]),
}
# Bare digits are nobody's account without a word to say so.
NEED_NAMING = {"account", "routing"}

NEUTRAL = [
    "{}",
    "We noted {} during the review.",
    "({})",
    'She wrote "{}" on the form',
    "a,b,{},c",
    "| 17 | {} | open |",
    "<td>{}</td>",
    "line one\n{}\nline three",
    "see:\t{}",
    "客户提供了{}作为凭证",
    "备注：{}，待确认。",
    "It was {}; nobody objected.",
    "[INFO] 2026-01-05 10:11:12 got {} in 35ms",
]

ORDINARY = [
    (
        values.amount,
        [
            "The total came to {}.",
            "Account balance: {}",
            "Card fees rose by {} last year",
            "合计{}，已付",
        ],
    ),
    (
        values.when,
        [
            "Called on {} about the delay",
            "The account was opened {}.",
            "{} INFO started",
            "时间{}发货",
        ],
    ),
    (
        values.reference,
        ["Order {} has shipped", "id={}", "Please call about ticket {}.", "订单号{}已发货", "{}"],
    ),
    (values.technical, ["Seen: {}", "The log shows {} twice.", "返回值为{}。"]),
    (lambda rng: values.card(rng, False), ["We noted {} during the review.", "编号{}"]),
    (lambda rng: values.iban(rng, False), ["Batch {} failed", "{}"]),
    (lambda rng: values.resident_id(rng, False), ["流水号{}", "Seen: {}"]),
]


def passage(rng):
    """Text, and the (start, end, kind) of each identifier. Half of them have no word to help."""
    text, planted = "", []
    for _ in range(rng.randint(1, 4)):
        if rng.random() < 0.5:
            make, sentences = rng.choice(ORDINARY)
            text += rng.choice(sentences).format(make(rng))
        else:
            kind, (_, make, named) = rng.choice(list(KINDS.items()))
            sentences = named if kind in NEED_NAMING or rng.random() < 0.5 else NEUTRAL
            before, after = rng.choice(sentences).split("{}")
            value = make(rng)
            if kind != "secret" and re.search("[一-鿿]", before) and rng.random() < 0.2:
                value = value.translate(values.FULL_WIDTH)
            planted.append((len(text + before), len(text + before + value), kind))
            text += before + value + after
        text += rng.choice(["\n", "\n\n", ". ", " Then again, ", "。"])
    return text, planted


def order_rows(rng, count):
    """IDs, amounts and dates, and nothing personal."""
    return [
        {
            "id": rng.randrange(10**8, 10**10),
            "order_number": str(rng.randrange(10**15, 10**16)),
            "customerId": rng.randrange(10**10, 2 * 10**10),
            "reference": values.reference(rng),
            "uuid": str(uuid.UUID(int=rng.getrandbits(128), version=4)),
            "amount": Decimal(rng.randrange(10 ** rng.randint(3, 18))).scaleb(-2),
            "amount_cents": rng.randrange(10 ** rng.randint(3, 13)),
            "price": values.amount(rng),
            "placed": values.when(rng),
            "shipped": rng.randrange(15 * 10**11, 18 * 10**11),
            "memo": f"Order {values.reference(rng)} of {values.when(rng)}, {values.amount(rng)}",
        }
        for _ in range(count)
    ]

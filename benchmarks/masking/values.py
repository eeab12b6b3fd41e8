"""Generated identifiers, and numbers that only look like them. Nothing here reads the rules."""

import base64
import json
import string
import uuid
from datetime import date, datetime, timedelta

import phonenumbers
from phonenumbers import PhoneNumberFormat, PhoneNumberType

NETWORKS = [
    ("4", 16), ("4", 16), ("4", 13), ("4", 19), ("51", 16), ("55", 16), ("2221", 16), ("25", 16),
    ("2720", 16), ("34", 15), ("37", 15), ("6011", 16), ("65", 16), ("644", 16), ("3528", 16),
    ("36", 14), ("300", 14), ("62", 16), ("62", 17), ("62", 18), ("62", 19), ("5018", 12),
    ("6759", 12), ("6304", 18), ("2200", 16), ("508", 16),
]  # fmt: skip
# After the check digits: n digits, a capitals, c either.
IBANS = {
    "DE": "18n", "GB": "4a14n", "FR": "10n11c2n", "ES": "20n", "IT": "1a10n12c", "NL": "4a10n",
    "BE": "12n", "CH": "5n12c", "AT": "16n", "PL": "24n", "PT": "21n", "IE": "4a14n", "NO": "11n",
    "SE": "20n", "DK": "14n", "FI": "14n", "LU": "3n13c", "MT": "4a5n18c", "GR": "7n16c",
    "RO": "4a16c", "CZ": "20n", "HU": "24n", "TR": "6n16c", "SA": "2n18c", "AE": "19n",
    "BR": "23n1a1c", "PK": "4a16c", "UA": "6n19c", "RU": "14n15c", "EG": "25n", "LC": "4a24c",
}  # fmt: skip
COUNTRIES = [
    "US",
    "US",
    "US",
    "CA",
    "GB",
    "GB",
    "DE",
    "FR",
    "CN",
    "CN",
    "IN",
    "BR",
    "AU",
    "JP",
    "ES",
    "IT",
    "NL",
    "MX",
    "SG",
    "HK",
    "KR",
    "ZA",
    "CH",
    "SE",
    "PL",
    "IL",
    "RU",
    "AE",
]
NAMES = [
    "ada",
    "li.wei",
    "j.smith",
    "maria_garcia",
    "o'brien",
    "zhang-san",
    "k.m.rao",
    "josé",
    "müller",
    "wang123",
    "x",
    "88123456",
]
DOMAINS = [
    "example.com", "example.org", "mail.example.co.uk", "example.com.cn", "bank.example",
    "163.test", "sub-domain.example.de", "corp.internal", "example.photography",
    "xn--bcher-kva.example",
]  # fmt: skip
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def digits(rng, count):
    return "".join(rng.choices(string.digits, k=count))


def token(rng, count, signs=string.ascii_letters + string.digits):
    return "".join(rng.choices(signs, k=count))


def grouped(text, sizes, separator):
    groups = []
    for size in sizes:
        groups.append(text[:size])
        text = text[size:]
    return separator.join(filter(None, [*groups, text]))


def luhn_digit(body):
    doubled = sum(sum(divmod(int(d) * 2, 10)) for d in body[::-2])
    return -(doubled + sum(map(int, body[-2::-2]))) % 10


def card(rng, valid=True):
    prefix, length = rng.choice(NETWORKS)
    body = prefix + digits(rng, length - len(prefix) - 1)
    number = body + str((luhn_digit(body) + (0 if valid else rng.randint(1, 9))) % 10)
    separator = rng.choice(["", "", "", " ", " ", "-", "-", "\u00a0", "\u2013"])
    return grouped(number, [4, 6] if length in (14, 15) else [4] * 4, separator)


def iban(rng, valid=True):
    country, layout = rng.choice(list(IBANS.items()))
    signs = {"n": string.digits, "a": string.ascii_uppercase}
    signs["c"] = string.digits * 4 + string.ascii_uppercase
    body, count = "", ""
    for sign in layout:
        if sign in signs:
            body, count = body + token(rng, int(count), signs[sign]), ""
        else:
            count += sign
    check = 98 - int("".join(str(int(c, 36)) for c in f"{body}{country}00")) % 97
    text = f"{country}{check if valid else (check + 6) % 97:02}{body}"
    text = grouped(text, [4] * 8, rng.choice(["", "", " ", " ", "-"]))
    return text.lower() if rng.random() < 0.15 else text


def ssn(rng):
    area = rng.choice([rng.randint(1, 665), rng.randint(667, 899)])
    parts = f"{area:03}", f"{rng.randint(1, 99):02}", f"{rng.randint(1, 9999):04}"
    return rng.choice(["-", "-", "-", "-", " ", ".", "\u2011"]).join(parts)


def itin(rng):
    group = rng.choice([*range(50, 66), *range(70, 89), 90, 91, 92, *range(94, 100)])
    return f"9{digits(rng, 2)}-{group}-{digits(rng, 4)}"


def routing(rng):
    body = f"{rng.choice([*range(1, 13), *range(21, 33)]):02}{digits(rng, 6)}"
    total = sum(int(d) * w for d, w in zip(body, [3, 7, 1] * 3, strict=False))
    return f"{body}{-total % 10}"


def account(rng):
    number = str(rng.randint(1, 9)) + digits(rng, rng.randint(7, 11))
    return grouped(number, [4, 4], "-") if len(number) == 12 and rng.random() < 0.5 else number


def resident_id(rng, valid=True):
    born = date(1940, 1, 1) + timedelta(rng.randrange(30_000))
    province = rng.choice([11, 12, 13, 21, 31, 32, 33, 37, 41, 44, 50, 51, 61, 65])
    body = f"{province}{digits(rng, 4)}{born:%Y%m%d}{digits(rng, 3)}"
    total = sum(int(d) * pow(2, 17 - place, 11) for place, d in enumerate(body))
    number = body + "10X98765432"[(total + (not valid)) % 11]
    number = grouped(number, [6, 8], " ") if rng.random() < 0.15 else number
    return number.lower() if rng.random() < 0.3 else number


def email(rng):
    local = rng.choice(NAMES) + rng.choice(
        ["", "", digits(rng, 3), "+billing", f".{digits(rng, 2)}"]
    )
    address = f"{local}@{rng.choice(DOMAINS)}"
    return rng.choice([str, str, str, str.upper, str.title])(address)


def phone(rng, national):
    """A number that its country's plan assigns, as that country or a careless typist writes it."""
    country = rng.choice(COUNTRIES)
    kind = rng.choice([PhoneNumberType.MOBILE, PhoneNumberType.FIXED_LINE])
    number = phonenumbers.example_number_for_type(country, kind)
    example = number.national_number
    for kept in (10**7, 10**5, 10**4, 10**2):
        number.national_number = example - example % kept + rng.randrange(kept)
        if phonenumbers.is_valid_number(number):
            break
    if national:
        text = phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL)
    else:
        style = rng.choice([PhoneNumberFormat.E164, *[PhoneNumberFormat.INTERNATIONAL] * 3])
        text = phonenumbers.format_number(number, style)
    if rng.random() < 0.25:
        text = text.replace("(", "").replace(")", "").replace("-", " ")
        text = text.replace(" ", rng.choice("-. "))
    return text


def secret(rng):
    def part(value):
        return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")

    body = "\n".join(token(rng, 64) for _ in range(rng.randint(3, 25)))
    kind = rng.choice(["RSA ", "EC ", "OPENSSH ", ""])
    return rng.choice(
        [
            "AKIA" + token(rng, 16, string.ascii_uppercase + "234567"),
            "ghp_" + token(rng, 36),
            "sk_live_" + token(rng, 24),
            "sk-" + token(rng, 48),
            "AIza" + token(rng, 35),
            f"xoxb-{digits(rng, 12)}-{digits(rng, 13)}-{token(rng, 24)}",
            f"{part({'alg': 'HS256'})}.{part({'sub': digits(rng, 9)})}.{token(rng, 43)}",
            f"-----BEGIN {kind}PRIVATE KEY-----\n{body}\n-----END {kind}PRIVATE KEY-----",
        ]
    )


def moment(rng):
    return datetime(2015, 1, 1) + timedelta(seconds=rng.randrange(400_000_000))  # noqa: DTZ001


def amount(rng):
    value = rng.randrange(10 ** rng.randint(3, 13)) / 100
    european = f"{value:,.2f}".replace(",", rng.choice(" _")).replace(".", ",").replace("_", ".")
    return rng.choice(
        [f"{value:.2f}", f"${value:,.2f}", f"{european} EUR", f"¥{value:.0f}", f"+{value:.2f}"]
    )


def when(rng):
    layouts = [
        "%Y-%m-%d", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y %H:%M", "%Y-%m-%dT%H:%M:%S+08:00", "%Y%m%d",
        "%Y%m%d%H%M%S", "%Y年%m月%d日", "%Y-%m-%d %H:%M:%S.%f", "%d %m %Y", "%H:%M:%S %d/%m/%y",
    ]  # fmt: skip
    at = moment(rng)
    return rng.choice(
        [f"{at:{layout}}" for layout in layouts] + [f"{at:%s}", f"{at:%s}{digits(rng, 3)}"]
    )


def reference(rng):
    return rng.choice(
        [
            str(rng.randrange(10**8, 10**10)),
            str(uuid.UUID(int=rng.getrandbits(128), version=4)),
            f"INV-{rng.randint(2019, 2026)}-{digits(rng, 6)}",
            f"{digits(rng, 3)}-{digits(rng, 7)}-{digits(rng, 7)}",
            f"1Z{token(rng, 6).upper()}{digits(rng, 10)}",
            f"{moment(rng):%Y%m%d}{digits(rng, rng.choice([4, 6, 8, 10]))}",
            str(rng.randrange(10**18, 2 * 10**18)),
            token(rng, rng.choice([24, 32, 40, 64]), "0123456789abcdef"),
            f"SO{digits(rng, rng.randint(6, 11))}",
        ]
    )


def technical(rng):
    return rng.choice(
        [
            ".".join(str(rng.randrange(256)) for _ in range(4)),
            f"v{rng.randrange(20)}.{rng.randrange(400)}.{rng.randrange(9000)}",
            f"{rng.uniform(-90, 90):+.6f}, {rng.uniform(-180, 180):+.6f}",
            f"978-{rng.randrange(10)}-{digits(rng, 3)}-{digits(rng, 5)}-{rng.randrange(10)}",
            f"{digits(rng, 5)}-{digits(rng, 4)}",
            f"{rng.random():.16f}",
            f"icon@{rng.randint(2, 3)}x.png",
            f"left-pad@{rng.randrange(9)}.{rng.randrange(20)}.0",
            ":".join(token(rng, 2, "0123456789ABCDEF") for _ in range(6)),
            base64.b64encode(rng.randbytes(rng.randint(20, 200))).decode(),
        ]
    )

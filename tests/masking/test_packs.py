"""Operators' rule packs, the prefilter's cache, and `sluicegate mask`."""

import json

import pytest

from benchmarks.masking import open_masker
from sluicegate.core.errors import ConfigError, GatewayError
from sluicegate.core.shipped import shipped
from sluicegate.masking.finder import Finder
from sluicegate.masking.packs import load_packs
from sluicegate.masking.prefilter import Prefilter

LOANS = shipped("examples/interceptor/loans.toml")
RULE = 'version = 1\n[[rules]]\nentity = "SSN"\n'


async def test_a_pack_adds_entities_rules_and_names_whatever_editor_saved_it(tmp_path, redact):
    pack = tmp_path / "loans.toml"
    pack.write_text(
        LOANS.read_text().replace('"LOAN_NUMBER"', '"loan_number"'), "utf-8-sig", newline="\r\n"
    )
    value = {"note": "LN-20481234, 贷款20489999. Page 20480000, 219-09-9999", "ledgerRef": "x"}
    async with open_masker(rule_packs=[pack]) as masker:
        assert "LOAN_NUMBER" in masker.entities
        assert await redact(value, using=masker) == {
            "note": "<LOAN_NUMBER>, 贷款<LOAN_NUMBER>. Page 20480000, <SSN>",
            "ledgerRef": "<BANK_ACCOUNT>",
        }


async def test_a_pattern_that_backtracks_for_ever_refuses_the_value(tmp_path, redact):
    pack = tmp_path / "slow.toml"
    pack.write_text(
        RULE + "pattern = 'q(a|aa|[ab]a?)+(?<!a)(?=b)'\n[[rules]]\n"
        'entity = "NATIONAL_ID"\nnumber = \'\\d{11}\'\ncheck = "PlPeselRecognizer"\n'
    )
    async with open_masker(rule_packs=[pack], timeout_seconds=1) as masker:
        with pytest.raises(GatewayError, match="could not be masked"):
            await redact("q" + "a" * 200, using=masker)
        assert (
            await redact("44051401359, 44051401358", using=masker) == "<NATIONAL_ID>, 44051401358"
        )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 2", "version: Input should be 1"),
        ("version = 1\n[[rule]]", "Did you mean 'rules'"),
        ("version = = 1", "not valid TOML"),
        (RULE, "either `pattern` or `number`"),
        (
            RULE.replace("SSN", "EMIAL") + "pattern = 'a'",
            "rules.0: unknown entity 'EMIAL'. Did you mean 'EMAIL'",
        ),
        (RULE + "pattern = '(a'", "rules.0: not a regular expression"),
        (RULE + "pattern = 'a*'", "matches empty text"),
        (RULE + "pattern = '\\Aa'", "is not supported"),
        (RULE + "pattern = '[[:digit:]]'", "is not supported"),
        (RULE + "pattern = 'a'\ncheck = 'CreditCard'", "Did you mean 'CreditCardRecognizer'"),
        (RULE + "pattern = 'a'\ncheck = 'EmailRecognizer'", "unknown check"),
        (RULE.replace("SSN", "EMAIL") + "pattern = 'a'\nwhen = 'in_context'", "could never match"),
        ("version = 1\n[entities.EMAIL]\ncompare = 'exact'", "would change every placeholder"),
    ],
)
def test_a_broken_pack_names_the_file_the_place_and_the_fix(tmp_path, text, message):
    pack = tmp_path / "house.toml"
    pack.write_text(text)
    with pytest.raises(ConfigError, match=r"house\.toml") as raised:
        Finder(load_packs([pack]))
    assert message in str(raised.value)


def test_a_damaged_or_unwritable_cache_costs_only_time(tmp_path, monkeypatch):
    monkeypatch.setenv("SLUICEGATE_CACHE", str(tmp_path))
    assert Prefilter(["ab", "cd"])("xcdx") == {1}
    [cached] = tmp_path.iterdir()
    whole = cached.read_bytes()
    cached.write_bytes(whole[:-9] + b"damaged!!")
    assert Prefilter(["ab", "cd"])("xcdx") == {1}
    assert not cached.read_bytes().endswith(b"damaged!!")
    monkeypatch.setenv("SLUICEGATE_CACHE", str(cached / "not-a-folder"))
    assert Prefilter(["ab", "cd"])("xabx") == {0}


def test_the_command_masks_a_file_with_the_configured_packs(site):
    site.configure(masking={"rule_packs": [str(LOANS)]})
    site.write("rows.json", '[{"ssn": 219099999, "loan": "LN-20481234"}]')
    answer = site.json("mask", "rows.json", "--pii", "*=redact", "--pii", "loan_number=Partial")
    assert json.loads(answer["text"]) == [{"ssn": "[SSN_REDACTED]", "loan": "****1234"}]
    assert answer["counts"] == {"SSN": 1, "LOAN_NUMBER": 1}


def test_the_command_needs_no_configuration_and_refuses_a_misspelt_entity(site):
    site.path.unlink()
    done = site.cli("mask", "-", "--pii", "SSN=redact", stdin="SSN 219-09-9999\n")
    assert (done.stdout, done.stderr) == ("SSN [SSN_REDACTED]\n", "Found: 1 SSN.\n")
    done = site.cli("mask", "-", "--pii", "PERSONS=redact", stdin="Ann Lee")
    assert (done.returncode, done.stdout) == (2, "")
    assert "Did you mean 'PERSON'" in done.stderr

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
POSSESSED_GROUP = re.compile(r"\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_a_group_under_a_possessive_repeat_is_atomic():
    """Before Python 3.11.5, as on Debian 12, `(?:ab)*+` keeps what its failed last try consumed,
    which left private keys unmasked (CPython gh-100061). `(?>ab)*+` is right on every version."""
    files = [*ROOT.glob("src/**/*.py"), *ROOT.glob("interceptors/*.toml")]
    lines = [line for file in files for line in file.read_text().splitlines()]
    assert any(map(POSSESSED_GROUP.search, lines))
    assert [line for line in lines if len(POSSESSED_GROUP.findall(line)) > line.count("(?>")] == []

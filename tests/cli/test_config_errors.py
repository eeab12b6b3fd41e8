"""A mistake in `sluicegate.toml` is named in the file's terms, and no value is quoted."""

import pytest

from sluicegate.config import load_config
from sluicegate.core.errors import ConfigError

SERVICE = "[services.erp]\n"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (SERVICE + 'command =\xa0"hunter2"', "U+00A0 (NO-BREAK SPACE)"),
        (SERVICE + "command = \u201chunter2\u201d", "U+201C (LEFT DOUBLE QUOTATION MARK)"),
        (f'```toml\n{SERVICE}command = "hunter2"\n```', "Remove the Markdown fence"),
        (SERVICE + r'command = "C:\Users\hunter2"', "'single quotes'"),
        (SERVICE + r'command = "bin\hunter2"', "'single quotes'"),
        (SERVICE + "command = hunter2", "Text goes in quotes"),
        (SERVICE + "pinned = True", "lower case"),
        (SERVICE + 'command = "hunter2', "at end of document"),
        (SERVICE + "command =\n", "line 2, column 10"),
        ("a = " + "[" * 5000, "nested too deeply"),
        (SERVICE + 'command = "x"\nargs = "hunter2"', "args: Input should be a valid list, in"),
        (SERVICE + 'command = "x"\nenv = { PORT = 80 }', "valid string, in quotes"),
        ('[[services.erp]]\ncommand = "hunter2"', "erp: Input should be keys with their values"),
    ],
    ids=lambda value: value[-30:],
)
def test_the_cause_is_named(tmp_path, text, said):
    path = tmp_path / "sluicegate.toml"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(ConfigError) as raised:
        load_config(path)
    message = str(raised.value).replace(str(path), "")
    assert said in message
    assert "hunter2" not in message

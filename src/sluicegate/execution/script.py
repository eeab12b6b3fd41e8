"""All that can be known from a script's text."""

from dataclasses import dataclass, field

from sluicegate.execution.forms import Forms, rewrite
from sluicegate.execution.imports import find_imports
from sluicegate.execution.mentions import Mention, find_mentions
from sluicegate.execution.scan import Finding, scan
from sluicegate.execution.syntax import line, parse


@dataclass(frozen=True, slots=True)
class Script:
    forms: Forms = field(repr=False)
    findings: tuple[Finding, ...]
    imports: dict[str, int]  # specifier to line
    mentions: tuple[Mention, ...] = field(repr=False)


def prepare(code: str) -> Script:
    """Raises SYNTAX_ERROR. For untrusted text, go through `Scripts`."""
    syntax = parse(code)
    imports = find_imports(syntax)
    lines = {found.specifier: line(found.node) for found in reversed(imports) if found.specifier}
    forms = rewrite(syntax, imports)
    return Script(forms, scan(syntax, imports), lines, find_mentions(syntax, imports))

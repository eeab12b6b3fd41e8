"""One `[[interceptors]]` entry: an operator's own step in the chain."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from sluicegate.core.settings import ConfigPath, Settings


def _tool_pattern(pattern: str) -> str:
    if "." not in pattern and "*" not in pattern:
        raise ValueError(f"{pattern!r} matches no tool. Write '{pattern}.*' or 'service.tool'.")
    return pattern.strip()


_ToolPattern = Annotated[str, AfterValidator(_tool_pattern)]


class InterceptorSettings(Settings):
    path: ConfigPath  # a Python file that defines `request`, `response` or both
    tools: tuple[_ToolPattern, ...] = Field(default=("*",), min_length=1)
    options: dict[str, Any] = Field(default={}, repr=False)
    timeout_seconds: float = Field(default=5, gt=0, le=3600)

"""One `[[interceptors]]` entry: an operator's own step in the chain."""

from typing import Any

from pydantic import Field

from sluicegate.core.settings import ConfigPath, Settings


class InterceptorSettings(Settings):
    path: ConfigPath  # a Python file that defines `request`, `response` or both
    tools: tuple[str, ...] = Field(default=("*",), min_length=1)  # "service.tool", with `*`
    options: dict[str, Any] = Field(default={}, repr=False)
    timeout_seconds: float = Field(default=5, gt=0, le=3600)

"""What the client returns and raises. In JSON values, a fraction is a `Decimal`."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(eq=False)
class Error(Exception):
    """A refusal or a failure. Before repeating a write, look at `executed`."""

    code: str  # stable, such as "POLICY_DENIED"
    status: int  # the nearest HTTP status
    message: str
    executed: str = "no"  # "yes", "no" or "unknown"
    retryable: bool = False
    details: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


@dataclass(frozen=True, slots=True)
class Notice:
    """Something to know about a result, such as that rows were cut."""

    kind: str
    message: str


@dataclass(frozen=True, slots=True)
class Report:
    """How a script or a direct call ended."""

    execution_id: str
    output: str
    result: Any
    error: Error | None
    notices: tuple[Notice, ...]

    @property
    def ok(self) -> bool:
        return self.error is None

    def unwrap(self) -> Any:
        """The result, or raise the error."""
        if self.error:
            raise self.error
        return self.result


@dataclass(frozen=True, slots=True)
class ToolDefinition:
    name: str  # "service.tool"
    description: str
    parameters: dict[str, Any]  # a JSON Schema
    signature: str  # in TypeScript


@dataclass(frozen=True, slots=True)
class Match:
    name: str
    kind: str  # "tool" or "skill"
    summary: str

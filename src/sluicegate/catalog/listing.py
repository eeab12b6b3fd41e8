"""One version of one service's tools. What is worked out about a tool is worked out once."""

import functools
from collections import Counter
from collections.abc import Iterable

from sluicegate.catalog import modules, names, search
from sluicegate.catalog.arguments import Checker
from sluicegate.catalog.masked import masked
from sluicegate.catalog.schema import Schema, SchemaError, normalize
from sluicegate.core.exact import Json
from sluicegate.core.model import Tool

Mask = tuple[str, ...] | None


class Entry:
    def __init__(self, tool: Tool, identifier: str, function: str) -> None:
        self.tool = tool
        self.identifier = identifier  # of its service
        self.function = function
        self._signatures: dict[Mask, str] = {}
        self._modules: dict[Mask, str] = {}

    @functools.cached_property
    def _input(self) -> Schema | str:
        try:
            return normalize(self.tool.input_schema)
        except SchemaError as error:
            return str(error)

    @functools.cached_property
    def checker(self) -> Checker | str:
        """Or why the tool's schema cannot be used."""
        try:
            return self._input if isinstance(self._input, str) else Checker(self._input)
        except SchemaError as error:
            return str(error)

    @property
    def parameters(self) -> dict[str, Json]:
        usable = self._input
        return dict(self.tool.input_schema if isinstance(usable, str) else usable.original)

    @functools.cached_property
    def terms(self) -> Counter[str]:
        properties = self.tool.input_schema.get("properties")
        details = " ".join(properties) if isinstance(properties, dict) else ""
        return search.weigh(self.tool.full_name, self.tool.description, details)

    def signature(self, mask: Mask) -> str:
        if mask not in self._signatures:
            self._signatures[mask] = modules.signature(self._function(mask))
        return self._signatures[mask]

    def module(self, mask: Mask) -> str:
        if mask not in self._modules:
            self._modules[mask] = modules.tool_module(self._function(mask))
        return self._modules[mask]

    def _function(self, mask: Mask) -> modules.Function:
        return modules.Function(
            self.tool, self.identifier, self.function, self._input, self._output(mask)
        )

    def _output(self, mask: Mask) -> Schema | None:
        if self.tool.output_schema is None:
            return None
        try:
            return masked(normalize(self.tool.output_schema), mask, self.tool.binding)
        except SchemaError:
            return None


class Listing:
    def __init__(self, tools: Iterable[Tool], identifier: str) -> None:
        self.source = tools
        by_name = {tool.name: tool for tool in tools}
        functions = names.function_names(by_name)
        self.entries = {
            name: Entry(tool, identifier, functions[name]) for name, tool in by_name.items()
        }
        # Later spellings win, so an upstream's own name always means its own tool.
        self._spellings = (
            {names.long_name(name): entry for name, entry in self.entries.items()}
            | {entry.function: entry for entry in self.entries.values()}
            | self.entries
        )

    def find(self, name: str) -> Entry | None:
        """By the upstream's name, or by a function's."""
        return self._spellings.get(name)

"""Names for the tools that the operator lists as ordinary MCP tools.

A name depends on the configuration alone, so that it never passes from one service to another
when a service is down or changes its tools.
"""

from collections.abc import Mapping

from sluicegate.core.model import Tool
from sluicegate.upstream.settings import ServiceSettings

_OUR_OWN = ("search_tools", "describe_tools", "execute", "call_tool")


class Exposure:
    def __init__(self, services: Mapping[str, ServiceSettings]) -> None:
        self._rules = {name: each.expose for name, each in services.items() if each.expose}

    def name(self, tool: Tool) -> str | None:
        """The upstream's own name, or `service__tool` if something else could have that too."""
        if not self._covers(tool.service, tool.name):
            return None
        name = self._name(tool.service, tool.name)
        return name if self.source(name) == (tool.service, tool.name) else None

    def source(self, name: str) -> tuple[str, str] | None:
        """The service and tool that an exposed name stands for, if the service has that tool."""
        # Prefixed readings first, so that no upstream can take a name that is another's.
        prefixed = [(s, name[len(s) + 2 :]) for s in self._rules if name.startswith(f"{s}__")]
        for service, tool in (*prefixed, *((service, name) for service in self._rules)):
            if self._covers(service, tool) and self._name(service, tool) == name:
                return service, tool
        return None

    def _name(self, service: str, tool: str) -> str:
        shared = sum(self._covers(other, tool) for other in self._rules) > 1
        return f"{service}__{tool}" if shared or tool in _OUR_OWN else tool

    def _covers(self, service: str, tool: str) -> bool:
        rule = self._rules.get(service, False)
        return rule if isinstance(rule, bool) else tool in rule

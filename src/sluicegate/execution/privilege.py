"""Least privilege: an execution's token covers the tools that its script names, and no more."""

from collections.abc import Iterable

from sluicegate.core.model import Principal
from sluicegate.core.scopes import covers, tool_scope
from sluicegate.discovery.view import View
from sluicegate.execution.mentions import Mention


def own_scopes(principal: Principal) -> list[str]:
    """All tools that the caller may use. A script never gets its caller's other scopes."""
    return [scope for scope in principal.scopes if scope.startswith("tools:")]


def least_scopes(mentions: Iterable[Mention], view: View, principal: Principal) -> list[str]:
    wanted: set[str] = set()
    for named, function in {(mention.service, mention.tool) for mention in mentions}:
        if named is None:
            return own_scopes(principal)
        if (service := view.service(named)) is None:
            continue
        if function is not None:
            tool = view.resolve(service, function)
            wanted.add(tool_scope(tool.full_name if tool else f"{service}.{function}"))
        elif covers(principal.scopes, whole := tool_scope(f"{service}.") + "*"):
            wanted.add(whole)
        else:
            wanted |= {tool_scope(tool.full_name) for tool in view.tools if tool.service == service}
    return sorted(scope for scope in wanted if covers(principal.scopes, scope))

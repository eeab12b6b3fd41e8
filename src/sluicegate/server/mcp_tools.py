"""The tools that an MCP client sees: our four, and those that the operator exposes."""

from collections.abc import Mapping
from typing import Annotated

import msgspec

from sluicegate.core import exact
from sluicegate.core.errors import Code, GatewayError
from sluicegate.core.exact import Json
from sluicegate.core.model import Principal, Report
from sluicegate.execution.skill import About
from sluicegate.gateway import Gateway

_TEXT = {"type": "string"}
_OBJECT = {"type": "object"}


def _tool(name: str, description: str, required: list[str], /, **properties: Json) -> Json:
    schema = {"type": "object", "properties": properties, "required": required}
    return {"name": name, "description": description, "inputSchema": schema}


# A model reads these in every conversation, so each word costs.
DEFINITIONS = [
    _tool(
        "search_tools",
        "Find tools and saved skills by keywords. Without a query, lists the services.",
        [],
        query=_TEXT,
        limit={"type": "integer"},
    ),
    _tool(
        "describe_tools",
        "TypeScript signatures for `service.tool` names. A service's name lists its tools.",
        ["names"],
        names={"type": "array", "items": _TEXT},
    ),
    _tool(
        "execute",
        "Run TypeScript in a sandbox. Services are globals: `await crm.getLead({id})` gives the "
        "decoded value or throws. Only what you log or return comes back, so keep data in the "
        "script. `fs` keeps files in /workspace. PII arrives as stable placeholders. Heed "
        "`notices`. `save_as` keeps a working script as a skill; `skill` runs one with `args`.",
        [],
        code=_TEXT,
        args=_OBJECT,
        skill=_TEXT,
        save_as={
            "type": "object",
            "properties": {"name": _TEXT, "description": _TEXT, "parameters": _OBJECT},
        },
    ),
    _tool(
        "call_tool",
        "Call one `service.tool` without a script. The whole result comes back.",
        ["name"],
        name=_TEXT,
        arguments=_OBJECT,
    ),
]
_OURS = frozenset(definition["name"] for definition in DEFINITIONS)


class _Arguments(msgspec.Struct, forbid_unknown_fields=True):
    pass


class _Search(_Arguments):
    query: str | None = None
    limit: Annotated[int, msgspec.Meta(ge=1, le=50)] | None = None


class _Describe(_Arguments):
    names: Annotated[list[str], msgspec.Meta(min_length=1, max_length=50)]


class _Skill(_Arguments):
    name: str
    description: str
    parameters: dict[str, Json] | None = None


class _Execute(_Arguments):
    code: str | None = None
    args: Json = None
    skill: str | None = None
    save_as: _Skill | None = None


class _CallTool(_Arguments):
    name: str
    arguments: Json = None


class UnknownToolError(Exception):
    pass


class McpTools:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._exposes = any(service.expose for service in gateway.config.services.values())

    async def definitions(self, principal: Principal) -> list[Json]:
        # No output schemas: a field mask or a placeholder would break them.
        exposed = (await self._gateway.directory.view(principal)).exposed if self._exposes else {}
        return DEFINITIONS + [
            {"name": name, "description": tool.description, "inputSchema": tool.input_schema}
            for name, tool in exposed.items()
        ]

    async def input_schema(self, principal: Principal, name: str) -> Mapping[str, Json] | None:
        """The schema of an exposed tool, which may mirror arguments in HTTP headers."""
        if name in _OURS or not self._exposes:
            return None
        directory = self._gateway.directory
        tool = await directory.find_exposed(name)
        return tool.input_schema if tool and await directory.shown(principal, tool) else None

    async def call(self, principal: Principal, name: str, arguments: Json) -> dict[str, Json]:
        """An MCP tool result. Failures are results too, so that the model can read them."""
        try:
            match name:
                case "call_tool":
                    call = msgspec.convert(arguments, _CallTool)
                    given = {} if call.arguments is None else call.arguments
                    return _reported(await self._gateway.call_tool(principal, call.name, given))
                case "execute":
                    request = msgspec.convert(arguments, _Execute)
                    return _reported(await self._execute(principal, request))
                case "search_tools":
                    return _text(await self._search(principal, msgspec.convert(arguments, _Search)))
                case "describe_tools":
                    names = msgspec.convert(arguments, _Describe).names
                    return await self._describe(principal, names)
            return await self._exposed(principal, name, arguments)
        except msgspec.ValidationError as problem:
            return _failed(GatewayError(Code.VALIDATION_FAILED, f"{name}: {problem}."))
        except GatewayError as error:
            return _failed(error)

    async def _execute(self, principal: Principal, request: _Execute) -> Report:
        executor, saving = self._gateway.executor, request.save_as
        if request.skill and not (request.code or saving):
            return await executor.run_skill(principal, request.skill, request.args)
        if request.code is None or request.skill:
            raise GatewayError(Code.VALIDATION_FAILED, "execute: give either `code` or `skill`.")
        about = About(saving.name, saving.description, saving.parameters) if saving else None
        return await executor.execute(principal, request.code, request.args, save_as=about)

    async def _search(self, principal: Principal, request: _Search) -> str:
        if request.query and request.query.strip():
            hits = await self._gateway.search(principal, request.query, request.limit or 5)
            if hits:
                return "\n".join(hit.text for hit in hits)
        view = await self._gateway.directory.view(principal)
        lines = [
            f"{service.name} (tools: {len(service.shown)}) {service.description}".strip()
            for service in view.services.values()
        ]
        heading = "Nothing matches. The services:" if request.query else "Services:"
        return "\n".join([heading, *lines]) if lines else "No tool is open to you."

    async def _describe(self, principal: Principal, names: list[str]) -> dict[str, Json]:
        view = await self._gateway.directory.view(principal)

        async def describe(name: str) -> str:
            if "." in name:
                return view.describe(name).text
            if name not in view.services:
                for skill in await self._gateway.skills.visible(principal):
                    if skill.name == name:
                        return skill.text
            return f"{name}: {', '.join(view.list_tools(name))}"

        texts, failures = [], 0
        for name in names:
            try:
                texts.append(await describe(name))
            except GatewayError as error:
                texts.append(error.message)
                failures += 1
        return _text("\n".join(texts)) | {"isError": failures == len(names)}

    async def _exposed(self, principal: Principal, name: str, arguments: Json) -> dict[str, Json]:
        """Shaped as the upstream's own result would be, for agents that know nothing of us."""
        tool = await self._gateway.directory.find_exposed(name)
        if tool is None:
            raise UnknownToolError(name)
        report = await self._gateway.call_tool(principal, tool.full_name, arguments)
        if report.error:
            return _failed(report.error)
        value = report.result
        items = value if isinstance(value, list) and any(map(_is_media, value)) else [value]
        notices = (f"Notice: {notice.message}" for notice in report.notices)
        result: dict[str, Json] = {"content": [*map(_block, (*items, *notices))], "isError": False}
        # Some clients show the model only the structured copy, which has no place for a notice.
        if isinstance(value, dict) and not (report.notices or _is_media(value)):
            result["structuredContent"] = value
        return result


def _is_media(value: Json) -> bool:
    match value:
        case {"type": "image" | "audio", "mimeType": str(), "data": str(), **rest}:
            return not rest
    return False


def _block(value: Json) -> Json:
    if _is_media(value):
        return value
    return {"type": "text", "text": value if isinstance(value, str) else exact.text(value)}


def _text(text: str) -> dict[str, Json]:
    return {"content": [_block(text)], "isError": False}


def _failed(error: GatewayError) -> dict[str, Json]:
    return _text(f"{error.code}: {error.message}") | {"isError": True}


def _reported(report: Report) -> dict[str, Json]:
    encoded = exact.dumps(report.to_json())
    structured = {"structuredContent": msgspec.Raw(encoded), "isError": not report.ok}
    return _text(encoded.decode()) | structured

"""Turns the forms in which models write a script into the one that the sandbox runs.

Every edit keeps its line breaks, so an error's line is the author's line.
"""

import bisect
import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from sluicegate.execution.imports import NAMESPACE, Import, is_type_only, renamings
from sluicegate.execution.syntax import (
    TYPES,
    VARIABLES,
    Syntax,
    bare,
    bound_names,
    line,
    parts,
    syntax_error,
    text,
)

_API = "$sluicegate"
_DEFAULT = f"{_API}Default"

_FUNCTIONS = {"arrow_function", "function_expression"}
_ERASED = TYPES | {"hash_bang_line", "import_statement"}
# Statements that do nothing where they stand.
_INERT = _ERASED | {
    "empty_statement",
    "export_statement",
    "function_declaration",
    "function_signature",
    "generator_function_declaration",
}
_SHORTHAND_OBJECT = re.compile(r"\{\s*[\w$]+\s*\}")  # the grammar reads `{ total }` as a block


@dataclass(frozen=True, slots=True)
class Forms:
    script: str  # for `Job.code`
    module: str  # for `Job.modules`
    exports: tuple[str, ...]


def rewrite(syntax: Syntax, imports: Sequence[Import]) -> Forms:
    body = _Body(syntax, imports)
    # Imported, a script with exports is a library, and its top level runs once.
    library = body.library() if body.exports else None
    script = body.script()
    # Any other script becomes one function, which runs it with the `args` that it is given.
    module = library or f"return {{ default: (args = null) => (async () => {{ {script} }})() }};"
    start = f"export default async ({_API}) => {{"
    return Forms(f"{start} {script} }};", f"{start} {module} }};", tuple(body.exports))


def edited(syntax: Syntax, edits: Mapping[tuple[int, int], str]) -> str:
    """The source with ranges of its bytes replaced, and every line where it was."""
    source, pieces, at = syntax.source, list[bytes](), 0
    for (start, end), code in sorted(edits.items()):
        if start >= at:  # else it lies inside something that was replaced whole
            pieces += source[at:start], code.encode(), b"\n" * source.count(b"\n", start, end)
            at = end
    return b"".join([*pieces, source[at:]]).decode()


class _Body:
    def __init__(self, syntax: Syntax, imports: Sequence[Import]) -> None:
        self._syntax = syntax
        self._imports = imports
        self._edits: dict[tuple[int, int], str] = {}
        self._hoisted: list[str] = []
        self._functions = _top_level_functions(syntax.statements)
        self._calls = _Calls(syntax, self._functions)
        self.exports: dict[str, str] = {}  # exported name to local name

        for statement in syntax.statements:
            if statement.type in _ERASED:
                self._replace(statement, ";")
            elif statement.type == "export_statement":
                self._export(statement)
            elif value := _module_exports(statement):
                self._export_default(statement, value)
        self._link()

    def library(self) -> str:
        fields = [f"[{json.dumps(name)}]: {local}" for name, local in self.exports.items()]
        exports = f"{{ {', '.join(fields)} }}"
        default = self._sole_export() or exports
        return self._render(f"return {{ default: {default}, ...{exports} }};", is_main=False)

    def script(self) -> str:
        """The script's value is what it returns, its entry function's, or its last expression."""
        entry = self.exports.get("default")
        if entry is None or entry in self._calls.started:
            entry = self._final_expression()
        ending = f'return typeof {entry} === "function" ? {entry}(args) : {entry};'
        return self._render(ending if entry else "", is_main=True)

    def _final_expression(self) -> str | None:
        """Return it if there is one. Gives the name of a value that is still to be called."""
        acting = [s for s in self._syntax.statements if _acts(s)]
        last = acting[-1] if acting else None
        if last and last.type == "statement_block" and _SHORTHAND_OBJECT.fullmatch(text(last)):
            value = last
        elif last and last.type == "expression_statement":
            value = parts(last)[0]
        else:
            return self._uncalled_entry(acting)
        name = text(bare(value))
        if name in self._functions:
            return None if name in self._calls.started else name
        if bare(value).type in _FUNCTIONS:
            self._surround(value, f"const {_API}Entry = (", ");")
            return f"{_API}Entry"
        if value.type != "internal_module":
            self._surround(value, "return (", ");")
        return None

    def _uncalled_entry(self, acting: Sequence[Node]) -> str | None:
        """A function that the author must have meant to run, since nothing else would."""
        unused = self._functions.keys() - self._calls.used
        if "main" in self._functions and "main" not in self._calls.started:
            return "main"
        if not all(_only_declares(statement) for statement in acting):
            return None
        return unused.pop() if len(unused) == 1 else None

    def _sole_export(self) -> str | None:
        functions = [local for local in self.exports.values() if local in self._functions]
        return functions[0] if len(functions) == 1 else None

    def _export(self, statement: Node) -> None:
        declaration = statement.child_by_field_name("declaration")
        is_default = any(child.type in ("default", "=") for child in statement.children)
        if is_type_only(statement) or (declaration and declaration.type in TYPES):
            self._replace(statement, ";")
        elif statement.child_by_field_name("source"):
            raise syntax_error("Import a name first, and then export it.", line(statement))
        elif declaration:
            self._edits[statement.start_byte, declaration.start_byte] = ";"
            for name in bound_names(declaration):
                self.exports["default" if is_default else name] = name
        elif is_default:
            self._export_default(statement, parts(statement)[-1])
        else:
            self._replace(statement, ";")
            for braces in parts(statement):
                self.exports |= {alias: name for name, alias in renamings(braces)}

    def _export_default(self, statement: Node, value: Node) -> None:
        self._edits[statement.start_byte, value.start_byte] = f"const {_DEFAULT} = ("
        self._edits[value.end_byte, value.end_byte] = ");"
        name = text(bare(value))
        self.exports["default"] = name if name in self._functions else _DEFAULT

    def _link(self) -> None:
        statements = self._syntax.statements
        first_act = next((s.start_byte for s in statements if s.type not in _ERASED), None)
        for number, found in enumerate(self._imports):
            if found.specifier is None:
                continue  # left to the sandbox, which can load nothing
            load = f"{_API}.import({json.dumps(found.specifier)})"
            if found.form == "dynamic":
                self._replace(found.node, load)
                continue
            module = f"{_API}{number}"
            code = f"const {module} = await {load};"
            for name, local in found.names:
                value = module if name == NAMESPACE else f"{module}[{json.dumps(name)}]"
                code += f" const {local} = {value};"
            if found.form == "require":
                self._replace(found.node, module)
                self._hoisted.append(code)
            elif first_act is None or found.node.start_byte < first_act:
                self._replace(found.node, code)
            else:
                self._hoisted.append(code)  # as in a module, an import holds from the start

    def _replace(self, node: Node, code: str) -> None:
        self._edits[node.start_byte, node.end_byte] = code

    def _surround(self, node: Node, before: str, after: str) -> None:
        self._edits[node.start_byte, node.start_byte] = before
        self._edits[node.end_byte, node.end_byte] = after

    def _render(self, ending: str, *, is_main: bool) -> str:
        edits = dict(self._edits)
        for place in self._syntax.all("meta_property"):
            access = place.parent.node
            if text(place.node) == "import.meta" and text(access) == "import.meta.main":
                edits[access.start_byte, access.end_byte] = json.dumps(is_main)
        return f"{' '.join(self._hoisted)}{edited(self._syntax, edits)}\n;{ending}"


class _Calls:
    """Which top-level functions the script uses itself. One that it starts must not run twice."""

    def __init__(self, syntax: Syntax, functions: Mapping[str, Node]) -> None:
        spans = sorted((node.start_byte, node.end_byte, name) for name, node in functions.items())
        uses: defaultdict[str | None, set[str]] = defaultdict(set)  # by user; None is the top level
        for name in functions:
            for place in syntax.uses.get(name, ()):
                at = place.node.start_byte
                _, end, around = spans[bisect.bisect(spans, (at + 1,)) - 1]
                user = around if functions[around].start_byte <= at < end else None
                if user != name and not _only_names(place.wrapped.parent.node):
                    uses[user].add(name)
        self.used = set[str]().union(*uses.values())
        self.started: set[str] = set()
        reached = uses[None]
        while reached:
            self.started |= reached
            reached = set[str]().union(*(uses[name] for name in reached)) - self.started


def _acts(statement: Node) -> bool:
    return statement.type not in _INERT and not _module_exports(statement)


def _only_declares(statement: Node) -> bool:
    if statement.type in VARIABLES:
        values = [part.child_by_field_name("value") for part in parts(statement)]
        return not any(value and bare(value).type == "await_expression" for value in values)
    return statement.type in ("class_declaration", "enum_declaration")


def _only_names(parent: Node) -> bool:
    """Whether a function that stands in `parent` is only exported or pointed at."""
    naming = ("export_statement", "export_specifier", "expression_statement")
    return parent.type in naming or _assigns_exports(parent)


def _assigns_exports(node: Node) -> bool:
    is_assignment = node.type == "assignment_expression"
    return is_assignment and text(node.child_by_field_name("left")) == "module.exports"


def _module_exports(statement: Node) -> Node | None:
    """The `x` of `module.exports = x`."""
    if statement.type == "expression_statement" and _assigns_exports(parts(statement)[0]):
        return parts(statement)[0].child_by_field_name("right")
    return None


def _top_level_functions(statements: Sequence[Node]) -> dict[str, Node]:
    functions = {}
    for statement in statements:
        declaration = statement.child_by_field_name("declaration") or statement
        for node in parts(declaration) if declaration.type in VARIABLES else [declaration]:
            value = (
                node.child_by_field_name("value") if node.type == "variable_declarator" else None
            )
            if node.type == "function_declaration" or (value and bare(value).type in _FUNCTIONS):
                functions[text(node.child_by_field_name("name"))] = node
    return functions

"""Checks arguments against a schema, and says what is wrong without quoting any value."""

import functools
from collections.abc import Iterable

import jsonschema_rs

from sluicegate.catalog.schema import Schema, SchemaError
from sluicegate.core import exact
from sluicegate.core.exact import Json
from sluicegate.core.settings import did_you_mean

_LINEAR = jsonschema_rs.RegexOptions()  # an engine that cannot backtrack
_MOST_QUOTED = 300

_MUST = {
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "exclusiveMinimum": "must be more than {}",
    "exclusiveMaximum": "must be less than {}",
    "multipleOf": "must be a multiple of {}",
    "minLength": "must have at least {} characters",
    "maxLength": "must have at most {} characters",
    "minItems": "must have at least {} items",
    "maxItems": "must have at most {} items",
    "minProperties": "must have at least {} properties",
    "maxProperties": "must have at most {} properties",
    "pattern": "must match the pattern {}",
    "const": "must be {}",
    "enum": "must be one of {}",
}


class Checker:
    """A schema, compiled once. Numbers are compared exactly, and `format` is only a hint."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._declared = {
            name
            for node in schema.nodes()
            for name in (*node.get("properties", ()), *node.get("required", ()))
        }
        self._loosely = not all(_is_linear(p) for node in schema.nodes() for p in _patterns(node))
        self._judge = _compile(schema.document(self._checkable))

    def problem(self, value: Json) -> str | None:
        """What is wrong with `value`, in words that come from the schema alone."""
        if self._judge.is_valid(value):
            return None
        try:
            self._explainer.validate(value)
        except jsonschema_rs.ValidationError as error:
            return self._explain(error)
        return "the arguments do not fit the schema."

    def _checkable(self, node: dict[str, Json]) -> Json:
        """Leaves patterns that need backtracking to the upstream, and never refuses more for it."""
        if not self._loosely:
            return node
        unsure = {"not", "if", "maxContains", "unevaluatedItems", "unevaluatedProperties"}
        if not _is_linear(node.get("pattern", "")):
            unsure.add("pattern")
        if not all(map(_is_linear, node.get("patternProperties", ()))):
            unsure |= {"patternProperties", "additionalProperties"}
        node = {key: value for key, value in node.items() if key not in unsure}
        return _also(node, [{"anyOf": node.pop("oneOf")}] if "oneOf" in node else [])

    @functools.cached_property
    def _explainer(self) -> jsonschema_rs.Validator:
        return _compile(self._schema.document(self._explainable))

    def _explainable(self, node: dict[str, Json]) -> Json:
        """The same test, but an error follows at most one branch of a union.

        The library explains every branch, which takes exponential time if the union is recursive.
        Under `not` it explains none.
        """
        node, tests = self._checkable(node), []
        for part in (node, *node.get("allOf", ())):
            for keyword in ("anyOf", "oneOf"):
                if isinstance(part, dict) and (branches := part.pop(keyword, None)):
                    for kind in ("object", "array", "string", "number"):
                        fitting = [branch for branch in branches if self._admits(branch, kind)]
                        if len(fitting) == 1:
                            tests.append({"if": {"type": kind}, "then": fitting[0]})
                    tests.append({"not": {"not": {keyword: branches}}})
        return _also(node, tests)

    def _admits(self, node: Json, kind: str) -> bool:
        if isinstance(node, bool):
            return node
        if "$ref" in node and not self._admits(self._schema.target(node), kind):
            return False
        types = node.get("type", [kind])
        return kind in types or (kind == "number" and "integer" in types)

    def _explain(self, error: jsonschema_rs.ValidationError) -> str:
        keyword, detail, path = error.kind.name, error.kind.value, error.instance_path
        if keyword == "required":
            return f"{self._place([*path, detail])} is missing."
        if keyword in ("additionalProperties", "unevaluatedProperties"):
            hint = did_you_mean(detail[0], self._declared)
            return f"{self._place(path)} must not have properties beyond those listed.{hint}"
        if keyword == "type":
            return f"{self._place(path)} must be of type {' or '.join(detail)}."
        if keyword in _MUST:
            wanted = exact.text(detail)
            wanted = wanted if len(wanted) <= _MOST_QUOTED else f"{wanted[:_MOST_QUOTED]}..."
            return f"{self._place(path)} {_MUST[keyword].format(wanted)}."
        if keyword == "uniqueItems":
            return f"{self._place(path)} must not repeat an item."
        return f"{self._place(path)} must have a form that the schema allows."

    def _place(self, path: Iterable[str | int]) -> str:
        # A key that the schema does not name is the caller's data.
        steps = (
            f"[{step}]" if isinstance(step, int) else f".{step if step in self._declared else '*'}"
            for step in path
        )
        place = "".join(steps).removeprefix(".")
        return f"`{place}`" if place else "the arguments"


def _also(node: dict[str, Json], tests: list[Json]) -> dict[str, Json]:
    return node | {"allOf": [*node.get("allOf", ()), *tests]} if tests else node


def _patterns(node: dict[str, Json]) -> list[str]:
    return [*node.get("patternProperties", ()), *([node["pattern"]] if "pattern" in node else ())]


@functools.lru_cache(maxsize=1024)
def _is_linear(pattern: str) -> bool:
    try:
        _compile({"pattern": pattern})
    except SchemaError:
        return False
    return True


def _compile(document: Json) -> jsonschema_rs.Validator:
    try:
        return jsonschema_rs.validator_for(
            document, offline=True, validate_formats=False, pattern_options=_LINEAR, mask="value"
        )
    except (ValueError, jsonschema_rs.ReferencingError):
        raise SchemaError("is not valid JSON Schema") from None

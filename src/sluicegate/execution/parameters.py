"""A skill's parameter schema. An agent wrote it, so checking against it must stay cheap.

Only keywords whose cost is linear are accepted: no pattern, reference or `uniqueItems`.
"""

import time
from collections.abc import Callable, Mapping
from typing import Any

from jsonschema import Draft202012Validator, SchemaError, validators

from sluicegate.core.errors import Code, GatewayError
from sluicegate.core.exact import Json

_CPU_SECONDS = 2
_MAX_DEPTH = 12
_NOTES = {"$schema", "$comment", "title", "description", "default", "examples", "format"}
_RULES = (
    *("type", "enum", "const", "required", "properties", "additionalProperties", "items", "anyOf"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    *("minLength", "maxLength", "minItems", "maxItems"),
)


def check_schema(schema: Mapping[str, Json]) -> None:
    _check_keywords(schema, _MAX_DEPTH)
    try:
        Draft202012Validator.check_schema(dict(schema))
    except SchemaError as error:
        raise _invalid(f"The parameter schema is not valid at {error.json_path}.") from None


def check_args(schema: Mapping[str, Json], args: Json) -> None:
    """The message quotes the schema and never the values, which are not masked here."""
    deadline = time.thread_time() + _CPU_SECONDS

    def timed(rule: Callable[..., Any]) -> Callable[..., Any]:
        def check(*arguments: Any) -> Any:
            if time.thread_time() > deadline:
                raise GatewayError(Code.LIMIT_EXCEEDED, "`args` take too long to check.")
            return rule(*arguments)

        return check

    rules = {name: timed(Draft202012Validator.VALIDATORS[name]) for name in _RULES}
    validator = validators.create(Draft202012Validator.META_SCHEMA, rules)
    if error := next(validator(dict(schema)).iter_errors(args), None):
        place = "/".join(map(str, error.absolute_schema_path))
        detail = error.message if error.validator == "required" else f"it breaks {place}"
        raise _invalid(f"`args` do not fit the skill: {detail}.", parameters=schema)


def _check_keywords(schema: Json, depth: int) -> None:
    if not isinstance(schema, Mapping):
        return  # true, false, or something that `check_schema` refuses
    if depth == 0:
        raise _invalid(f"A parameter schema nests at most {_MAX_DEPTH} levels.")
    # Below the top, `$schema` would switch to a validator without the deadline.
    notes = _NOTES if depth == _MAX_DEPTH else _NOTES - {"$schema"}
    if schema.keys() - notes - set(_RULES):
        raise _invalid(
            f"A parameter schema may use only {', '.join(_RULES)}, and descriptions. Put the names "
            "of `args` under `properties`, and check anything else in the script."
        )
    properties, choices = schema.get("properties"), schema.get("anyOf")
    for inner in (
        schema.get("items"),
        schema.get("additionalProperties"),
        *(properties.values() if isinstance(properties, dict) else ()),
        *(choices if isinstance(choices, list) else ()),
    ):
        _check_keywords(inner, depth - 1)


def _invalid(message: str, **details: Json) -> GatewayError:
    return GatewayError(Code.VALIDATION_FAILED, message, details=details)

"""Hypothesis strategies for tool names, JSON Schemas, and values."""

from decimal import Decimal

from hypothesis import strategies as st

AWKWARD = [
    *("a", "b", "x-y", "__proto__", "constructor", "toString", "new", "class", "", "1", "查询"),
    *("*/", "`${x}`", '"', "\\", "\u2028", "\n// @ts-nocheck", "\u202e", "a b", "$ref", "type"),
]
texts = st.sampled_from(AWKWARD) | st.text(max_size=6)
numbers = st.integers(-3, 3) | st.sampled_from([2**53 + 1, Decimal("0.5"), Decimal("-2.25")])
scalars = st.none() | st.booleans() | numbers | texts
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)

TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"]
DEFINED = ["Input", "a-b", "aB", "Promise", "节点"]
references = st.sampled_from(["#", *(f"#/$defs/{name}" for name in DEFINED)])
KEYWORDS = [
    *("type", "properties", "required", "items", "prefixItems", "additionalProperties", "enum"),
    *("const", "anyOf", "oneOf", "allOf", "not", "if", "then", "$ref", "$defs", "definitions"),
    *("$id", "$anchor", "$schema", "pattern", "patternProperties", "nullable", "dependencies"),
    *("minimum", "exclusiveMinimum", "multipleOf", "minItems", "description", "default"),
    *("additionalItems", "dependentRequired", "deprecated", "unevaluatedProperties"),
]

# Any JSON at all, in which keywords turn up in the wrong places with the wrong values.
junk = st.dictionaries(
    st.sampled_from(KEYWORDS),
    st.recursive(
        scalars
        | st.sampled_from([*TYPES, "#/properties", "#/anyOf/0", "#/items", "("])
        | references,
        lambda inner: (
            st.lists(inner, max_size=3)
            | st.dictionaries(st.sampled_from([*KEYWORDS, *DEFINED]), inner, max_size=4)
        ),
        max_leaves=12,
    ),
    max_size=5,
)


def _compound(inner):
    several = st.lists(inner, min_size=1, max_size=3)
    part = inner | references.map(lambda address: {"$ref": address})
    return st.one_of(
        _object(part),
        st.fixed_dictionaries(
            {"type": st.just("array")},
            optional={"items": part, "prefixItems": several, "minItems": st.integers(0, 2)},
        ),
        st.dictionaries(st.sampled_from(["anyOf", "oneOf", "allOf"]), several, max_size=2),
        st.fixed_dictionaries({"not": inner}),
    )


def _object(inner):
    return st.fixed_dictionaries(
        {"type": st.just("object"), "properties": st.dictionaries(texts, inner, max_size=3)},
        optional={
            "required": st.lists(texts, max_size=2, unique=True),
            "additionalProperties": st.booleans() | inner,
            "description": texts,
        },
    )


_simple = st.one_of(
    st.booleans(),
    st.fixed_dictionaries({"enum": st.lists(values, max_size=3)}),
    st.fixed_dictionaries({"const": scalars}),
    st.fixed_dictionaries(
        {
            "type": st.sampled_from(TYPES)
            | st.lists(st.sampled_from(TYPES), min_size=1, unique=True)
        },
        optional={"description": texts, "default": values, "minimum": numbers},
    ),
)
subschemas = st.recursive(_simple, _compound, max_leaves=5)

# Valid JSON Schema 2020-12, for a tool's arguments.
schemas = st.builds(
    lambda root, definitions: root | {"$defs": definitions},
    _object(subschemas | references.map(lambda address: {"$ref": address})),
    st.fixed_dictionaries(dict.fromkeys(DEFINED, subschemas)),
)


def examples(schema, root=None, depth=0):
    """Values shaped after `schema`, which often fit it and often just miss."""
    root = root or schema
    if isinstance(schema, bool) or depth > 3:
        return scalars

    def inside(child):
        return examples(child, root, depth + 1)

    if "$ref" in schema:
        return inside(root["$defs"].get(schema["$ref"].removeprefix("#/$defs/"), root))
    if options := schema.get("enum") or ([schema["const"]] if "const" in schema else None):
        return st.sampled_from(options)
    if branches := [b for key in ("anyOf", "oneOf", "allOf") for b in schema.get(key, ())]:
        return st.one_of(*map(inside, branches))
    if schema.get("type") == "object":
        listed = {name: inside(child) for name, child in schema.get("properties", {}).items()}
        required = {name: listed.pop(name, scalars) for name in schema.get("required", ())}
        return st.fixed_dictionaries(required, optional=listed)
    if "prefixItems" in schema:
        return st.tuples(*map(inside, schema["prefixItems"])).map(list)
    if schema.get("type") == "array":
        return st.lists(inside(schema.get("items", True)), max_size=2)
    return scalars

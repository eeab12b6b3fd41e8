"""How values are written on a page."""

FILTERS: dict[str, object] = {}

"""The ratios as an SVG bar chart."""

from collections.abc import Mapping, Sequence
from html import escape
from statistics import median

_LEFT, _UNIT, _ROW = 330, 170, 34


def plot(ratios: Mapping[str, tuple[Sequence[float], float | None]]) -> str:
    """A bar for each median, a line for its range, and a tick for its target."""
    height = _ROW * len(ratios) + 64
    widest = max(2.0, *(max(rounds) for rounds, _ in ratios.values()))
    unit = min(_UNIT, 400 / widest)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 {height}" '
        'font-family="sans-serif" font-size="13"><rect width="100%" height="100%" fill="#fff"/>',
        '<text x="12" y="22" font-weight="bold">Sluicegate\'s time over FastMCP\'s. '
        "Shorter is better; the red tick is the target.</text>",
    ]
    for row, (name, (rounds, target)) in enumerate(ratios.items()):
        y = 54 + _ROW * row
        low, middle, high = (_LEFT + unit * pick(rounds) for pick in (min, median, max))
        parts += [
            f'<text x="{_LEFT - 10}" y="{y + 4}" text-anchor="end">{escape(name)}</text>',
            f'<path d="M{_LEFT} {y}H{middle:.0f}" stroke="#6aa6d6" stroke-width="18"/>',
            f'<path d="M{low:.0f} {y}H{high:.0f}" stroke="#123" stroke-width="2"/>',
            f'<text x="788" y="{y + 4}" text-anchor="end">{median(rounds):.2f}</text>',
        ]
        if target:
            x = _LEFT + unit * target
            parts.append(f'<path d="M{x:.0f} {y - 12}v24" stroke="#c22" stroke-width="3"/>')
    x = _LEFT + unit
    parts += [
        f'<path d="M{x:.0f} 36V{height - 24}" stroke="#666" stroke-dasharray="3"/>',
        f'<text x="{x:.0f}" y="{height - 8}" text-anchor="middle">FastMCP</text></svg>',
    ]
    return "\n".join(parts) + "\n"

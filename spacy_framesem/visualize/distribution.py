"""A plot of counts against their rank."""

import math
from collections.abc import Iterable

_LEFT, _TOP, _WIDTH, _HEIGHT = 70, 20, 540, 330


def rank_plot(counts: Iterable[int]) -> str:
    """An SVG of how often each rule is seen, commonest first, on logarithmic axes."""
    ranked = sorted(counts, reverse=True)
    across, up = (max(1, math.ceil(math.log10(most))) for most in (len(ranked) or 1, max(ranked, default=1)))

    def x(rank: int) -> float:
        return round(_LEFT + _WIDTH * math.log10(rank) / across, 1)

    def y(count: int) -> float:
        return round(_TOP + _HEIGHT * (1 - math.log10(count) / up), 1)

    points = dict.fromkeys(f"{x(rank)},{y(count)}" for rank, count in enumerate(ranked, 1))
    columns, rows = ([10**power for power in range(most + 1)] for most in (across, up))
    grid = "".join(
        [*(f"M{x(tick)} {_TOP}v{_HEIGHT}" for tick in columns), *(f"M{_LEFT} {y(tick)}h{_WIDTH}" for tick in rows)]
    )
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 400" font-family="sans-serif" font-size="13">',
        '<title>Rule distribution</title><rect width="640" height="400" fill="white"/>',
        f'<path d="{grid}" stroke="#ddd"/>',
        f'<polyline points="{" ".join(points)}" fill="none" stroke="#1d55c4" stroke-width="2"/>',
        *(f'<text x="{x(tick)}" y="368" text-anchor="middle">{tick:,}</text>' for tick in columns),
        *(f'<text x="62" y="{y(tick) + 4}" text-anchor="end">{tick:,}</text>' for tick in rows),
        '<text x="340" y="390" text-anchor="middle">Rank of the rule</text>',
        '<text transform="translate(16 185) rotate(-90)" text-anchor="middle">Times seen</text></svg>\n',
    ]
    return "\n".join(parts)

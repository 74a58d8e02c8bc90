# SPDX-License-Identifier: LGPL-2.1-or-later
"""The ratios to the peers as a bar chart in SVG, whose bars start at 1 on a logarithmic axis."""

import math
from xml.sax.saxutils import escape

from .report import duration, result

WIDTH, LEFT, RIGHT, TOP, LINE = 900, 190, 590, 84, 26
INK, FAINT, RULE = "#1f2328", "#59636e", "#d8dee4"
BAR, MISSED_BAR = "#3584e4", "#e5a50a"


def text(x, y, words, anchor="start", colour=INK, size=13, weight="normal"):
    return (
        f'<text x="{x:.1f}" y="{y + 4.5:.1f}" text-anchor="{anchor}" fill="{colour}" '
        f'font-size="{size}" font-weight="{weight}">{escape(words)}</text>'
    )


def line(x1, y1, x2, y2, colour, width=1):
    return (
        f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{colour}" stroke-width="{width}"/>'
    )


def diamond(x, y):
    return f'<path d="M{x:.1f} {y - 6:.1f}l5 6l-5 6l-5 -6z" fill="#fff" stroke="{INK}"/>'


def render(machine, rows):
    """Returns the chart of the rows that race a peer, or None if there are none."""
    rows = [
        row
        for row in rows
        if row.unit == "×" and row.peer_seconds and row.name.startswith(("cpu/", "job/", "gpu/"))
    ]
    if not rows:
        return None

    values = [1, 2, *(v for row in rows for v in (row.low, row.high, row.at_least or 1))]
    first, last = math.floor(math.log2(min(values))), math.ceil(math.log2(max(values)))
    bottom = TOP + LINE * len(rows)

    def x_of(ratio):
        return LEFT + (RIGHT - LEFT) * (math.log2(ratio) - first) / (last - first)

    shapes = [
        text(20, 26, "Times as fast as the fastest peer", size=17, weight="bold"),
        text(
            20,
            50,
            f"{machine['cpu']}, {machine['threads']} threads, float32. Bars are medians and lines "
            "their quartiles. A diamond is the target; an amber bar misses it.",
            colour=FAINT,
            size=12,
        ),
    ]
    for power in range(first, last + 1):
        x = x_of(2**power)
        shapes.append(line(x, TOP - 6, x, bottom, RULE if power else FAINT))
        shapes.append(text(x, bottom + 14, f"{2**power:g}×", "middle", FAINT))

    for index, row in enumerate(rows):
        y = TOP + LINE * (index + 0.5)
        colour = MISSED_BAR if row.verdict in ("missed", "near") else BAR
        times = f"{duration(row.seconds)}; {row.peer} {duration(row.peer_seconds)}"
        shapes += [
            text(LEFT - 14, y, row.name, "end"),
            line(x_of(1), y, x_of(row.figure), y, colour, 16),
            line(x_of(row.low), y, x_of(row.high), y, INK, 1.5),
            *([diamond(x_of(row.at_least), y)] if row.at_least else []),
            text(RIGHT + 66, y, result(row), "end", weight="bold"),
            text(RIGHT + 80, y, times, colour=FAINT),
        ]

    size = f'width="{WIDTH}" height="{bottom + 40}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WIDTH} {bottom + 40}"'
            ' font-family="sans-serif">',
            f'<rect {size} fill="#fff"/>',
            *shapes,
            "</svg>\n",
        ]
    )

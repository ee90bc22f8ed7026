"""Draws speed-ups as horizontal bars on a logarithmic scale, in SVG."""

import math
from dataclasses import dataclass
from html import escape

WIDTH = 720
LEFT = 130
RIGHT = 50
TOP = 64
ROW_GAP = 8
BAR_HEIGHT = 11
COLOURS = ["#0b6e99", "#e8973a"]


@dataclass
class Row:
    name: str
    is_real_program: bool
    ratios: list[float]  # One for each rival.


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def heading(rivals: list[str]) -> list[str]:
    parts = [text(LEFT, 22, "How many times faster spry is", 'font-size="15" font-weight="bold"')]
    parts.append(text(WIDTH - RIGHT, 44, "Real programs are in bold", 'text-anchor="end"'))
    for place, (rival, colour) in enumerate(zip(rivals, COLOURS)):
        x = LEFT + 100 * place
        parts += [box(x, 34, BAR_HEIGHT, BAR_HEIGHT, colour), text(x + 16, 44, f"than {rival}")]
    return parts


def draw(rivals: list[str], rows: list[Row]) -> str:
    bars_height = BAR_HEIGHT * len(rivals)
    bottom = TOP + (bars_height + ROW_GAP) * len(rows)
    largest = max(2, *(max(row.ratios) for row in rows))

    def length(ratio: float) -> float:
        return (WIDTH - LEFT - RIGHT) * max(math.log(ratio), 0) / math.log(largest)

    parts = [box(0, 0, WIDTH, bottom + 26, "#fff"), *heading(rivals)]
    for tick in (step * 10**power for power in range(5) for step in (1, 2, 5)):
        if tick <= largest:
            parts.append(box(LEFT + length(tick), TOP - 6, 1, bottom - TOP + 6, "#ddd"))
            parts.append(text(LEFT + length(tick), bottom + 16, f"{tick}×", 'text-anchor="middle"'))
    for place, row in enumerate(sorted(rows, key=lambda each: -each.ratios[0])):
        y = TOP + (bars_height + ROW_GAP) * place
        style = 'text-anchor="end"' + (' font-weight="bold"' if row.is_real_program else "")
        parts.append(text(LEFT - 8, y + bars_height / 2 + 4, row.name, style))
        for ratio, colour in zip(row.ratios, COLOURS):
            parts.append(box(LEFT, y, length(ratio), BAR_HEIGHT, colour))
            parts.append(text(LEFT + length(ratio) + 4, y + 9.5, f"{ratio:.1f}", 'font-size="10"'))
            y += BAR_HEIGHT
    start = (f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 26}" '
             'font-family="sans-serif" font-size="12" fill="#222">')
    return "\n".join([start, *parts, "</svg>", ""])

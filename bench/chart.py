#!/usr/bin/env python3
"""Draws docs/speedups.svg from the first table of docs/performance.md."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path

PAGE = Path(__file__).resolve().parents[1] / "docs/performance.md"

# The chart has no background, and these colours have a contrast of about 4 to 1 on both a white and a dark page.
TEXT, FASTER, SLOWER = "#767b82", "#2f81d6", "#d2601a"
WIDTH, PLOT_LEFT, PLOT_RIGHT, PLOT_TOP, ROW_HEIGHT = 860, 470, 810, 56, 26


@dataclass(frozen=True)
class Bar:
    device: str
    case: str
    against: str
    figure: str


def ratio(figure: str) -> float:
    return float(figure.removesuffix("x").replace(",", ""))


def read_bars(page: str) -> list[Bar]:
    table = re.findall(r"(?:^\|.*\n)+", page, re.MULTILINE)[0]
    return [Bar(*(cell.strip() for cell in row.split("|")[1:-1])) for row in table.splitlines()[2:]]


def text(x: float, y: float, content: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}">{escape(content)}</text>'


def draw(bars: list[Bar]) -> Iterator[str]:
    """Each bar starts at 1x, on a logarithmic axis, so a loss points left as far as an equal gain points right."""
    powers = [math.log2(ratio(bar.figure)) for bar in bars]
    low, high = math.floor(min(-1, *powers)), math.ceil(max(1, *powers))
    bottom = PLOT_TOP + ROW_HEIGHT * len(bars)

    def x(power: float) -> float:
        return PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * (power - low) / (high - low)

    size = f'width="{WIDTH}" height="{bottom + 4}" viewBox="0 0 {WIDTH} {bottom + 4}"'
    yield f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" fill="{TEXT}">'
    yield text(0, 18, "kernelbind's speed-up over other tools. Right of 1x, kernelbind is faster.")
    for tick in range(low, high + 1):
        yield text(x(tick), PLOT_TOP - 8, f"{2.0**tick:g}x", "middle")
        yield f'<path d="M{x(tick):.0f} {PLOT_TOP}V{bottom}" stroke="{TEXT}" opacity="{0.25 if tick else 1}"/>'
    for row, (bar, power) in enumerate(zip(bars, powers, strict=True)):
        top = PLOT_TOP + ROW_HEIGHT * row
        left, right = sorted((x(0), x(power)))
        colour = FASTER if power >= 0 else SLOWER
        yield text(0, top + 17, bar.device)
        yield text(42, top + 17, bar.case)
        yield text(PLOT_LEFT - 160, top + 17, f"against {bar.against}")
        yield f'<rect x="{left:.1f}" y="{top + 5}" width="{right - left:.1f}" height="16" fill="{colour}"/>'
        yield text(right + 6, top + 17, bar.figure)
    yield "</svg>"


def main() -> None:
    PAGE.with_name("speedups.svg").write_text("\n".join(draw(read_bars(PAGE.read_text()))) + "\n")


if __name__ == "__main__":
    main()

"""Draws strew's speed-ups as an SVG chart, from the FILE of `./dev bench peers --benchmark_out=FILE`."""

import argparse
import json
import math
from html import escape
from pathlib import Path

LEFT, WIDTH, TOP, ROW = 270, 470, 52, 26
TICKS = (1, 2, 5, 10, 20, 50)
SERIES = (("torch", "over PyTorch's own op", "#1f6fb2"), ("peer", "over the fastest peer", "#e08a1e"))


def x_of(ratio: float) -> float:
    """A log scale from half speed to the last tick and a little more."""
    return LEFT + WIDTH * math.log(max(ratio, 0.5) * 2) / math.log(TICKS[-1] * 3)


def text(x: float, y: float, content: str, anchor: str = "start", colour: str = "#222") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{escape(content)}</text>'


def draw(rows: dict[str, dict[str, float]]) -> str:
    bottom = TOP + ROW * len(rows)
    parts = ['<rect width="100%" height="100%" fill="#fff"/>', text(10, 20, "strew's speed-up on one thread")]
    for i, (_, label, colour) in enumerate(SERIES):
        parts.append(text(LEFT + 200 * i, 20, f"■ {label}", colour=colour))
    for tick in TICKS:
        colour = "#222" if tick == 1 else "#ddd"
        parts.append(f'<path d="M{x_of(tick):.0f} {TOP - 4}V{bottom}" stroke="{colour}"/>')
        parts.append(text(x_of(tick), TOP - 9, f"{tick}x", "middle"))
    for i, (name, row) in enumerate(rows.items()):
        parts.append(text(LEFT - 8, TOP + ROW * i + 14, name, "end"))
        for j, (key, _, colour) in enumerate(SERIES):
            ratio = row[key] / (row["real_time"] * 1e-9)
            y = TOP + ROW * i + 5 + 11 * j
            parts.append(
                f'<path d="M{x_of(1):.0f} {y}H{x_of(ratio):.0f}" stroke="{colour}" stroke-width="9"/>'
            )
            parts.append(text(x_of(max(ratio, 1)) + 4, y + 4, f"{ratio:.1f}", colour=colour))
    size = f'width="{LEFT + WIDTH + 30}" height="{bottom + 8}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">'
    return "\n".join([head, *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("chart", type=Path)
    parser.add_argument("workloads", nargs="+", help="the rows to draw")
    arguments = parser.parse_args()
    results = json.loads(arguments.results.read_bytes())["benchmarks"]
    found = {
        row["name"].split("/threads:1/")[0]: row
        for row in results
        if "torch" in row and row.get("aggregate_name", "median") == "median"
    }
    if missing := [name for name in arguments.workloads if name not in found]:
        parser.error(f"{arguments.results} has no one-thread result beside PyTorch for {', '.join(missing)}")
    arguments.chart.write_text(draw({name: found[name] for name in arguments.workloads}), encoding="utf-8")


if __name__ == "__main__":
    main()

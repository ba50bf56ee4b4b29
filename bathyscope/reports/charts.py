"""Line and scatter charts as inline SVG."""

import math
from collections.abc import Mapping

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.reports.page import Html, tag

SIDE_PX, LEFT_PX, TOP_PX = 260, 56, 26
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
MOST_POINTS = 1500

Range = tuple[float, float]


def _ticks(low: float, high: float) -> list[float]:
    power = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(power * multiple for multiple in (1, 2, 5, 10) if (high - low) / (power * multiple) <= 5.001)
    return [index * step for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def chart(
    x_label: str,
    y_label: str,
    series: Mapping[str, Array],
    x: Range = (0, 1),
    y: Range = (0, 1),
    dots: tuple[str, ...] = (),
) -> Html:
    """Each series has the shape (n, 2). Those named in `dots` are not joined by a line."""

    def placed(points: Array) -> Array:
        share = (points - (x[0], y[1])) / (x[1] - x[0], y[0] - y[1])
        return np.round(share * SIDE_PX + (LEFT_PX, TOP_PX), 1)

    bottom, middle = TOP_PX + SIDE_PX, SIDE_PX // 2
    parts = [tag("rect", x=LEFT_PX, y=TOP_PX, width=SIDE_PX, height=SIDE_PX, fill="none", stroke="#99a")]
    for value in _ticks(*x):
        at = placed(np.array([value, y[0]]))[0]
        parts += [
            tag("path", d=f"M{at},{TOP_PX}V{bottom}", stroke="#e3e6ec"),
            tag("text", f"{value:g}", x=at, y=bottom + 15, text_anchor="middle"),
        ]
    for value in _ticks(*y):
        at = placed(np.array([x[0], value]))[1]
        parts += [
            tag("path", d=f"M{LEFT_PX},{at}h{SIDE_PX}", stroke="#e3e6ec"),
            tag("text", f"{value:g}", x=LEFT_PX - 5, y=at + 4, text_anchor="end"),
        ]
    legend: list[Html] = []
    for (name, points), colour in zip(series.items(), COLOURS, strict=False):
        points = points[np.isfinite(points).all(axis=1)]
        points = placed(points[np.unique(np.linspace(0, len(points) - 1, min(len(points), MOST_POINTS)).astype(int))])
        path = "".join(
            f"M{a},{b}h0" if name in dots else f"{'L' if i else 'M'}{a},{b}" for i, (a, b) in enumerate(points)
        )
        width = 2 if name not in dots else 8 if len(points) == 1 else 3.5
        parts.append(tag("path", d=path, fill="none", stroke=colour, stroke_width=width, stroke_linecap="round"))
        legend.append(tag("tspan", name, fill=colour, dx=12 * bool(legend)))
    parts += [
        tag("text", *legend, x=LEFT_PX, y=16),
        tag("text", x_label, x=LEFT_PX + middle, y=bottom + 33, text_anchor="middle"),
        tag("text", y_label, transform=f"translate(12,{TOP_PX + middle}) rotate(-90)", text_anchor="middle"),
    ]
    return tag(
        "svg",
        *parts,
        width=LEFT_PX + SIDE_PX + 16,
        height=bottom + 40,
        role="img",
        aria_label=f"{y_label} by {x_label}",
    )

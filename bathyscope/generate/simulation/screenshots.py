"""What happens to a sonar picture on its way into a report: it is turned, clipped, recoloured and written on."""

import string
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation.frames import Frame
from bathyscope.generate.simulation.noise import log_uniform
from bathyscope.generate.simulation.shapes import bounds

LETTERS = list(string.ascii_letters + string.digits + " " * 8)
SMALLEST_PX = 32


def _backdrop(image: Array, rng: Generator) -> float:
    return float(rng.choice(np.array([0, 0, 255, rng.integers(256), np.median(image[::4, ::4])])))


def _turned(frame: Frame, rng: Generator) -> Frame:
    """As in a mosaic, where the track runs at any heading."""
    height, width = frame.image.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(-45, 45), 1)
    return frame.warped(matrix, (width, height), _backdrop(frame.image, rng))


def _clipped_to_a_target(frame: Frame, rng: Generator) -> Frame:
    box = bounds(frame.targets[0].points)
    margins = (box[2:] - box[:2]).max() * rng.uniform(0.01, 0.6, 4) * (-1, -1, 1, 1)
    clipping = frame.cropped(*(box + margins).clip(0).astype(int).tolist())
    return clipping if min(clipping.image.shape) >= SMALLEST_PX else frame


def _recoloured(image: Array, rng: Generator) -> Array:
    """The brightness of a false-colour ramp rises unevenly, and seldom runs from black to white."""
    steps = np.cumsum(np.r_[0, rng.uniform(0.35, 1.65, 5)])
    black, white = rng.uniform(-0.4 * float(np.median(image[::4, ::4])), 30), rng.uniform(120, 290)
    ramp = np.interp(np.arange(256), np.linspace(0, 255, 6), black + (white - black) * steps / steps[-1]).clip(0, 255)
    return np.asarray(cv2.LUT(image, (255 - ramp if rng.random() < 0.05 else ramp).astype(np.uint8)))


def _sharpened(image: Array, rng: Generator) -> Array:
    amount = rng.uniform(0.4, 1.8)
    return np.asarray(
        cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (0, 0), rng.uniform(0.8, 3)), -amount, 0)
    )


def _write(image: Array, rng: Generator) -> None:
    """A caption of a few lines, perhaps on a plate."""
    x, y = (rng.uniform(-0.1, 0.95, 2) * image.shape[::-1]).astype(int).tolist()
    font, scale, ink = int(rng.integers(5)), log_uniform(0.16, 0.8, rng), int(rng.choice((255, 255, 200, 0)))
    on_plate, letters = rng.random() < 0.3, int(log_uniform(2, 24, rng))
    for _ in range(rng.choice((1, 1, 2, 4))):
        text = "".join(rng.choice(LETTERS, letters + rng.integers(4)))
        (width, height), _ = cv2.getTextSize(text, font, scale, 1)
        if on_plate:
            cv2.rectangle(image, (x - 3, y - height - 3), (x + width + 3, y + height // 2), 255 - ink, -1)
        cv2.putText(image, text, (x, y), font, scale, ink, 1 + int(scale > 0.6), cv2.LINE_AA)
        y += int(1.5 * height)


def _annotate(image: Array, rng: Generator) -> None:
    """Captions, arrows, rings, frames and range lines."""
    size, ink = np.array(image.shape[::-1]), int(rng.choice((255, 200, 0)))
    for _ in range(rng.integers(1, 5)):
        _write(image, rng)
    start, end = (rng.random((2, 2)) * size).astype(int).tolist()
    for _ in range(rng.poisson(0.4)):
        tip = (start + rng.normal(0, 40, 2)).astype(int).tolist()
        cv2.arrowedLine(image, start, tip, ink, 1, cv2.LINE_AA)
    if rng.random() < 0.15:
        cv2.circle(image, start, int(log_uniform(5, 150, rng)), ink, 1, cv2.LINE_AA)
    if rng.random() < 0.15:
        cv2.rectangle(image, start, end, ink)
    if rng.random() < 0.15:
        image[:, :: rng.integers(15, 90)] = ink


def _framed(frame: Frame, rng: Generator) -> Frame:
    """In a window with rulers and panels."""
    top, bottom, left, right = (rng.uniform(-0.1, 0.25, 4).clip(0) * min(frame.image.shape)).astype(int).tolist()
    image = np.pad(frame.image, ((top, bottom), (left, right)), constant_values=_backdrop(frame.image, rng))
    ticks = np.s_[:: rng.integers(4, 30)]
    image[top // 2 : top, ticks] = image[ticks, left // 2 : left] = rng.integers(256)
    return frame.redrawn(image, lambda points: points + (left, top))


def as_screenshot(frame: Frame, rng: Generator) -> Frame:
    if rng.random() < 0.5:
        frame = replace(frame, image=_recoloured(frame.image, rng))
    if rng.random() < 0.2:
        frame = replace(frame, image=_sharpened(frame.image, rng))
    if rng.random() < 0.35:
        frame = _turned(frame, rng)
    if frame.targets and rng.random() < 0.2:
        frame = _clipped_to_a_target(frame, rng)
    elif rng.random() < 0.15:
        frame = _framed(frame, rng)
    frame = replace(frame, image=frame.image.copy())
    if rng.random() < 0.4:
        _annotate(frame.image, rng)
    return frame

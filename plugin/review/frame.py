"""The rectangle around an outline, by which the user moves, resizes and turns it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from qgis.core import QgsGeometry
from qgis.PyQt.QtCore import QPointF
from qgis.PyQt.QtGui import QTransform

from .ground import middle, tight_corners

CORNER_SIGNS = ((-1, -1), (1, -1), (1, 1), (-1, 1))


@dataclass(frozen=True)
class Frame:
    """A point has a frame with no width or height."""

    centre: QPointF
    width: float
    height: float
    angle_deg: float  # of its width, anticlockwise from x

    @classmethod
    def around(cls, outline: QgsGeometry) -> Frame:
        """The angle is within 45° of upright, so that its top is where the user sees it."""
        if not (corners := tight_corners(outline)):
            return cls(middle(outline).toQPointF(), 0, 0, 0)
        first, second, third = corners[:3]
        angle_deg = math.degrees(math.atan2(second.y() - first.y(), second.x() - first.x()))
        quarter_turns = round(angle_deg / 90)
        sides = [first.distance(second), second.distance(third)]
        width, height = reversed(sides) if quarter_turns % 2 else sides
        return cls((first.toQPointF() + third.toQPointF()) / 2, width, height, angle_deg - 90 * quarter_turns)

    def _turning(self, sign: int = 1) -> QTransform:
        return QTransform().rotate(sign * self.angle_deg)

    def point(self, x: float, y: float) -> QPointF:
        """From the frame's own axes, which start at its centre."""
        return self.centre + self._turning().map(QPointF(x, y))

    def corners(self) -> list[QPointF]:
        return [self.point(x * self.width / 2, y * self.height / 2) for x, y in CORNER_SIGNS]

    def moved(self, shift: QPointF) -> Frame:
        return replace(self, centre=self.centre + shift)

    def resized(self, corner: int, target: QPointF, least: float) -> Frame:
        """With that corner at `target`, and the opposite one where it is."""
        x, y = CORNER_SIGNS[corner]
        fixed = self.corners()[(corner + 2) % 4]
        diagonal = self._turning(-1).map(target - fixed)
        width, height = max(least, x * diagonal.x()), max(least, y * diagonal.y())
        centre = fixed + self._turning().map(QPointF(x * width / 2, y * height / 2))
        return Frame(centre, width, height, self.angle_deg)

    def turned(self, target: QPointF) -> Frame:
        """With its top towards `target`."""
        offset = target - self.centre
        return replace(self, angle_deg=math.degrees(math.atan2(offset.y(), offset.x())) - 90)

    def carry(self, outline: QgsGeometry, to: Frame) -> QgsGeometry:
        """The outline in this frame, as it lies in that one. A mask keeps its shape."""
        stretch = QTransform.fromScale(to.width / self.width, to.height / self.height) if self.width else QTransform()
        carried = QgsGeometry(outline)
        carried.translate(-self.centre.x(), -self.centre.y())
        carried.transform(self._turning(-1) * stretch * to._turning())
        carried.translate(to.centre.x(), to.centre.y())
        return carried

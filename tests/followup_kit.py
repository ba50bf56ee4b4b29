"""Layers of contacts for the tests of planning, and the plans read back in metres."""

import numpy as np
import shapely
from kit import NORTH, UTM, WEST, write_vector

from bathyscope.core.geodesy import parse_crs
from bathyscope.vector.files import read_layer


def hull(east_m, north_m, axis_deg=0, length_m=8, width_m=2):
    x, y = WEST + east_m, NORTH + north_m
    upright = shapely.box(x - width_m / 2, y - length_m / 2, x + width_m / 2, y + length_m / 2)
    return shapely.affinity.rotate(upright, -axis_deg)


def scattered(count, span_m, seed=0):
    return [hull(*row) for row in np.random.default_rng(seed).uniform(0, (span_m, span_m, 180), (count, 3))]


def write_contacts(shapes, path="found.gpkg", **fields):
    """Named C0, C1 and so on, within 3 m with the imagery's accuracy. A field is one value for all, or a list."""
    names = [f"C{number}" for number in range(len(shapes))]
    fields = {"name": names, "label": "person", "pos_err_m": 3.0, "fit_err_m": 0.5} | fields
    columns = {name: value if isinstance(value, list) else [value] * len(shapes) for name, value in fields.items()}
    write_vector(path, shapes, **columns)
    return dict(zip(fields["name"], shapes, strict=True))


def planned(layer="lines"):
    return read_layer(f"plan.gpkg|layername={layer}").in_crs(parse_crs(UTM))


def lines_for(lines, name):
    return lines.rows(np.array([name in targets.split() for targets in lines["targets"]]))

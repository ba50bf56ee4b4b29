"""Counts after review, by image and class, with densities where the scale is known."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

import shapely

from bathyscope.results.fields import statuses
from bathyscope.results.record import all_inputs
from bathyscope.results.store import Stored
from bathyscope.results.summary import in_each_image
from bathyscope.vector.labels import class_column


def areas_m2(result: Stored, pixel_m: Mapping[str, float]) -> dict[str, float]:
    """The area that was searched in each source whose scale is known. `pixel_m` overrules a source's own."""
    searched_m2, searched_px = defaultdict[str, float](float), defaultdict[str, float](float)
    if (coverage := result.coverage) is not None:
        for source, area_m2, shape in zip(coverage["source"], coverage["area_m2"], coverage.geometry, strict=True):
            searched_m2[source] += float(area_m2)
            # With neither a place nor a scale, the coverage is in pixels.
            searched_px[source] += shapely.area(shape) if coverage.crs is None else math.nan
    areas = {}
    for source, facts in all_inputs(result.record).items():
        own_m2 = math.prod(facts["pixel_m"] or [math.nan])  # of one pixel
        pixels = searched_m2.get(source, math.nan) / own_m2 if facts["pixel_m"] else searched_px.get(source, math.nan)
        if math.isnan(pixels):
            pixels = math.prod(facts["size_px"])
        area_m2 = pixels * (pixel_m[source] ** 2 if source in pixel_m else own_m2)
        if area_m2 > 0:
            areas[source] = area_m2
    return areas


def count_rows(
    result: Stored, areas: Mapping[str, float], done: Collection[str], only_confirmed: bool
) -> list[dict[str, object]]:
    """A row for each image and class, zeros too. An object counts in every image that shows it."""
    candidates = result.candidates
    rows, sources = in_each_image(candidates)
    labels, status = class_column(candidates, None)[rows].tolist(), statuses(candidates)[rows].tolist()
    kinds = [one if one in ("confirmed", "rejected") else "undecided" for one in status]
    tally = Counter(zip(sources, labels, kinds, strict=True))
    classes = dict.fromkeys([*filter(None, result.record.get("model", {}).get("classes", ())), *sorted(set(labels))])
    table: list[dict[str, object]] = []
    for source in dict.fromkeys([*all_inputs(result.record), *sources]):
        for name in classes:
            split = {kind: tally[source, name, kind] for kind in ("confirmed", "undecided", "rejected")}
            count = split["confirmed"] + (0 if only_confirmed else split["undecided"])
            area_m2 = areas.get(source)
            density = {"area_m2": area_m2 and round(area_m2, 6), "per_m2": area_m2 and float(f"{count / area_m2:.6g}")}
            table.append({"source": source, "label": name, "count": count, **density, **split, "done": source in done})
    return table

"""`report`: the contacts on one page that can be printed."""

from pathlib import Path

import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.files import staged_outputs
from bathyscope.core.geodesy import WGS84, offsets_m, on_earth
from bathyscope.core.messages import message
from bathyscope.core.pictures import data_url
from bathyscope.core.progress import Progress
from bathyscope.followup.choosing import choose
from bathyscope.jobs.followup import ReportResult, ReportSettings
from bathyscope.reports.page import Html, row, table, tag, write_page
from bathyscope.results.coverage import grade_shares, searched_km2
from bathyscope.results.fields import lonlat
from bathyscope.results.imagery import snapshots
from bathyscope.results.store import GRADE_COLOURS, Stored
from bathyscope.sources.placing import polygon_parts
from bathyscope.vector.coordinates import degrees_minutes
from bathyscope.vector.layer import Layer

MAP_PX, MARGIN_PX, NAMED = 560, 40, 60
CAUTION = "Candidates are leads for sonar or divers. An empty result does not prove that nothing is there."


def _map(candidates: Layer, coverage: Layer | None) -> Html | str:
    outlines = coverage.in_crs(WGS84) if coverage is not None else candidates.rows(slice(0))
    rows = np.flatnonzero(np.isfinite(candidates["lon"]))
    everything = np.r_[lonlat(candidates)[rows], shapely.get_coordinates(outlines.geometry)]
    if not on_earth(candidates.crs) or not len(everything):
        return ""
    metres = offsets_m(everything[0], everything)
    middle, span_m = (metres.min(axis=0) + metres.max(axis=0)) / 2, max(float(np.ptp(metres, axis=0).max()), 20)
    px_a_metre = (MAP_PX - 2 * MARGIN_PX) / span_m

    def placed(points: Array) -> Array:
        return np.round((offsets_m(everything[0], points) - middle) * (px_a_metre, -px_a_metre) + MAP_PX / 2, 1)

    parts = [tag("rect", width=MAP_PX, height=MAP_PX, fill="none", stroke="#99a")]
    for index, outline in enumerate(shapely.simplify(shapely.transform(outlines.geometry, placed), 0.4)):
        rings = (
            "M" + "L".join(f"{x},{y}" for x, y in ring.coords) + "Z"
            for ring in shapely.get_rings(polygon_parts(outline))
        )
        colour = GRADE_COLOURS.get(outlines["quality"][index], GRADE_COLOURS["unknown"])
        parts.append(tag("path", d="".join(rings), fill=f"rgba({colour},0.35)", fill_rule="evenodd"))
    for rank, (name, (x, y)) in enumerate(zip(candidates["name"][rows], placed(lonlat(candidates)[rows]), strict=True)):
        parts += [
            tag("circle", cx=x, cy=y, r=3, fill="#c0007a"),
            tag("text", name if rank < NAMED else "", x=x + 5, y=y - 4),
        ]
    bar_m = 10 ** np.floor(np.log10(span_m / 2))
    parts.append(tag("path", d=f"M12,{MAP_PX - 10}h{bar_m * px_a_metre:.1f}", stroke="#000", stroke_width=2))
    parts.append(tag("text", f"{bar_m:,.0f} m; north is up", x=12, y=MAP_PX - 16))
    return tag("svg", *parts, width=MAP_PX, height=MAP_PX, role="img", aria_label="Overview map")


def _search(stored: Stored) -> Html:
    record, coverage = stored.record, stored.coverage
    facts: list[tuple[object, object]] = [("Candidates listed", len(stored.candidates))]
    if record:
        facts += [("Model", record["model"]["name"]), ("Lowest confidence", f"{record['settings']['confidence']:g}")]
    if coverage is not None:
        km2 = searched_km2(coverage)
        facts.append(("Area searched", f"{km2:.4g} km²" if km2 else f"{len(set(coverage['source']))} images"))
        for name, share in grade_shares(coverage).items():
            facts.append(
                (
                    tag("span", tag("span", "■ ", style=f"color:rgb({GRADE_COLOURS[name]})"), f"Visibility {name}"),
                    f"{share:.0%}",
                )
            )
    return table((), facts)


def _contact(candidates: Layer, index: int, picture: Array | None) -> Html:
    def value(name: str, form: str = "{}") -> str | None:
        held = candidates[name][index]
        return None if held is None or held != held else form.format(held)

    lon, lat = lonlat(candidates)[index]
    placed = np.isfinite(lon + lat)
    facts = {
        "Class": " ".join(filter(None, (value("label"), value("confidence", "({:.2f})")))),
        "Status": value("status"),
        "Latitude": f"{degrees_minutes(lat, 'NS')} ({lat:.6f})" if placed else "not on the map",
        "Longitude": f"{degrees_minutes(lon, 'EW')} ({lon:.6f})" if placed else None,
        "95% within": value("pos_err_m", "{:.2f} m"),
        "Size": value("length_m", "{:.1f} ")
        and f"{value('length_m', '{:.1f}')} × {value('width_m', '{:.1f}') or '?'} m",
        "Visibility": value("quality"),
        "Known as": value("ref_id"),
        "Source": value("source"),
        "Note": value("note"),
    }
    image = tag(
        "figure",
        tag("img", src=data_url(picture), alt="") if picture is not None else "No picture: the imagery was not found.",
    )
    return tag(
        "div",
        tag("h3", candidates["name"][index]),
        row(image, table((), [(k, v) for k, v in facts.items() if v])),
        class_="contact",
    )


def run(settings: ReportSettings, progress: Progress) -> ReportResult:
    with staged_outputs(settings, ("output",)) as drafts:
        stored = choose(settings)
        candidates, record = stored.candidates, stored.record
        pictures = snapshots(stored, settings.candidates, settings.imagery, progress)
        write_page(
            drafts["output"],
            f"Contact report: {Path(candidates.origin).name}",
            tag("p", CAUTION, class_="warning"),
            *(tag("p", f"NOT searched: {failure}", class_="warning") for failure in record.get("failed", ())),
            row(_map(candidates, stored.coverage), _search(stored)),
            tag(
                "p",
                "Positions are in WGS 84. ",
                record.get("pos_err_basis", "").replace(": give it with --accuracy", ""),
            ),
            tag("h2", "Contacts"),
            row(*(_contact(candidates, index, pictures.get(name)) for index, name in enumerate(candidates["name"]))),
        )
    return {
        "message": message(t"{len(candidates):,} contacts. Written to {settings.output}"),
        "output": settings.output,
        "count": len(candidates),
    }

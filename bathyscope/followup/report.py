"""The contact report: the search and its contacts on one page that can be printed."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import IO

from bathyscope.core.messages import area_text
from bathyscope.core.pictures import data_url
from bathyscope.followup.choosing import Choice, is_placed
from bathyscope.followup.overview import lay_out_overview
from bathyscope.followup.wording import contact_facts, sighting_text, time_text, utc_moment
from bathyscope.reports.rendering import write_template
from bathyscope.results.coverage import grade_shares, searched_km2
from bathyscope.results.imagery import Snapshot
from bathyscope.results.store import GRADE_COLOURS, Stored
from bathyscope.vector.layer import Layer, texts


@dataclass(frozen=True)
class Outing:
    """What only the crew knows. The page leaves room to write in whatever is not given."""

    date: str | None = None
    vessel: str | None = None
    operator: str | None = None


@dataclass(frozen=True)
class Contact:
    name: str
    facts: dict[str, str | None]
    picture: str | None  # as a data URL
    other_passes: list[tuple[str, str]]  # the picture and the caption of each


def _contacts(candidates: Layer, snapshots: Iterable[Snapshot], spool: IO[bytes]) -> Iterator[Contact]:
    """Pictures come in the order of their sources, and wait for their turn in a file: they may not fit in memory."""
    waiting: dict[int, list[tuple[int, int, str]]] = defaultdict(list)
    for snapshot in snapshots:
        seen = snapshot.sighting
        caption = ", ".join(
            filter(None, (seen.source, time_text(seen.time), sighting_text(seen.ping, seen.side, seen.range_m)))
        )
        waiting[snapshot.row].append((snapshot.number, spool.tell(), caption))
        spool.write(data_url(snapshot.picture).encode() + b"\n")
    for row, placed in enumerate(is_placed(candidates).tolist()):
        own, others = None, []
        for number, place, caption in sorted(waiting[row]):
            spool.seek(place)
            url = spool.readline().decode().rstrip()
            if number == 0:
                own = url
            else:
                others.append((url, caption))
        yield Contact(candidates["name"][row], contact_facts(candidates, row, placed), own, others)


def _recorded_dates(candidates: Layer, track: Layer | None) -> str | None:
    times = list(candidates["time"])
    if track is not None:
        times += [*texts(track["start"]), *texts(track["end"])]
    days = sorted({moment.date() for time in times if (moment := utc_moment(time))})
    if not days:
        return None
    return f"{days[0]} (UTC)" if len(days) == 1 else f"{days[0]} to {days[-1]} (UTC)"


def _search_facts(stored: Stored) -> dict[str, str]:
    facts = {"Report written": date.today().isoformat()}
    if record := stored.record:
        facts["Model"] = record["model"]["name"]
        facts["Lowest confidence"] = f"{record['settings']['confidence']:g}"
    if (coverage := stored.coverage) is not None:
        if km2 := searched_km2(coverage):
            facts["Area searched"] = area_text(1e6 * km2)
        else:
            facts["Images searched"] = f"{len(set(coverage['source'])):,}"
    return facts


def write_contact_report(
    path: Path, stored: Stored, choice: Choice, snapshots: Iterable[Snapshot], outing: Outing
) -> None:
    """The rows of `snapshots` are those of the chosen candidates."""
    chosen, track = choice.chosen, stored.track
    # An old record says that the imagery's accuracy is left out, but `choice` has put it in.
    basis = stored.record.get("pos_err_basis", "").partition("The imagery's own accuracy is not included")[0]
    with tempfile.TemporaryFile(dir=path.parent) as spool:
        write_template(
            path,
            "contacts.html",
            title=f"Contact report: {Path(chosen.origin).name}",
            failures=stored.record.get("failed", ()),
            overview=lay_out_overview(chosen, stored.coverage, track),
            outing={
                "Date": outing.date or _recorded_dates(choice.everything, track),
                "Vessel": outing.vessel,
                "Operator": outing.operator,
            },
            search=_search_facts(stored),
            grade_shares={} if stored.coverage is None else grade_shares(stored.coverage),
            grade_colours=GRADE_COLOURS,
            status_counts=Counter(sorted(choice.everything["status"])),
            listed=len(chosen),
            remarks=list(filter(None, (basis, choice.accuracy_remark()))),
            contacts=_contacts(chosen, snapshots, spool),
        )

"""The lines of a follow-up, and what the crew must be told where they fall short."""

from typing import Literal

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.messages import get_logger, joined, plural
from bathyscope.core.progress import Progress
from bathyscope.followup.contacts import locate_contacts
from bathyscope.followup.passes import Passes, PassRules, plan_passes
from bathyscope.followup.sailing import line_layer
from bathyscope.vector.layer import Layer

log = get_logger(__name__)


def _crossed(labels: Array, passes: Literal["auto", "2", "4"], rules: PassRules) -> Array:
    """Which targets get two more lines at right angles. A towfish is not run across a current unless that is asked."""
    if passes == "auto" and rules.current_deg is None:
        return np.array(["wreck" in (label or "").lower() for label in labels], bool)
    return np.full(len(labels), passes == "4")


def _warn_of_poor_views(passes: Passes, names: Array, range_m: float) -> None:
    too_wide = names[passes.needed_range_m > range_m]
    if count := len(too_wide):
        which = plural(
            count,
            t"A range of {range_m:g} m is too short for {count:,} candidate and its uncertainty: {too_wide[0]}.",
            t"A range of {range_m:g} m is too short for {count:,} candidates and their uncertainty, "
            t"such as {too_wide[0]}.",
        )
        needed_m = np.ceil(passes.needed_range_m.max())
        log.warning(joined([which, t"Each line sees one part. A range of {needed_m:,.0f} m would show the whole."]))
    out_of_band = names[passes.out_of_band]
    if count := len(out_of_band):
        log.warning(
            plural(
                count,
                t"To avoid its neighbours, a line shows {count:,} candidate only in part: {out_of_band[0]}.",
                t"To avoid their neighbours, a line shows {count:,} candidates only in part, such as {out_of_band[0]}.",
            )
        )
    off_axis = names[passes.off_axis]
    if count := len(off_axis):
        log.info(
            plural(
                count,
                t"To avoid its neighbours, the lines of {count:,} candidate leave its long axis: {off_axis[0]}.",
                t"To avoid their neighbours, the lines of {count:,} candidates leave their long axes, "
                t"such as {off_axis[0]}.",
            )
        )


def lines_past(
    waypoints: Layer,
    others: Layer,
    passes: Literal["auto", "2", "4"],
    rules: PassRules,
    launch: Array | None,
    progress: Progress,
) -> Layer:
    """Lines past the waypoints that keep clear of them, and of the other contacts, wherever that can be done."""
    if not len(waypoints):
        return line_layer(np.zeros((0, 2, 2)), [], None, launch)
    contacts = locate_contacts(Layer.joined([waypoints, others]))
    planned = plan_passes(contacts, _crossed(waypoints["label"], passes, rules), rules, progress)
    _warn_of_poor_views(planned, waypoints["name"], rules.range_m)
    return line_layer(planned.ends, [contacts.names[rows].tolist() for rows in planned.targets], contacts, launch)

"""make bench, or make bench ONLY="peers small". Nothing else should be running.

ONLY=huge searches 10 Gpx. It needs 28 GB of disk, so it runs only when it is named.
"""

import sys

import handover
import jobs
import search
import sonar
import terrain
from measure import WORK

PARTS = (
    search.peers,
    search.small,
    search.merging,
    search.scale,
    search.huge,
    jobs.evaluate,
    jobs.others,
    handover.handover,
    sonar.sonar,
    sonar.sonar_day,
    terrain.terrain,
    jobs.qgis,
)

if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    for part in PARTS:
        if part.__name__ in sys.argv[1:] or (len(sys.argv) == 1 and part is not search.huge):
            part()

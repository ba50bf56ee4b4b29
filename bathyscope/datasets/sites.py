"""Which images show the same place, judged from their names where no manifest says."""

import re
from pathlib import Path

EXPORT_SUFFIX = re.compile(r"[_.](jpe?g|png|tiff?)\.rf\.\w+$", re.IGNORECASE)  # Roboflow's copies of one picture
TIME = re.compile(r"((?:19|20)\d\d)\D?([01]\d)\D?([0-3]\d)\D?([0-2]\d)\D?([0-5]\d)\D?[0-5]\d")
NUMBERED = re.compile(r"(.*?)(\d+)\D*$")
BLOCKS = 10  # a numbered series is cut into this many runs


def guess_sites(images: list[Path]) -> dict[Path, str]:
    """Frames of one minute are one site, and so is a run of numbers: neighbours in a series overlap."""
    sites, series = {}, dict[str, dict[Path, int]]()
    for image in images:
        stem = EXPORT_SUFFIX.sub("", image.stem)
        if time := TIME.search(stem):
            sites[image] = "{}-{}-{} {}:{}".format(*time.groups())
        elif numbered := NUMBERED.match(stem):
            series.setdefault(numbered[1], {})[image] = int(numbered[2])
        else:
            sites[image] = stem
    for prefix, members in series.items():
        numbers = sorted(set(members.values()))
        run = -(-len(numbers) // BLOCKS)
        first = {number: numbers[rank // run * run] for rank, number in enumerate(numbers)}
        sites |= {image: f"{prefix}{first[number]}" for image, number in members.items()}
    return sites

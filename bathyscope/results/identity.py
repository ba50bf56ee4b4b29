"""Which file a source is. Its content tells: two photos may share a name, and one photo may be moved or renamed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, count
from os.path import commonprefix
from pathlib import Path

from bathyscope.results.record import InputRecord
from bathyscope.sources.stamps import stamp

DRAWN_BY_FORMAT_1 = re.compile(r".*?\.\d+\.(.+\.xtf)\.tif")  # the picture of a recording, which it searched instead


def _shared_tail(one: str | Path, other: str | Path) -> int:
    """In how many of their last parts two paths agree."""
    return len(commonprefix([Path(one).parts[::-1], Path(other).parts[::-1]]))


def _is_map(entry: InputRecord) -> bool:
    """A map is the same map after an edit, such as adding overviews. A photo of other content is another photo."""
    return entry.get("crs") is not None and entry.get("georeference") in ("affine", "control points")


def _usual_places(name: str, entry: InputRecord, folder: Path) -> Iterator[Path]:
    path = Path(entry["path"])
    yield path
    if "was" in entry:
        yield Path(entry["was"])
    # Format 1 has only absolute paths. After a move, their last parts lead to the file from near the result.
    tails = [Path(*path.parts[start:]) for start in range(1, len(path.parts) - len(Path(name).parts) + 1)]
    yield from (near / tail for tail in tails for near in (folder, folder.parent) if near == folder or tail.parent.name)
    if "stamp" in entry:
        yield folder / path.name


def _files_by_size(folder: Path, ending: str) -> dict[int, list[Path]]:
    files = defaultdict(list)
    with suppress(OSError):  # the folder may be gone
        for path in sorted(folder.iterdir()):
            if path.suffix.lower() == ending and path.is_file():
                files[path.stat().st_size].append(path)
    return files


def find_inputs(inputs: Mapping[str, InputRecord], folder: Path, given: Sequence[Path] = ()) -> dict[str, Path]:
    """The file of each input that can be found: among those given, where it was, or near the result's folder."""
    stamp_of = cache(stamp)
    by_name, by_size = defaultdict[str, list[Path]](list), defaultdict[int, list[Path]](list)
    for path in filter(Path.is_file, given):
        by_name[path.name].append(path)
        by_size[path.stat().st_size].append(path)
    namesakes = defaultdict[str, int](int)
    for entry in inputs.values():
        namesakes[Path(entry["path"]).name] += 1

    files_by_size = cache(_files_by_size)

    def renamed(name: str, entry: InputRecord) -> Iterator[Path]:
        for place in _usual_places(name, entry, folder):
            yield from files_by_size(place.parent, place.suffix.lower()).get(entry["bytes"], ())

    def by_content(name: str, entry: InputRecord) -> Path | None:
        by_place = chain(by_name[Path(entry["path"]).name], _usual_places(name, entry, folder))
        places = chain(by_place, by_size[entry["bytes"]], renamed(name, entry))
        return next((path for path in places if path.is_file() and stamp_of(path) == entry["stamp"]), None)

    def by_path(name: str, entry: InputRecord) -> Path | None:
        file_name = Path(entry["path"]).name
        tails = {path: _shared_tail(path.absolute(), entry["path"]) for path in by_name[file_name]}
        least = len(Path(name).parts) if namesakes[file_name] > 1 else 1
        longest = max([least, *tails.values()])
        best = [path for path, length in tails.items() if length == longest]
        return best[0] if len(best) == 1 else next(filter(Path.is_file, _usual_places(name, entry, folder)), None)

    found = {}
    for name, entry in inputs.items():
        file = by_content(name, entry) if "stamp" in entry else None
        if file is None and ("stamp" not in entry or _is_map(entry)):
            file = by_path(name, entry)
        if file is not None:
            found[name] = file
    return found


def same_sources(earlier: Mapping[str, InputRecord], now: Mapping[str, InputRecord], folder: Path) -> dict[str, str]:
    """For each earlier input that was searched again, the name that it has now. `folder` holds the result."""
    by_path = {Path(entry["path"]).resolve(): name for name, entry in now.items()}
    by_stamp = defaultdict(list)
    for name, entry in now.items():
        by_stamp[entry["stamp"]].append(name)
    same = {}
    for name, entry in earlier.items():
        if twins := by_stamp.get(entry.get("stamp", "")):
            same[name] = max(twins, key=lambda twin: _shared_tail(now[twin]["path"], entry["path"]))
    unmatched = {name: entry for name, entry in earlier.items() if name not in same}
    for name, path in find_inputs(unmatched, folder).items():
        other = by_path.get(path.resolve())
        if other is not None and (_is_map(earlier[name]) or earlier[name]["size_px"] == now[other]["size_px"]):
            same[name] = other
    for name, entry in unmatched.items():
        if drawn := DRAWN_BY_FORMAT_1.fullmatch(Path(entry["path"]).name):
            recordings = [other for path, other in by_path.items() if path.name.casefold() == drawn[1].casefold()]
            if len(recordings) == 1:
                same[name] = recordings[0]
    return same


def unused_name(path: str, taken: Iterable[str]) -> str:
    """A name for a source whose own is taken: its file with its folder, and a number if that is taken too."""
    name, used = Path(*Path(path).parts[-2:]).as_posix(), set(taken)
    name = name.encode(errors="backslashreplace").decode()
    return next(one for one in chain([name], (f"{name} ({number})" for number in count(2))) if one not in used)

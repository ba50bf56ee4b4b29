"""`inspect`: how a model or an image will be read."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path

from bathyscope.core.progress import Progress
from bathyscope.errors import SettingsError
from bathyscope.inference.library import is_model
from bathyscope.inference.model import Model, load_model
from bathyscope.jobs.search import InspectResult, InspectSettings
from bathyscope.search.plan import choose_tiling, plan_input, reading_for
from bathyscope.sources.bands import channels_of
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.sensors import open_source, prepare_source
from bathyscope.sources.source import Reading, Source

type Facts = dict[str, object]


def _shown(value: object) -> str:
    items = value if isinstance(value, list | tuple) else [value]
    texts = [f"{item:.6g}" if isinstance(item, float) else str(item) for item in items if item is not None]
    return ", ".join(texts) or "none"


def _lines(facts: Mapping[str, object], indent: str = "") -> list[str]:
    lines = []
    for key, value in facts.items():
        if not isinstance(value, dict):
            lines.append(f"{indent}{key}: {_shown(value)}")
        elif value:
            lines += [f"{indent}{key}:", *_lines(value, indent + "  ")]
    return lines


def _about_model(model: Model) -> Facts:
    return {
        "path": str(model.path),
        "input_px": model.size or "free",
        "batch": model.batch or "free",
        "channels": model.channels,
        "data_type": model.dtypes[model.input_name].__name__,
        "graph_drops_scores_under": model.limits.least_score or None,
        **asdict(model.card),
    }


def _about_source(source: Source) -> Facts:
    facts: Facts = dict(source.description())
    if (georef := source.georef).placed:
        facts["centre_lon_lat"] = [f"{degrees:.7f}" for degrees in georef.to_lonlat(georef.centre)]
    return facts


def _about_search(source: Source, model: Model) -> Facts:
    plan = plan_input(source, source.path.name, model.card, choose_tiling(model, None, None), None, [])
    tiles = sum(len(tile_set.tiles) for tile_set in plan.tile_sets)
    return {"tiles": tiles, "remarks": " ".join(remark.text for remark in plan.remarks)}


def run(settings: InspectSettings, progress: Progress) -> InspectResult:
    if settings.input and is_model(settings.input):
        settings = replace(settings, model=settings.input, input=None)
    if not settings.input and not settings.model:
        raise SettingsError(t"Give a raster, a model, or both.")
    result: InspectResult = {"message": ""}
    if model := load_model(settings.model, settings) if settings.model else None:
        result["model"] = _about_model(model)
    if settings.input:
        reading = reading_for(model, settings) if model else Reading.of(settings, channels_of(settings.bands))
        prepare_source(Path(settings.input), reading, progress)
        with gdal_settings(), open_source(settings.input, reading) as source:
            result["raster"] = _about_source(source)
            if model:
                result["search"] = _about_search(source, model)
    result["message"] = "\n".join(_lines({name: facts for name, facts in result.items() if name != "message"}))
    return result

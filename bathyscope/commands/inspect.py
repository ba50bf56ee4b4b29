"""`inspect`: how a model or a raster will be read."""

from dataclasses import asdict, replace
from typing import Any

from bathyscope.core.progress import Progress
from bathyscope.errors import SettingsError
from bathyscope.inference.model import Model
from bathyscope.inference.shipped import is_model
from bathyscope.jobs.search import InspectResult, InspectSettings
from bathyscope.search.plan import choose_tiling, plan_input
from bathyscope.search.settings import load_model, reading_for
from bathyscope.sources.raster import Raster, gdal_settings


def _lines(facts: dict[str, Any], indent: str = "") -> list[str]:
    lines = []
    for key, value in facts.items():
        if isinstance(value, dict):
            lines += [f"{indent}{key}:", *_lines(value, indent + "  ")] if value else []
        else:
            items = value if isinstance(value, list | tuple) else [value]
            text = ", ".join(
                f"{item:.6g}" if isinstance(item, float) else str(item) for item in items if item is not None
            )
            lines.append(f"{indent}{key}: {text or 'none'}")
    return lines


def _about_model(model: Model) -> dict[str, Any]:
    return {
        "path": str(model.path),
        "input_px": model.size or "free",
        "batch": model.batch or "free",
        "channels": model.channels,
        "data_type": model.dtypes[model.input_name].__name__,
        **asdict(model.card),
    }


def run(settings: InspectSettings, progress: Progress) -> InspectResult:
    if settings.input and is_model(settings.input):
        settings = replace(settings, model=settings.input, input=None)
    if not settings.input and not settings.model:
        raise SettingsError(t"Give a raster, a model, or both.")
    model = load_model(settings) if settings.model else None
    facts: dict[str, Any] = {"model": _about_model(model)} if model else {}
    if settings.input:
        channels = model.channels if model else len(settings.bands.split(",")) if settings.bands else 3
        with gdal_settings(), Raster(settings.input, reading_for(settings, channels)) as raster:
            facts["raster"] = raster.description()
            if raster.georef.placed:
                facts["raster"]["centre_lon_lat"] = [f"{v:.7f}" for v in raster.georef.to_lonlat(raster.georef.centre)]
            if model:
                plan = plan_input(raster, raster.path.name, model.card, choose_tiling(model, None, None), None, [])
                tiles = sum(len(tile_set.tiles) for tile_set in plan.tile_sets)
                facts["search"] = {"tiles": tiles, "remarks": " ".join(text for text, _ in plan.remarks)}
    return {"message": "\n".join(_lines(facts)), **facts}

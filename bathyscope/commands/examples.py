"""`examples`: a result with no candidates, in which to draw the first examples of a new object."""

from dataclasses import asdict
from pathlib import Path

from bathyscope import __version__
from bathyscope.core.files import staged
from bathyscope.core.geodesy import on_earth
from bathyscope.core.messages import message, plural
from bathyscope.core.progress import Progress, part_of
from bathyscope.jobs.teaching import ExamplesResult, ExamplesSettings
from bathyscope.results.fields import blank
from bathyscope.results.record import RunRecord, all_inputs, input_record
from bathyscope.results.saving import holds_result, save_result
from bathyscope.results.store import Stored, read_record
from bathyscope.sources.bands import channels_of
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.inputs import list_images, short_names
from bathyscope.sources.sensors import open_source, prepare_source
from bathyscope.sources.source import Reading
from bathyscope.vector.layer import Layer, objects


def _empty_result(images: list[Path], settings: ExamplesSettings, progress: Progress) -> Stored:
    reading = Reading.of(settings, channels_of(settings.bands))
    inputs, crs = {}, None
    for index, (image, name) in enumerate(zip(images, short_names(images), strict=True)):
        prepare_source(image, reading, part_of(progress, index, len(images)))
        with gdal_settings(), open_source(image, reading) as source:
            inputs[name], crs = input_record(source.description(), reading), crs or source.georef.crs
        progress((index + 1) / len(images))
    record: RunRecord = {
        "version": __version__,
        "settings": asdict(settings),
        "on_map": on_earth(crs),
        "inputs": inputs,
    }
    return Stored(Layer(objects([]), blank(0), crs), record=record)


def run(settings: ExamplesSettings, progress: Progress) -> ExamplesResult:
    output = Path(settings.output)
    if holds_result(output):
        said = message(t"{output} holds candidates already, and is left as it is. Go on drawing in it.")
    else:
        with staged(output, settings.overwrite) as draft:
            images = list_images(settings.input)
            save_result(output, draft, _empty_result(images, settings, progress), as_points=False)
        count = len(images)
        said = plural(
            count,
            t"Ready for examples on {count:,} image. Written to {output}",
            t"Ready for examples on {count:,} images. Written to {output}",
        )
    sources = {name: facts["path"] for name, facts in all_inputs(read_record(output)).items()}
    return {"message": said, "output": settings.output, "sources": sources}

"""`waterfall`: one side-scan line as it was recorded, with the time and place of each row."""

from pathlib import Path

from bathyscope.core.files import staged, write_json
from bathyscope.core.messages import message
from bathyscope.core.progress import Progress
from bathyscope.errors import SettingsError
from bathyscope.jobs.sonar import WaterfallResult, WaterfallSettings
from bathyscope.results.record import all_inputs
from bathyscope.results.store import read_result
from bathyscope.sources.sonar.line import read_line
from bathyscope.sources.sonar.recording import sample_files
from bathyscope.sources.sonar.waterfall import Waterfall
from bathyscope.sources.source import Reading, SonarReading
from bathyscope.sources.stamps import stamp


def _reading_of_search(result: str, recording: Path) -> Reading:
    """The recording is known by its content, wherever it lies now."""
    sample_files(recording)  # says what is wrong with a file that is no recording
    own = stamp(recording)
    for facts in all_inputs(read_result(result).record).values():
        if facts.get("stamp") == own:
            return Reading.from_record(facts["reading"])
    raise SettingsError(t"{result} is not a search of {recording.name}. Leave out --candidates.")


def run(settings: WaterfallSettings, progress: Progress) -> WaterfallResult:
    recording, output = Path(settings.input), Path(settings.output)
    index = output.with_suffix(".json")
    reading = Reading(crs=settings.crs, sonar=SonarReading.of(settings))
    if settings.candidates:
        reading = _reading_of_search(settings.candidates, recording)
    with staged(output, settings.overwrite, inputs=[recording], side_files=[index]) as draft:
        waterfall = Waterfall(read_line(recording, reading.crs, reading.sonar))
        waterfall.write(draft, progress)
        write_json(draft.with_name(index.name), waterfall.index())
    return {"message": message(t"Written to {output}"), "output": settings.output, "index": str(index)}

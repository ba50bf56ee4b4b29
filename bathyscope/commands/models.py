"""`models`: list the models that are known by name, suggest one for imagery, or add one to the library."""

import shutil
from pathlib import Path

from bathyscope.core.files import staged, write_errors
from bathyscope.core.messages import get_logger, joined, message
from bathyscope.core.progress import Progress
from bathyscope.errors import BathyscopeError, ModelError, SettingsError
from bathyscope.inference.catalogue import entry_of, entry_text, suits
from bathyscope.inference.library import library_folder, library_path, named_models
from bathyscope.inference.model import Model
from bathyscope.jobs.common import SearchSettings
from bathyscope.jobs.library import ModelEntry, ModelsResult, ModelsSettings
from bathyscope.search.forecast import forecast_in_words
from bathyscope.search.survey import Survey, without_search_log
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.inputs import list_images
from bathyscope.sources.kinds import usual_kind
from bathyscope.vector.files import read_layer

log = get_logger(__name__)


def _add(file: str, name: str | None, overwrite: bool) -> None:
    """The file must describe itself, as it is used by its name alone from then on."""
    target = library_path(name or Path(file).stem)
    with staged(target, overwrite, inputs=[file]) as draft:
        with write_errors(target):
            shutil.copyfile(Model(file).path, draft)
        try:
            Model(str(draft))
        except ModelError as error:
            raise ModelError(t"{file} needs the files beside it, so it cannot be added. Use it by its path.") from error
    log.info(t"{target.stem} is now in the library.")


def _remove(name: str) -> None:
    path = library_path(name)
    if not path.is_file():
        raise SettingsError(t"The library has no model called {name}.")
    with write_errors(path):
        path.unlink()


def _usable_models() -> list[Model]:
    models = []
    for name in named_models():
        try:
            models.append(Model(name))
        except ModelError as error:
            log.warning(t"{name} is left out. {error}")
    return models


def _entries_for_imagery(models: list[Model], settings: ModelsSettings) -> list[ModelEntry]:
    images, mask = list_images(settings.input), read_layer(settings.mask) if settings.mask else None
    with gdal_settings():
        kind = usual_kind(images)
    entries = []
    for model in models:
        entry = entry_of(model)
        entry["suits"] = suits(model, kind)
        try:
            with without_search_log():
                entry["forecast"] = forecast_in_words(Survey(SearchSettings(), model, None), images, mask)
        except BathyscopeError as error:
            entry["suits"], entry["forecast"] = False, error.message
        entries.append(entry)
    return sorted(entries, key=lambda entry: not entry["suits"])


def run(settings: ModelsSettings, progress: Progress) -> ModelsResult:
    if settings.add:
        _add(settings.add, settings.name, settings.overwrite)
    if settings.remove:
        _remove(settings.remove)
    models = sorted(_usable_models(), key=lambda model: "wreck" not in model.card.classes)  # the usual job first
    entries = _entries_for_imagery(models, settings) if settings.input else list(map(entry_of, models))
    folder = library_folder()
    text = joined([*map(entry_text, entries), message(t"Your library is {folder}")], "\n\n")
    return {"message": text, "folder": str(folder), "models": entries}

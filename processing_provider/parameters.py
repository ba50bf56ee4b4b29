"""A job's setting as parameters of Processing. All have QGIS's own widgets, which every version of QGIS has."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal

from qgis import core
from qgis.core import (
    QgsProcessing,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFile,
    QgsProcessingParameterNumber,
)

from ..plugin.declarations import VECTOR_ENDINGS, Parameter
from ..plugin.models import model_names, purposes
from ..plugin.resources import tr

# A widget takes one kind of value. Where a setting takes several kinds, companions with these endings follow it.
FOLDER = "_FOLDER"
FILE = "_FILE"
MORE = "_MORE"
FILE_FILTERS = {"model": "ONNX (*.onnx)", "picture": "PNG (*.png)"}
SIMPLE = {
    "raster": core.QgsProcessingParameterRasterLayer,
    "file": QgsProcessingParameterFile,
    "text": core.QgsProcessingParameterString,
    "crs": core.QgsProcessingParameterCrs,
    "extent": core.QgsProcessingParameterExtent,
    "point": core.QgsProcessingParameterPoint,
}


def has_tick_boxes(parameter: Parameter) -> bool:
    """Whether the setting is any number of its choices, with commas between."""
    return parameter.kind == "text" and bool(parameter.choices)


def writes_a_layer(parameter: Parameter) -> bool:
    """Whether Processing takes the output for a vector layer, and not only for a file."""
    return parameter.choices == VECTOR_ENDINGS or "candidates" in parameter.layers


def offer(definition: QgsProcessingParameterDefinition, names: list[str]) -> None:
    """Show a text parameter as a list. A script can still give it any text."""
    definition.setMetadata({"widget_wrapper": {"value_hints": names}})


def _output(parameter: Parameter, name: str, label: str) -> QgsProcessingParameterDefinition:
    if parameter.kind == "output_folder":
        return core.QgsProcessingParameterFolderDestination(name, label)
    by_default = not parameter.advanced and parameter.name not in ("json", "coverage")
    options = {"optional": not parameter.required, "createByDefault": by_default}
    if writes_a_layer(parameter):
        return core.QgsProcessingParameterVectorDestination(name, label, **options)
    if parameter.choices[0] == ".tif":
        return core.QgsProcessingParameterRasterDestination(name, label, **options)
    endings = ";;".join(f"{ending[1:].upper()} (*{ending})" for ending in parameter.choices)
    return core.QgsProcessingParameterFileDestination(name, label, endings, **options)


def _decimals(parameter: Parameter) -> int:
    """Two, or as many as the least value and the default need."""
    needed = [-Decimal(str(value)).adjusted() for value in (parameter.minimum, parameter.default) if value]
    return max([2, *needed])


def _number(parameter: Parameter, name: str, label: str, optional: bool) -> QgsProcessingParameterNumber:
    types = QgsProcessingParameterNumber.Type
    number_type = types.Integer if parameter.kind == "int" else types.Double
    number = QgsProcessingParameterNumber(name, label, number_type, parameter.default, optional)
    number.setMetadata({"widget_wrapper": {"decimals": _decimals(parameter)}})
    if parameter.minimum is not None:
        number.setMinimum(parameter.minimum)
    if parameter.maximum is not None:
        number.setMaximum(parameter.maximum)
    return number


def _definition(parameter: Parameter, name: str, label: str) -> QgsProcessingParameterDefinition:
    kind = parameter.kind
    optional = not parameter.required and parameter.default is None
    if has_tick_boxes(parameter):
        titles = [tr(choice) for choice in parameter.choices]
        boxes = core.QgsProcessingParameterEnum(name, label, titles, allowMultiple=True, optional=True)
        boxes.setMetadata({"widget_wrapper": {"useCheckBoxes": True, "columns": len(titles)}})
        return boxes
    if kind in SIMPLE:
        default = parameter.default
        if kind == "point" and default:
            default = "{},{} [EPSG:4326]".format(*default)
        return SIMPLE[kind](name, label, defaultValue=default, optional=optional)
    if kind in ("float", "int"):
        return _number(parameter, name, label, optional)
    if kind == "bool":
        return core.QgsProcessingParameterBoolean(name, label, bool(parameter.default))
    if kind == "choice":
        return core.QgsProcessingParameterEnum(
            name,
            label,
            list(parameter.choices),
            defaultValue=parameter.default,
            optional=optional,
            usesStaticStrings=True,
        )
    if kind in ("folder", "dataset"):
        return QgsProcessingParameterFile(name, label, QgsProcessingParameterFile.Behavior.Folder, optional=optional)
    if kind == "rasters":
        rasters = QgsProcessing.SourceType.TypeRaster
        return core.QgsProcessingParameterMultipleLayers(name, label, rasters, optional=True)
    if kind in ("vector", "result", "truth"):
        vectors = [QgsProcessing.SourceType.TypeVector]
        return core.QgsProcessingParameterFeatureSource(name, label, vectors, optional=optional)
    if kind in FILE_FILTERS:
        text = core.QgsProcessingParameterString(name, label, optional=True)
        offer(text, model_names() if kind == "model" else list(parameter.choices))
        return text
    return _output(parameter, name, label)


def _help(parameter: Parameter) -> str:
    if parameter.kind != "model":
        return tr(parameter.help)
    return "\n".join([tr(parameter.help), *(f"{name}: {finds}" for name, finds in purposes().items() if finds)])


def _companions(parameter: Parameter, name: str, label: str) -> list[QgsProcessingParameterDefinition]:
    companion = replace(parameter, required=False, default=None)
    companions = []
    if parameter.kind == "truth" or (parameter.kind == "raster" and parameter.many):
        title = tr("{label}: or a folder").format(label=label)
        companions.append(_definition(replace(companion, kind="folder"), name + FOLDER, title))
    if parameter.kind in FILE_FILTERS:
        title = tr("{label}: or a file").format(label=label)
        files = FILE_FILTERS[parameter.kind]
        companions.append(QgsProcessingParameterFile(name + FILE, title, optional=True, fileFilter=files))
    if parameter.positional and parameter.many:
        more = replace(companion, kind="rasters" if parameter.kind == "raster" else "folder")
        companions.append(_definition(more, name + MORE, tr("{label}: more").format(label=label)))
    return companions


def define(parameter: Parameter) -> list[QgsProcessingParameterDefinition]:
    """The setting's own parameter, and then its companions."""
    name, label = parameter.name.upper(), tr(parameter.label)
    companions = _companions(parameter, name, label)
    has_alternative = any(not companion.name().endswith(MORE) for companion in companions)
    own = _definition(replace(parameter, required=False) if has_alternative else parameter, name, label)
    own.setHelp(_help(parameter))
    for definition in (own, *companions):
        if parameter.advanced or definition.name().endswith(MORE):
            definition.setFlags(definition.flags() | QgsProcessingParameterDefinition.Flag.FlagAdvanced)
    return [own, *companions]

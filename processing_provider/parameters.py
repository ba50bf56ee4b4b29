"""A job's parameter as Processing's."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from qgis import core
from qgis.core import (
    QgsProcessing,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFile,
    QgsProcessingParameterNumber,
)

from ..plugin.declarations import VECTOR_ENDINGS, Parameter, shipped_models
from ..plugin.resources import tr

CHOOSER = f"{__name__.rsplit('.', 2)[0]}.plugin.chooser.Chooser"  # by name, so that only a dialog imports it
FOLDER, MORE = "_FOLDER", "_MORE"
SIMPLE = {
    "raster": core.QgsProcessingParameterRasterLayer,
    "file": QgsProcessingParameterFile,
    "text": core.QgsProcessingParameterString,
    "crs": core.QgsProcessingParameterCrs,
    "extent": core.QgsProcessingParameterExtent,
    "point": core.QgsProcessingParameterPoint,
}


def _output(parameter: Parameter, name: str, label: str) -> Any:
    optional = {
        "optional": not parameter.required,
        "createByDefault": not parameter.advanced and parameter.name != "json",
    }
    if parameter.kind == "output_folder":
        return core.QgsProcessingParameterFolderDestination(name, label)
    if parameter.choices == VECTOR_ENDINGS:
        return core.QgsProcessingParameterVectorDestination(name, label, **optional)
    if parameter.choices[0] == ".tif":
        return core.QgsProcessingParameterRasterDestination(name, label, **optional)
    endings = ";;".join(f"{ending[1:].upper()} (*{ending})" for ending in parameter.choices)
    return core.QgsProcessingParameterFileDestination(name, label, endings, **optional)


def _number(parameter: Parameter, name: str, label: str, optional: bool) -> Any:
    kinds = QgsProcessingParameterNumber.Type
    number = QgsProcessingParameterNumber(
        name, label, kinds.Integer if parameter.kind == "int" else kinds.Double, parameter.default, optional
    )
    if parameter.minimum is not None:
        number.setMinimum(parameter.minimum)
    if parameter.maximum is not None:
        number.setMaximum(parameter.maximum)
    return number


def _one(parameter: Parameter, name: str, label: str) -> Any:
    kind, optional = parameter.kind, not parameter.required and parameter.default is None
    if kind in SIMPLE:
        default = (
            "{},{} [EPSG:4326]".format(*parameter.default)
            if kind == "point" and parameter.default
            else parameter.default
        )
        return SIMPLE[kind](name, label, defaultValue=default, optional=optional)
    if kind in ("float", "int"):
        return _number(parameter, name, label, optional)
    if kind == "bool":
        return core.QgsProcessingParameterBoolean(name, label, False)
    if kind == "choice":
        return core.QgsProcessingParameterEnum(
            name, label, list(parameter.choices), False, parameter.default, optional, True
        )
    if kind in ("folder", "dataset"):
        return QgsProcessingParameterFile(name, label, QgsProcessingParameterFile.Behavior.Folder, optional=optional)
    if kind == "rasters":
        return core.QgsProcessingParameterMultipleLayers(
            name, label, QgsProcessing.SourceType.TypeRaster, optional=True
        )
    if kind in ("vector", "result", "truth"):
        return core.QgsProcessingParameterFeatureSource(
            name, label, [QgsProcessing.SourceType.TypeVector], optional=optional
        )
    if kind in ("model", "picture"):
        text = core.QgsProcessingParameterString(name, label, optional=optional)
        names, files = (
            (list(shipped_models()), "ONNX (*.onnx)") if kind == "model" else (list(parameter.choices), "PNG (*.png)")
        )
        text.setMetadata({"widget_wrapper": {"class": CHOOSER}, "names": names, "files": files})
        return text
    return _output(parameter, name, label)


def define(parameter: Parameter) -> list[QgsProcessingParameterDefinition]:
    """A widget takes one layer or one folder. Where a job takes either, or several, more parameters follow."""
    name, label = parameter.name.upper(), tr(parameter.label)
    loose = replace(parameter, required=False, help="")
    wanted = [(parameter, name, label)]
    if parameter.kind == "truth" or (parameter.kind == "raster" and parameter.many):
        wanted = [
            (replace(parameter, required=False), name, label),
            (replace(loose, kind="folder"), name + FOLDER, tr("{label}: or a folder").format(label=label)),
        ]
    if parameter.positional and parameter.many:
        more = replace(loose, kind="rasters" if parameter.kind == "raster" else "folder", advanced=True)
        wanted.append((more, name + MORE, tr("{label}: more").format(label=label)))
    definitions = [_one(*one) for one in wanted]
    for definition, (source, *_) in zip(definitions, wanted):
        definition.setHelp(tr(source.help))
        if source.advanced:
            definition.setFlags(definition.flags() | QgsProcessingParameterDefinition.Flag.FlagAdvanced)
    return definitions

"""Runs that lose their dialog, their plugin or their layers on the way."""

import gc
from pathlib import Path

import hands
import qgis.utils
from qgis.core import QgsProject
from qgis.utils import iface


def _start(facts, output, **more):
    yield hands.dialog
    given = {"INPUT": facts["raster"], "MODEL": "bottom-disc", "OUTPUT": str(Path(output).absolute())}
    hands.dialog().setParameters({**given, **more})
    hands.press_run()
    assert not hands.is_idle()


def _ends_with_layers(count=1):
    yield hands.is_idle
    yield
    assert [layer.featureCount() > 0 for layer in hands.layers("Candidates")] == [True] * count
    if hands.dialog():
        hands.dialog().close()
    gc.collect()


def dialog_of_the_toolbox_closed(facts):
    hands.open_from_toolbox("bathyscope:detect")
    yield from _start(facts, "toolbox.gpkg")
    yield from hands.close_and_forget()
    yield from _ends_with_layers()


def batch_closed(facts):
    hands.open_from_toolbox("bathyscope:detect", as_batch=True)
    yield hands.dialog
    table = hands.dialog().mainWidget()
    table.addRow()
    table.checkLoadLayersOnCompletion.setChecked(True)
    for row in range(2):
        output = str(Path(f"batch{row}.gpkg").absolute())
        table.tblParameters.cellWidget(row + 1, table.parameter_to_column["OUTPUT"]).setValue(output)
        for name, value in {"INPUT": facts["raster"], "MODEL": "bottom-disc"}.items():
            column = table.parameter_to_column[name]
            table.wrappers[row][column].setParameterValue(value, hands.dialog().processingContext())
    del table
    hands.press_run()
    yield from hands.close_and_forget()
    yield lambda: hands.layers("Candidates")
    gc.collect()  # between the two rows
    yield lambda: len(hands.layers("Candidates")) == 2
    yield from _ends_with_layers(2)


def model_closed_and_plugin_reloaded(facts):
    hands.open_from_toolbox("bathyscope:Search and plan")
    yield hands.dialog
    hands.dialog().setParameters({"imagery": facts["raster"], "model": "bottom-disc"})
    hands.press_run()
    yield from hands.close_and_forget()
    qgis.utils.reloadPlugin(hands.NAME)
    yield from _ends_with_layers()


def plugin_unloaded(facts):
    hands.open_from_toolbox("bathyscope:detect")
    yield from _start(facts, "unloaded.gpkg")
    qgis.utils.unloadPlugin(hands.NAME)
    gc.collect()
    yield from _ends_with_layers()
    qgis.utils.loadPlugin(hands.NAME)
    qgis.utils.startPlugin(hands.NAME)


def dialog_outlives_the_plugin_and_its_input(facts):
    raster = iface.addRasterLayer(facts["raster"], "lake")
    hands.open_from_toolbox("bathyscope:detect")
    yield hands.dialog
    qgis.utils.reloadPlugin(hands.NAME)
    yield from _start(facts, "outlived.gpkg", INPUT=raster.id())
    QgsProject.instance().removeMapLayer(raster)
    yield from _ends_with_layers()

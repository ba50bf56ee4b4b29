"""Names that the engine and the QGIS side must spell alike. QGIS gets them from `resources/jobs.json`."""

LAYER_MARK = "|layername="  # between a file and one of its layers
SELECTION_MARK = "|from="  # between a copy of selected rows and the result that they came from
RECORD_KEY = "BATHYSCOPE_RUN"  # the record of a run, in a GeoPackage's metadata
SOURCE_VARIABLE = "bathyscope_source"  # the layer variable that names the one plain image that is on show
VECTOR_ENDINGS = (".gpkg", ".geojson", ".shp", ".fgb", ".csv")

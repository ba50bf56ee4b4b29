"""QGIS styles, as QML: colour shows the class, and the weight of the mark shows the confidence."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from xml.etree.ElementTree import Element, SubElement, tostring  # XML is only written here  # nosec B405

import shapely

from bathyscope.vector.layer import Layer

# They stand out on water and on sonar, and for the colour-blind.
COLOURS = ("255,0,170", "0,229,255", "255,214,0", "118,255,3", "255,109,0", "179,136,255", "255,255,255", "41,121,255")
BY_STATUS = """CASE WHEN "status" = 'rejected' THEN '150,150,150,160' WHEN "status" = 'confirmed' THEN '0,230,118'
ELSE @symbol_color END"""
# Plain images all lie in one place. The review panel names the one that is shown.
ON_SHOW = 'coalesce("source" = @bathyscope_source, true)'
STARRED_NAME = """"name" || if("change" = 'new', ' ★', '')"""
# What lies within the outer edge of a search and was not seen. It is drawn once, along with the largest part.
UNSEEN = """CASE WHEN $id = aggregate(@layer, 'array_agg', $id, order_by := -area($geometry))[0] THEN
with_variable('all', aggregate(@layer, 'collect', $geometry), difference(convex_hull(@all), buffer(@all, 0))) END"""
HATCHES = {"poor": "b_diagonal", "severe": "diagonal_x"}


def _options(parent: Element, values: Mapping[str, object], name: str | None = None) -> None:
    node = SubElement(parent, "Option", {"type": "Map"} | ({"name": name} if name else {}))
    for key, value in values.items():
        if isinstance(value, Mapping):
            _options(node, value, key)
        else:
            SubElement(node, "Option", name=key, type="QString", value=str(value))


def _part(symbol: Element, kind: str, options: Mapping[str, object], **expressions: str) -> Element:
    part = SubElement(symbol, "layer", {"class": kind, "enabled": "1"})
    _options(part, options)
    properties = {key: {"active": "true", "type": 3, "expression": text} for key, text in expressions.items()}
    _options(SubElement(part, "data_defined_properties"), {"name": "", "properties": properties, "type": "collection"})
    return part


def _ring(symbol: Element, colour: str) -> None:
    ring = {"name": "circle", "color": "0,0,0,0", "outline_color": colour, "outline_width": 0.5, "size": 4}
    # Close up, the box shows the object, and the ring would only hide it.
    far = "1" if symbol.get("name", "").isdigit() else 'coalesce("length_m" / @map_scale * 1000 < 5, false)'
    size = '2.5 + 4 * coalesce("confidence", 1)'
    _part(
        symbol,
        "SimpleMarker",
        ring,
        size=size,
        enabled=f"{far} AND {ON_SHOW}",
        outlineColor=BY_STATUS.replace("@symbol_color", f"'{colour}'"),
    )


def _categories(field: str, values: Sequence[str], geometry: int) -> tuple[Element, list[Element]]:
    root = Element("qgis", version="3.34.0", styleCategories="Symbology|Labeling", labelsEnabled="0")
    renderer = SubElement(root, "renderer-v2", type="categorizedSymbol", attr=field)
    categories, symbols = SubElement(renderer, "categories"), SubElement(renderer, "symbols")
    for index, value in enumerate([*values, ""]):  # the empty one takes every other value
        SubElement(categories, "category", value=value, label=value or "other", symbol=str(index), render="true")
        SubElement(symbols, "symbol", name=str(index), type="fill" if geometry else "marker", alpha="1")
    SubElement(root, "layerGeometryType").text = str(geometry)
    return root, list(symbols)


def candidate_style(labels: Sequence[str], as_points: bool, compared: bool = False) -> str:
    """`compared` says that the result was compared with an earlier one. What is new then gets a star."""
    root, symbols = _categories("label", labels, 0 if as_points else 2)
    for symbol, colour in zip(symbols, cycle(COLOURS), strict=False):
        if as_points:
            _ring(symbol, colour)
            continue
        outline = {"style": "no", "color": colour, "outline_color": colour, "outline_width": 0.5}
        width = '0.2 + 0.6 * coalesce("confidence", 1)'
        _part(
            symbol,
            "SimpleFill",
            outline,
            enabled=ON_SHOW,
            outlineWidth=width,
            outlineColor=BY_STATUS.replace("@symbol_color", f"'{colour}'"),
        )
        centroid = _part(symbol, "CentroidFill", {"point_on_all_parts": 0})
        _ring(SubElement(centroid, "symbol", name=f"@{symbol.get('name')}@1", type="marker", alpha="1"), colour)
    root.set("labelsEnabled", "1")
    settings = SubElement(SubElement(root, "labeling", type="simple"), "settings")
    text = SubElement(
        settings,
        "text-style",
        fieldName=f"CASE WHEN {ON_SHOW} THEN {STARRED_NAME if compared else '"name"'} END",
        isExpression="1",
        fontSize="9",
        fontWeight="75",
        textOpacity="1",
        textColor="255,255,255,255",
    )
    SubElement(
        text,
        "text-buffer",
        bufferDraw="1",
        bufferSize="0.6",
        bufferSizeUnits="MM",
        bufferNoFill="0",
        bufferOpacity="0.7",
        bufferColor="0,0,0,255",
    )
    SubElement(settings, "placement", placement="0" if as_points else "8", dist="3", distUnits="MM")
    # On a photo, the hidden boxes of all the other photos would otherwise keep names off the map.
    SubElement(settings, "rendering", drawLabels="1", limitNumLabels="1", maxNumLabels="200", obstacle="0")
    return tostring(root, encoding="unicode")


def coloured_by(field: str, colours: Mapping[str, str], fill_alpha: int, layer: Layer) -> str:
    """One colour for each value of a field."""
    as_points = bool(len(layer)) and (shapely.get_type_id(layer.geometry) == 0).all()
    root, symbols = _categories(field, list(colours), 0 if as_points else 2)
    for symbol, colour in zip(symbols, [*colours.values(), "0,229,255"], strict=True):
        _part(
            symbol,
            "SimpleMarker" if as_points else "SimpleFill",
            {"color": f"{colour},{fill_alpha}", "outline_color": colour, "outline_width": 0.3},
            enabled=ON_SHOW,
        )
    return tostring(root, encoding="unicode")


def coverage_style(colours: Mapping[str, str], on_map: bool) -> str:
    """What was seen well has only an outline, so the imagery shows as it is. Gaps are darkened and hatched."""
    root, symbols = _categories("quality", list(colours), 2)
    for symbol, (grade, colour) in zip(symbols, colours.items(), strict=False):
        fill = {"style": HATCHES.get(grade, "no"), "color": colour, "outline_color": colour, "outline_width": 0.15}
        _part(symbol, "SimpleFill", fill, enabled=ON_SHOW)
        if not on_map:
            continue
        # QGIS draws only the features in view, unless a symbol asks for those far around it too.
        symbol.attrib |= {"clip_to_extent": "0", "extent_buffer": "100000", "extent_buffer_unit": "MapUnit"}
        generator = _part(symbol, "GeometryGenerator", {"geometryModifier": UNSEEN, "SymbolType": "Fill"})
        unseen = SubElement(generator, "symbol", name=f"@{symbol.get('name')}@1", type="fill", alpha="1")
        _part(unseen, "SimpleFill", {"color": "40,0,40,110", "outline_style": "no"})
        _part(unseen, "SimpleFill", {"style": "f_diagonal", "color": "255,60,200", "outline_style": "no"})
    _part(symbols[-1], "SimpleFill", {"style": "no", "outline_color": COLOURS[1]})
    return tostring(root, encoding="unicode")


def _one_symbol(kind: str, geometry: int) -> tuple[Element, Element]:
    root = Element("qgis", version="3.34.0", styleCategories="Symbology")
    symbols = SubElement(SubElement(root, "renderer-v2", type="singleSymbol"), "symbols")
    SubElement(root, "layerGeometryType").text = str(geometry)
    return root, SubElement(symbols, "symbol", name="0", type=kind, alpha="1")


def gone_style() -> str:
    root, symbol = _one_symbol("marker", 0)
    _part(symbol, "SimpleMarker", {"name": "cross2", "outline_color": "255,60,60", "outline_width": 0.7, "size": 3.5})
    return tostring(root, encoding="unicode")


def chart_style() -> str:
    root, symbol = _one_symbol("marker", 0)
    _part(symbol, "SimpleMarker", {"name": "cross", "outline_color": "255,255,255", "outline_width": 0.6, "size": 4})
    return tostring(root, encoding="unicode")


def track_style() -> str:
    root, symbol = _one_symbol("line", 1)
    _part(symbol, "SimpleLine", {"line_color": COLOURS[1], "line_width": 0.3, "line_style": "dash"})
    return tostring(root, encoding="unicode")


def heat_style() -> str:
    """For a raster from 0 to 1: clear where it is cold."""
    root = Element("qgis", version="3.34.0")
    renderer = SubElement(
        SubElement(root, "pipe"),
        "rasterrenderer",
        type="singlebandpseudocolor",
        band="1",
        opacity="1",
        classificationMin="0",
        classificationMax="1",
    )
    ramp = SubElement(SubElement(renderer, "rastershader"), "colorrampshader", colorRampType="INTERPOLATED")
    for value, colour, alpha in (
        ("0", "#2040ff", "0"),
        ("0.2", "#2040ff", "20"),
        ("0.5", "#ff00aa", "120"),
        ("1", "#ffff00", "190"),
    ):
        SubElement(ramp, "item", value=value, label=value, color=colour, alpha=alpha)
    return tostring(root, encoding="unicode")


def line_style() -> str:
    root, symbol = _one_symbol("line", 1)
    _part(symbol, "SimpleLine", {"line_color": COLOURS[2], "line_width": 0.4})
    head = SubElement(
        _part(symbol, "MarkerLine", {"placements": "LastVertex", "rotate": 1}),
        "symbol",
        name="@0@1",
        type="marker",
        alpha="1",
    )
    _part(head, "SimpleMarker", {"name": "filled_arrowhead", "color": COLOURS[2], "outline_style": "no", "size": 3})
    return tostring(root, encoding="unicode")

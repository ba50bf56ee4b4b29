"""Web layers, from a server on loopback that draws the demo's lake and its orthophoto."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, quote, urlsplit

import pytest
from osgeo import gdal
from qgis import processing
from qgis.core import QgsProcessingException, QgsProcessingFeedback, QgsRasterLayer, QgsVectorLayer

HALF_WORLD, ZOOM = 20037508.342789244, 21
PICTURES = ("lake.tif", "ortho.tif")
EXTENT = "545030,545100,5957903,5957998 [EPSG:32634]"
BOUNDS = (
    "<ows:WGS84BoundingBox><ows:LowerCorner>21 53</ows:LowerCorner><ows:UpperCorner>22 "
    "54</ows:UpperCorner></ows:WGS84BoundingBox>"
)
WMS = """<WMS_Capabilities version="1.3.0" xmlns="http://www.opengis.net/wms" xmlns:xlink="http://www.w3.org/1999/xlink">
<Service><Name>WMS</Name></Service><Capability><Request><GetMap><Format>image/png</Format><DCPType><HTTP><Get>
<OnlineResource xlink:href="{url}/wms?"/></Get></HTTP></DCPType></GetMap></Request>
<Layer><Name>lake</Name><CRS>EPSG:3857</CRS>
<BoundingBox CRS="EPSG:3857" minx="2300000" miny="7000000" maxx="2500000" maxy="7200000"/>
</Layer></Capability></WMS_Capabilities>"""
WMTS = f"""<Capabilities version="1.0.0" xmlns="http://www.opengis.net/wmts/1.0" xmlns:ows="http://www.opengis.net/ows/1.1">
<Contents><Layer><ows:Identifier>lake</ows:Identifier>{BOUNDS}<Style><ows:Identifier>plain</ows:Identifier></Style>
<Format>image/png</Format><TileMatrixSetLink><TileMatrixSet>web</TileMatrixSet></TileMatrixSetLink>
<ResourceURL format="image/png" resourceType="tile" template="URL/{{TileMatrix}}/{{TileCol}}/{{TileRow}}"/></Layer>
<TileMatrixSet><ows:Identifier>web</ows:Identifier><ows:SupportedCRS>EPSG:3857</ows:SupportedCRS><TileMatrix>
<ows:Identifier>{ZOOM}</ows:Identifier><ScaleDenominator>{2 * HALF_WORLD / 256 / 2**ZOOM / 0.00028}</ScaleDenominator>
<TopLeftCorner>{-HALF_WORLD} {HALF_WORLD}</TopLeftCorner><TileWidth>256</TileWidth><TileHeight>256</TileHeight>
<MatrixWidth>{2**ZOOM}</MatrixWidth><MatrixHeight>{2**ZOOM}</MatrixHeight></TileMatrix></TileMatrixSet></Contents></Capabilities>"""


@pytest.fixture(scope="module")
def url(demo):
    lock = threading.Lock()

    def drawn(bounds, width, height):
        with lock:
            options = {
                "dstSRS": "EPSG:3857",
                "outputBounds": bounds,
                "width": width,
                "height": height,
                "resampleAlg": "bilinear",
            }
            gdal.Translate(
                str(demo / "tile.png"), gdal.Warp("", [str(demo / name) for name in PICTURES], format="MEM", **options)
            )
            return (demo / "tile.png").read_bytes()

    class Tiles(BaseHTTPRequestHandler):
        def do_GET(self):
            path, query = urlsplit(self.path).path, {k.upper(): v for k, v in parse_qsl(urlsplit(self.path).query)}
            if "BBOX" in query:
                body = drawn([float(v) for v in query["BBOX"].split(",")], int(query["WIDTH"]), int(query["HEIGHT"]))
            elif not path[-1].isdigit():
                body = (WMS.format(url=address) if path == "/wms" else WMTS.replace("URL/", f"{address}/")).encode()
            else:
                zoom, x, y = map(int, path.split("/")[-3:])
                if "dead" in path or ("flaky" in path and x % 2):
                    return self.send_error(404)
                side = 2 * HALF_WORLD / 2**zoom
                body = drawn(
                    [
                        x * side - HALF_WORLD,
                        HALF_WORLD - (y + 1) * side,
                        (x + 1) * side - HALF_WORLD,
                        HALF_WORLD - y * side,
                    ],
                    256,
                    256,
                )
            self.send_response(200)
            self.send_header("Content-Type", "text/xml" if body.startswith(b"<") else "image/png")
            self.end_headers()
            return self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield address
        server.shutdown()


def xyz(url):
    return QgsRasterLayer(f"type=xyz&zmin=0&zmax={ZOOM}&url=" + quote(url + "/{z}/{x}/{y}", safe=":/"), "tiles", "wms")


def search(layer, demo, feedback=None, extent=EXTENT):
    parameters = {
        "INPUT": layer,
        "MODEL": "bottom-disc",
        "EXTENT": extent,
        "REFERENCE": str(demo / "surveyed.gpkg"),
        "OUTPUT": "o.gpkg",
    }
    return processing.run("bathyscope:detect", parameters, feedback=feedback)


@pytest.mark.parametrize("kind", ["xyz", "wms", "wmts"])
def test_a_web_layer_gives_what_the_file_does(kind, url, demo):
    common = "crs=EPSG:3857&format=image/png&layers=lake"
    sources = {
        "wms": f"{common}&styles&url={url}/wms",
        "wmts": f"{common}&styles=plain&tileMatrixSet=web&url={url}/WMTSCapabilities.xml",
    }
    by_file = search(str(demo / "lake.tif"), demo)
    by_web = search(xyz(url) if kind == "xyz" else QgsRasterLayer(sources[kind], kind, "wms"), demo)
    assert by_web["COUNT"] == by_file["COUNT"] > 15 and by_web["DEV_MEAN_M"] < 0.04
    assert by_web["AREA_KM2"] == pytest.approx(by_file["AREA_KM2"], rel=0.02)


def test_a_tile_that_fails_is_not_counted_as_searched(url, demo):
    feedback = QgsProcessingFeedback()
    assert search(xyz(f"{url}/flaky"), demo, feedback)["AREA_KM2"] == pytest.approx(70 * 95 / 2e6, rel=0.15)
    assert "NOT searched" in feedback.textLog()
    with pytest.raises(QgsProcessingException, match="Nothing of tiles loaded"):
        search(xyz(f"{url}/dead"), demo)
    with pytest.raises(QgsProcessingException, match="Give an extent"):
        search(xyz(url), demo, extent=None)


def test_chips_around_an_inventory(url, demo):
    processing.run(
        "bathyscope:chips",
        {"INPUT": xyz(url), "INVENTORY": str(demo / "surveyed.gpkg"), "SIZE": 128, "OUTPUT": "chips"},
    )
    assert len(list(Path("chips/images").glob("*.png"))) == 24


def test_from_an_inventory_to_a_trained_model(url, demo, project):
    guide, chart = "bathyscope:Wrecks from an inventory", QgsVectorLayer(str(demo / "chart.gpkg"))
    given = {
        "inventory": chart,
        "imagery": xyz(url),
        "radius": 30,
        "proposals": "near.gpkg",
        "trained_model": "new.onnx",
    }
    first = processing.runAndLoadResults(guide, dict(given))
    (proposals,) = (layer for layer in project.mapLayers().values() if layer.name().startswith("Proposals"))
    charted = [feature.id() for feature in proposals.getFeatures("dev_m < 15")]
    assert len(charted) == chart.featureCount() and not Path("new.onnx").exists()
    searched_km2 = first["CHILD_RESULTS"]["detect"]["AREA_KM2"]
    assert searched_km2 == pytest.approx(len(charted) * 3.1416 * 0.03**2, rel=0.2)

    status = proposals.fields().indexOf("status")
    proposals.dataProvider().changeAttributeValues({row: {status: "confirmed"} for row in charted})
    feedback = QgsProcessingFeedback()
    processing.run(guide, {**given, "reviewed": proposals, "minutes": 0.05}, feedback=feedback)
    assert Path("new.onnx").is_file() and "Fetching" not in feedback.textLog()

import base64
import re
from pathlib import Path

import cv2
import numpy as np
import pytest
from followup_kit import scattered, write_contacts
from kit import detect, on_map, painted, write_raster

from bathyscope import api
from bathyscope.core.pictures import save


def report(result, **options):
    """The head of the page, and the part of each contact."""
    api.report(result, output="report.html", **options)
    head, *contacts = Path("report.html").read_text("utf-8").split('<div class="contact">')
    return head, contacts


def facts(html):
    return dict(re.findall(r"<th>([^<]*)</th>\s*<td[^>]*>([^<]*)</td>", html))


def ground_shades(html):
    """The grey that fills most of each picture."""
    files = (np.frombuffer(base64.b64decode(text), np.uint8) for text in re.findall(r'base64,([^"]*)', html))
    return [np.median(cv2.imdecode(file, cv2.IMREAD_GRAYSCALE)) for file in files]


def test_a_contact_has_its_picture_and_position_and_text_stays_text():
    detect(write_raster("scene.tif", painted((400, 300), [(30, 40, 50, 50), (200, 100, 230, 120)])), classes="<script>")
    head, contacts = report("out.gpkg", vessel="<script>")
    assert [len(ground_shades(contact)) for contact in contacts] == [1, 1]
    assert "<script>" not in "".join([head, *contacts]) and facts(head)["Vessel"] == "&lt;script&gt;"
    assert facts(contacts[0])["Latitude"].startswith("54 08.88") and facts(head)["Area searched"] == "1,201 m²"


def test_the_sonar_fields_and_the_outing():
    sonar = {"time": "2026-05-04T23:30:05Z", "ping": 1234.0, "side": "port", "range_m": 17.25, "depth_m": 8.0}
    size = {"height_m": 0.4, "length_m": 8.0, "width_m": 2.0, "axis_deg": 37.0}
    write_contacts(scattered(1, 100), **sonar, **size)
    head, (contact,) = report("found.gpkg", vessel="Mewa", operator="A. Nowak")
    outing = {"Date": "2026-05-04 (UTC)", "Vessel": "Mewa", "Operator": "A. Nowak"}
    assert outing.items() <= facts(head).items()
    expected = {
        "95% within": "3.0 m",
        "Size": "8.0 m × 2.0 m",
        "Long axis": "037° true",
        "Height": "0.40 m",
        "Water depth": "8.0 m",
        "Time": "2026-05-04 23:30:05 UTC",
        "Seen at": "ping 1234, port, range 17.2\xa0m",
    }
    assert expected.items() <= facts(contact).items()


@pytest.mark.parametrize("moved", [False, True])
def test_photos_with_one_file_name_keep_their_own_pictures(moved):
    grounds = {"dive1": 20, "dive2": 70}
    for folder, ground in grounds.items():
        save(Path("photos", folder, "a.png"), np.maximum(painted((120, 120), [(50, 50, 62, 60)]), ground))
    detect("photos")
    imagery = Path("photos").rename("elsewhere") if moved else None
    _, contacts = report("out.gpkg", imagery=imagery)
    shown = {Path(facts(contact)["Source"]).parent.name: ground_shades(contact)[0] for contact in contacts}
    assert shown == pytest.approx(grounds, abs=3)


def test_every_pass_has_its_picture():
    image = painted((120, 120), [(50, 50, 62, 60)])
    detect([write_raster("first.tif", image), write_raster("second.tif", np.maximum(image, 70))])
    _, (contact,) = report("out.gpkg")
    assert ground_shades(contact) == pytest.approx([20, 70], abs=3)
    assert facts(contact)["Source"] == "first.tif" and "<figcaption>second.tif" in contact


def test_candidates_with_one_name_keep_their_own_pictures():
    image = painted((600, 200), [])
    image[:, 300:] = 70
    write_raster("scene.tif", image)
    write_contacts(list(on_map([(90, 90, 110, 110), (490, 90, 510, 110)])), name=["Wreck", "Wreck"])
    _, contacts = report("found.gpkg", imagery="scene.tif")
    assert [ground_shades(contact)[0] for contact in contacts] == pytest.approx([20, 70], abs=3)


def test_a_search_that_found_nothing_still_shows_where_it_looked():
    detect(write_raster("scene.tif", painted((200, 200), [])))
    head, contacts = report("out.gpkg")
    assert not contacts and "<svg" in head and facts(head)["Listed below"] == "0 of 0"

from pathlib import Path

import pytest

from bathyscope.errors import TableError
from bathyscope.vector.files import read_layer


def read(text):
    Path("t.csv").write_text(text, encoding="utf-8")
    return read_layer("t.csv")


@pytest.mark.parametrize(
    "text",
    [
        "name,Latitude,N/S,Longitude,E/W\nA,48 26.742,N,68 49.686,W",
        "name,lat_deg,lat_min,lon_deg,lon_min\nA,48,26.742,-68,49.686",
        "lat_d,lat_m,lat_s,lat_hem,lon_d,lon_m,lon_s,lon_hem\n48,26,44.52,N,68,49,41.16,W",
        "Latitude,min,Longitude,min,hemisphere\n48,26.742,68,49.686,W",
        "Latitude (N),Longitude (W)\n48.4457,68.8281",
        "lat,min,sec (s),lon,min,sec (s)\n48,26,44.52,-68,49,41.16",
        "Lat °N,Long °W\n48.4457,-68.8281",
        "lat,,lon,\n48.4457,N,68.8281,W",
        "Latitude,,Longitude,\ndeg,min,deg,min\n48,26.742,-68,49.686",
        "lat (ddmm.mmm),lon (dddmm.mmm)\n4826.742N,06849.686W",
        "lat,lon\n４８．４４５７,－６８．８２８１",
        "lat,lon\n48.4457,291.1719",
        "lat,lon\n48.4457,\N{MINUS SIGN}68.8281",
    ],
)
def test_a_position_however_it_is_spread_over_the_table(text):
    assert read(text).centres().tolist() == [pytest.approx([-68.8281, 48.4457])]


@pytest.mark.parametrize(
    "text",
    [
        "Lat (°S),Lon (°W)\n48.4457,68.8281",
        "Lat deg S,Lon deg W\n48.4457,68.8281",
        "lat_deg_s,lon_deg_w\n48.4457,68.8281",
        "lat_degS,lon_degW\n48.4457,68.8281",
        "Latitude (deg south),Longitude West\n48.4457,68.8281",
        "Latitude,Longitude\n°S,°W\n48.4457,68.8281",
        "Latitude,Longitude\ndegrees_south,degrees_west\n48.4457,68.8281",
        "lat (ddmm.mmm) S,lon (dddmm.mmm) W\n4826.742,06849.686",
        "lat (ddmmss.s),lon (dddmmss.s)\n-482644.52,-0684941.16",
        "Lat (deg min sec) S,Lon (deg min sec) W\n48 26 44.52,68 49 41.16",
        "Lat deg,Lat min S,Lon deg,Lon min W\n48,26.742,68,49.686",
        "Lat,Min,Sec (S),Lon,Min,Sec (W)\n48,26,44.52,68,49,41.16",
        "Lat degs,Lon degs\n-48.4457,-68.8281",
    ],
)
def test_south_and_west_in_the_header(text):
    assert read(text).centres().tolist() == [pytest.approx([-68.8281, -48.4457])]


def test_minus_zero_degrees_keeps_its_sign():
    assert read("lat_deg,lat_min,lon_deg,lon_min\n51,30,-0,30").centres().tolist() == [[-0.5, 51.5]]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("lat,a,lon,b\n48,26.742,68,49.686", "may be minutes"),
        ("lat,lon,E/W\n48,-68,E", "line 2.*at odds"),
        ("lat,lon (W)\n48,-68\n48,68", "both signs"),
        ("lat,lon,lat_dd,lon_dd\n48,68,47,68", "disagree"),
        ("lat (NAD27),lon (NAD27)\n48.1,-68.1", "NAD27"),
    ],
)
def test_a_doubtful_position_is_refused(text, cause):
    with pytest.raises(TableError, match=cause):
        read(text)

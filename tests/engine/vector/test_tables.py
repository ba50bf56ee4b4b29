from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit import quick

from bathyscope.errors import TableError
from bathyscope.results.deviation import identifiers
from bathyscope.vector.coordinates import degrees_minutes, parse_degrees, parse_number
from bathyscope.vector.files import read_layer


@pytest.mark.parametrize(
    "text, encoding",
    [
        ("name,lon,lat\nŁódź,-68.5,48.25\n", "utf-8"),
        ("Known wrecks\r\n\r\nNAME;Latitude;Longitude\r\nŁódź;48,25;-68,5\r\n;;\r\n", "utf-8-sig"),
        ("name\tLat (DDM)\tLong (DDM)\nŁódź\t48° 15.000' N\t068° 30.000' W\n", "utf-16"),
        ('name,latitude,longitude\nŁódź,"48°15\'00""N",W68 30\n', "utf-8"),
        ('name,WKT\nŁódź,"POINT (-68.5 48.25)"\n', "utf-8"),
    ],
)
def test_a_table_as_people_save_it(text, encoding):
    Path("t.csv").write_bytes(text.encode(encoding))
    layer = read_layer("t.csv")
    assert (layer.centres().tolist(), identifiers(layer).tolist()) == ([[-68.5, 48.25]], ["Łódź"])


@pytest.mark.parametrize(
    "text, cause",
    [("a,b\n1,2", "no header row"), ("lon,lat\n1,95", "line 2.*out of range"), ("lon,lat\n1,48 75.0 N", "impossible"),
     ("lon,lat\n48 N,68 W", "hemisphere"), ("lon,lat\n1,5,2,5", "more cells")],
)  # fmt: skip
def test_a_doubtful_table_is_refused(text, cause):
    Path("t.csv").write_text(text)
    with pytest.raises(TableError, match=cause):
        read_layer("t.csv")


@quick
@given(st.floats(-180, 180))
def test_degrees_and_minutes_read_back(value):
    assert parse_degrees(degrees_minutes(value, "EW"), "EW") == pytest.approx(value, abs=1e-6)


@quick
@given(st.floats(-1e8, 1e8), st.sampled_from([",.", ".,", " ,", "'."]))
def test_grouped_numbers_read_back(value, marks):
    assert parse_number(f"{value:,.2f}".translate(str.maketrans(",.", marks))) == pytest.approx(value, abs=0.006)


def test_the_noaa_inventory(data):
    layer = read_layer(data / "inventory-noaa" / "AWOIS_Wrecks.csv")
    assert len(layer) == len(set(identifiers(layer))) == 6214


@pytest.mark.parametrize("name, encoding", [("Деги Тилами", "utf-8"), ("荚肌", "utf-8"), ("Café Nië", "cp1252")])
def test_a_short_table_keeps_its_letters(name, encoding):
    Path("t.csv").write_text(f"name,lon,lat\n{name},1,2\n", encoding=encoding)
    assert read_layer("t.csv")["name"].tolist() == [name]

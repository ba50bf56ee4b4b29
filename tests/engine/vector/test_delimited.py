from pathlib import Path

import pytest

from bathyscope.errors import TableError
from bathyscope.vector.files import read_layer


def read(text, crs=None):
    Path("t.csv").write_text(text, encoding="utf-8")
    return read_layer("t.csv", crs)


@pytest.mark.parametrize("last", ["Total,42.3,106.3", "Mean,21.15,53.15", "Total,,", "# checked", "name,lon,lat"])
def test_a_row_that_is_no_data_is_named_in_the_log(last, caplog):
    assert read(f"name,lon,lat\nA,21.1,53.1\nB,21.2,53.2\n{last}\n")["name"].tolist() == ["A", "B"]
    assert "line 4" in caplog.text


def test_a_name_may_look_like_a_comment_or_a_total():
    assert read("name,lon,lat\n# 1,21.1,53.1\n# 2,21.2,53.2\nTotal,21.9,53.3")["name"].tolist() == [
        "# 1",
        "# 2",
        "Total",
    ]


@pytest.mark.parametrize("last", ["y", 'y"'])
def test_a_stray_quote_never_swallows_rows(last):
    with pytest.raises(TableError, match="line 2: a quotation mark"):
        read(f'name,lon,lat,note\nA,21.1,53.1,"Mary Rose\nB,21.2,53.2,x\nC,21.3,53.3,{last}\n')


@pytest.mark.parametrize("row", ['"500,020","6,649,980"', "500.020,6.649.980", "500 020,6 649 980"])
def test_one_column_shows_what_the_marks_of_the_other_mean(row):
    assert read(f"easting,northing\n{row}", "EPSG:32633").centres().tolist() == [[500020, 6649980]]


def test_a_comma_that_could_mean_either_is_refused():
    with pytest.raises(TableError, match="line 2.*thousands"):
        read('x,y\n"500,020","649,980"', "EPSG:32633")

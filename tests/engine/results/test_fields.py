from bathyscope.results.fields import FIELDS


def test_every_name_fits_a_shapefile():
    assert max(map(len, FIELDS)) <= 10

from pathlib import Path

import cv2
import numpy as np
import pytest
from affine import Affine
from hypothesis import given
from hypothesis import strategies as st
from kit import NORTH, WEST, on_map, quick, write_raster, write_vector

from bathyscope import api
from bathyscope.core.boxes import centres, iou
from bathyscope.datasets.reading import read_datasets
from bathyscope.errors import SettingsError
from bathyscope.generate.simulation import scenes
from bathyscope.generate.simulation.acoustics import Geometry
from bathyscope.generate.simulation.noise import Relief
from bathyscope.generate.synthesis import pasting
from bathyscope.generate.synthesis.motifs import choose_motif


@quick
@given(st.floats(40, 120), st.floats(0.05, 0.3), st.integers(120, 300), st.booleans())
def test_a_shadow_ends_where_height_range_and_altitude_say(altitude, share, ground, slant):
    flat, block = Relief(np.zeros((4, 520), np.float32), np.ones((4, 520), np.float32)), np.ones((4, 6), np.float32)
    geometry = Geometry(np.full((4, 1), altitude, np.float32), slant=slant)
    side = scenes.listen(
        flat, [Relief(block * share * altitude, block)], [], geometry, (ground - 6, ground), np.random.default_rng(0)
    )
    end = ground / (1 - share)
    end = np.hypot(end, altitude) if slant else end
    dark = np.flatnonzero(side.bed[2, :500] < 0.3)
    assert dark[-1] + 1 == pytest.approx(end, abs=1.5)
    assert side.bed[2, int(end) + 4 : 500] == pytest.approx(1, abs=0.05)
    assert (side.bed[2, : int(altitude) - 1].max() < 1e-3) == slant
    assert side.objects[2].max() > 1.5


@quick
@given(st.floats(30, 34), st.floats(30, 34), st.sampled_from("ac"))
def test_a_pasted_disc_is_centred_on_its_label(x, y, look):
    image, rng = np.zeros((64, 64, 3), np.uint8), np.random.default_rng(0)
    box = pasting.paste(
        image, choose_motif("disc", None, None, False).draw(rng), np.array([x, y]), 22, pasting.TYPES[look], rng
    )
    moments = cv2.moments(image[..., 0])
    assert centres(box) == pytest.approx((x, y), abs=0.02)
    assert (moments["m10"] / moments["m00"] + 0.5, moments["m01"] / moments["m00"] + 0.5) == pytest.approx(
        (x, y), abs=0.05
    )


@pytest.mark.parametrize("picture, size_m", [("disc", None), ("hull", 6), ("mark.png", 2)])
def test_objects_are_pasted_only_in_the_water_and_apart(picture, size_m):
    cv2.imwrite("mark.png", cv2.line(np.zeros((40, 40, 4), np.uint8), (5, 20), (35, 20), (0, 0, 255, 255), 8))
    raster = write_raster("bed.tif", np.full((416, 416, 3), 120, np.uint8))
    water = write_vector("water.geojson", on_map([0, 0, 416, 200]))
    api.synthesize(raster, picture=picture, size=size_m, mask=water, count=10, gsd=0.1, output="set")
    samples = read_datasets(["set"]).samples
    assert sum(len(sample.labels) for sample in samples) == 10 and Path("set/preview.png").is_file()
    for sample in samples:
        assert sample.boxes[:, 3].max() <= 200 and (cv2.imread(str(sample.path))[215:] == 120).all()
        assert np.triu(iou(sample.boxes[:, None], sample.boxes[None]), 1).max() < 0.1


def test_an_object_that_the_imagery_cannot_show_is_refused():
    with pytest.raises(SettingsError, match="finer imagery"):
        api.synthesize(
            write_raster("coarse.tif", np.full((99, 99, 3), 9, np.uint8), transform=Affine(1, 0, WEST, 0, -1, NORTH)),
            picture="disc",
            output="set",
        )


@pytest.mark.parametrize(
    "options", [{"target": "person"}, {"view": "close-up"}, {"background": "a/images", "clipping": True}]
)
def test_a_simulation_is_seeded(options):
    api.simulate(count=2, output="a")
    for output, seed in (("b", 1), ("c", 1), ("d", 2)):
        api.simulate(count=4, size=384, seed=seed, output=output, **options)
    b, c, d = ([path.read_bytes() for path in sorted(Path(name).glob("*/0*"))] for name in "bcd")
    assert b == c != d
    assert (max(cv2.imread(str(path)).max() for path in Path("b/images").iterdir()) <= 178) == ("clipping" in options)


def test_the_shipped_models_find_what_a_mosaic_holds():
    for target in ("wreck", "person"):
        api.simulate(target=target, view="mosaic", count=9, bed="sand", seed=77, output=target)
        assert (
            api.evaluate(
                f"{target}/images/mosaic.tif", model=f"sonar-{target}", truth=f"{target}/truth.gpkg", loose=True
            )["map50"]
            > 0.6
        )

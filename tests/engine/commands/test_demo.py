from pathlib import Path

import numpy as np
import pyogrio

from bathyscope import api
from bathyscope.results.store import read_result


def test_the_demo_finds_its_wrecks_and_discs_and_plans_lines():
    result = api.demo(output="demo")
    assert "24 matched" in result["message"] and result["dev_mean_m"] < 0.33 * 0.05
    charted = pyogrio.read_info("demo/sonar/truth.gpkg")["features"]
    matched = np.isfinite(read_result("demo/wrecks.gpkg").candidates["dev_m"].astype(float)).sum()
    assert matched >= 0.7 * charted > 0
    from_the_air = read_result("demo/candidates.gpkg").candidates["dev_m"].astype(float)
    assert np.isfinite(from_the_air).sum() == np.isnan(from_the_air).sum() == 2  # no boat, house or rock among them
    assert pyogrio.read_info("demo/plan.gpkg", layer="lines")["features"] == 4
    assert Path("demo/preview.png").is_file() and Path(result["project"]).is_file()

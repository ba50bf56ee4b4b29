import numpy as np
import psutil
import pytest
from distributed import LocalCluster
from kit import Shifting, detect, faultless, painted, write_raster

from bathyscope import api
from bathyscope.errors import SettingsError
from bathyscope.inference import checks, predictor
from bathyscope.inference.runners.base import PLAIN
from bathyscope.results.store import read_result
from bathyscope.search import cluster


def test_a_cluster_that_loses_a_worker_gives_what_one_process_does(monkeypatch):
    boxes = [(60 * i, 50 * i, 60 * i + 170, 50 * i + 20) for i in range(20)]
    inputs = [
        write_raster("big.tif", painted((1400, 1200), boxes)),
        write_raster("small.tif", painted((300, 100), boxes[:1])),
    ]
    alone, killed = detect(inputs), []
    monkeypatch.setattr(cluster, "BLOCK_PIXELS", 1e5)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local:

        def kill_one_midway(fraction):
            if fraction > 0.3 and not killed:
                killed.append(psutil.Process(local.workers[0].pid))
                killed[0].kill()

        api.detect(
            inputs, model=faultless(), scheduler=local.scheduler_address, output="shared.gpkg", progress=kill_one_midway
        )
        address = local.scheduler_address
    shared = read_result("shared.gpkg")
    assert killed and len(alone.candidates) == 20
    for ours, theirs in ((alone.candidates, shared.candidates), (alone.coverage, shared.coverage)):
        assert ours.geometry.tolist() == theirs.geometry.tolist()
        np.testing.assert_equal(
            {k: v.tolist() for k, v in ours.columns.items()}, {k: v.tolist() for k, v in theirs.columns.items()}
        )
    monkeypatch.setattr(cluster, "WAIT_S", 3)
    with pytest.raises(SettingsError, match="No Dask scheduler"):
        detect(inputs, scheduler=address)


def test_a_fast_path_that_goes_wrong_on_a_worker_is_given_up(monkeypatch):
    monkeypatch.setattr(predictor, "SMALL_JOB", 0)
    monkeypatch.setattr(checks, "is_faster", lambda *_: True)
    monkeypatch.setattr(predictor, "faster_ways", lambda model, *_: {"shifting": lambda: Shifting(model)})
    with LocalCluster(n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None) as local:
        raster = write_raster("a.tif", painted((500, 500), [(400, 400, 420, 420)]))
        stored = detect(raster, scheduler=local.scheduler_address)
    assert (stored.candidates["px_xmin"].tolist(), stored.record["device"]) == ([400], PLAIN)

"""One peer on one raster: python peers.py NAME MODEL RASTER. Tiles of 640 px overlap by 20%."""

import os
import sys
from typing import Any

os.environ.update(YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false", YOLO_OFFLINE="true")


def _pixels(raster: str) -> Any:
    import cv2

    return cv2.imread(raster)


def sahi(model: str, raster: str) -> None:
    from sahi import AutoDetectionModel
    from sahi.predict import get_sliced_prediction

    loaded = AutoDetectionModel.from_pretrained(
        "ultralytics", model_path=model, confidence_threshold=0.25, device="cpu"
    )
    tiles = {"slice_height": 640, "slice_width": 640, "overlap_height_ratio": 0.2, "overlap_width_ratio": 0.2}
    found = get_sliced_prediction(
        _pixels(raster)[..., ::-1].copy(), loaded, perform_standard_pred=False, verbose=0, **tiles
    )
    print(len(found.object_prediction_list))


def supervision(model: str, raster: str, threads: int = os.cpu_count() or 1) -> None:
    import threading

    import supervision as sv
    from ultralytics import YOLO

    own = threading.local()

    def callback(tile: Any) -> Any:
        own.model = getattr(own, "model", None) or YOLO(model, task="detect")
        return sv.Detections.from_ultralytics(own.model(tile, conf=0.25, verbose=False)[0])

    print(len(sv.InferenceSlicer(callback, slice_wh=640, overlap_wh=128, thread_workers=threads)(_pixels(raster))))


def supervision_one_thread(model: str, raster: str) -> None:
    supervision(model, raster, threads=1)


if __name__ == "__main__":
    name, *arguments = sys.argv[1:]
    if "openvino" in arguments[0]:
        from bathyscope.inference.runtimes import openvino

        openvino()  # with its statistics off
    globals()[name](*arguments)

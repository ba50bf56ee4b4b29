"""A card for a model that other tools exported, from its metadata and never from a guess."""

import ast
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bathyscope.core.text import normalised
from bathyscope.errors import ModelError
from bathyscope.inference.card import IMAGENET, NORMALIZATIONS, Card

Shapes = Mapping[str, tuple[int, ...]]
Facts = dict[str, Any]

DEEPNESS_LAYOUTS = {
    "YOLO_v5_or_v7_default": "yolov5",
    "YOLO_v6": "yolov5",  # the same columns, with an objectness of 1
    "YOLO_v9": "yolo",
    "YOLO_Ultralytics": "yolo",
    "YOLO_Ultralytics_segmentation": "yolo-seg",
    "YOLO_Ultralytics_obb": "yolo-obb",
}
ULTRALYTICS_TASKS = {"detect": "yolo", "obb": "yolo-obb", "segment": "yolo-seg"}
SOFTMAX_FAMILIES = {"detr", "table-transformer", "yolos"}


def _names(names: Any) -> tuple[str, ...]:
    if not isinstance(names, dict):
        return tuple(normalised(str(name)) for name in names)
    numbered = {int(index): normalised(str(name)) for index, name in names.items()}
    return tuple(numbered.get(index, "") for index in range(max(numbered, default=-1) + 1))


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text, text))
    except ValueError, SyntaxError:
        return text


def _ultralytics(metadata: Mapping[str, str], shape: tuple[int, ...]) -> Facts:
    if "names" not in metadata:
        return {}
    stored = {key: _literal(value) for key, value in metadata.items()}
    facts: Facts = {"classes": _names(stored["names"]), "licence": metadata.get("license", "")}
    if size := stored.get("imgsz"):
        facts["tile_px"] = size if isinstance(size, int) else max(size)
    if isinstance(stored.get("stride"), int):
        facts["stride_px"] = max(32, stored["stride"])
    if "task" not in stored:
        return facts
    if stored["task"] not in ULTRALYTICS_TASKS:
        raise ModelError(t"It is a model for the task {stored['task']!r}. Use one for detect, obb or segment.")
    layout, described = ULTRALYTICS_TASKS[stored["task"]], metadata.get("description", "").lower().replace("-", "")
    if stored.get("head") == "RTDETRDecoder" or ("head" not in stored and "rtdetr" in described):
        if shape[-1] != 6:
            facts["layout"] = "rtdetr-scores"
        elif "head" in stored or len(facts["classes"]) != 2:  # two scores and (score, class) look alike
            facts["layout"] = "rtdetr"
    elif stored.get("end2end") or stored.get("args", {}).get("nms") or ("yolov10" in described and shape[-1] == 6):
        facts["layout"] = f"{layout}-end2end"
    elif layout != "yolo" or shape[1:2] == (4 + len(facts["classes"]),):
        facts["layout"] = layout
    return facts


def _deepness(metadata: Mapping[str, str]) -> Facts:
    kind = metadata.get("model_type", "Detector").strip('"')
    if kind in ("Segmentor", "Regressor", "Superresolution", "Recognition"):
        raise ModelError(t"It is a Deepness model of the type {kind}. Use one of the type Detector.")
    readers = {
        "class_names": ("classes", _names),
        "resolution": ("gsd_m", lambda centimetres: float(centimetres) / 100 or None),
        "tile_size": ("tile_px", int),
        "tiles_overlap": ("overlap", lambda percent: float(percent) / 100),
        "det_conf": ("threshold", float),
        "det_iou_thresh": ("nms_iou", float),
        "standardization_mean": ("mean", tuple),
        "standardization_std": ("std", tuple),
    }
    facts: Facts = {name: read(json.loads(metadata[key])) for key, (name, read) in readers.items() if key in metadata}
    if layout := DEEPNESS_LAYOUTS.get(metadata.get("det_type", "").strip('"')):
        facts["layout"] = layout
    return facts


def _rfdetr(metadata: Mapping[str, str]) -> Facts:
    if "rfdetr_inference" not in metadata:
        return {}
    stored = json.loads(metadata["rfdetr_inference"])
    facts: Facts = {
        "layout": "rfdetr",
        "classes": _names(stored.get("class_id_to_name") or stored.get("class_names", ())),
    }
    return facts | {name: tuple(stored[key]) for key, name in (("means", "mean"), ("stds", "std")) if key in stored}


def _transformers(folder: Path) -> Facts:
    """Those exports keep their facts in JSON files beside the model, or one folder up."""
    config_file = next((f for f in (folder / "config.json", folder.parent / "config.json") if f.is_file()), None)
    config = json.loads(config_file.read_bytes()) if config_file else {}
    if config_file is None or "model_type" not in config:
        return {}
    facts: Facts = {"layout": "detr" if config["model_type"] in SOFTMAX_FAMILIES else "detr-sigmoid"}
    facts["classes"] = _names(config.get("id2label", {}))
    if (processor_file := config_file.with_name("preprocessor_config.json")).is_file():
        processor = json.loads(processor_file.read_bytes())
        scaling = {"mean": tuple(processor.get("image_mean", ())), "std": tuple(processor.get("image_std", ()))}
        facts |= scaling if processor.get("do_normalize") else NORMALIZATIONS["unit"]
    return facts


def _only_layout_that_fits(inputs: list[str], shapes: Shapes, facts: Facts, metadata: Mapping[str, str]) -> str:
    if {"labels", "boxes", "scores"} <= set(shapes) and "orig_target_sizes" in inputs:
        return "dfine"
    if {"dets", "labels"} <= set(shapes) and len(shapes["labels"]) == 3:
        return "rfdetr"
    if {"logits", "pred_boxes"} <= set(shapes):
        raise ModelError(
            t"It does not say whether its logits take a softmax or a sigmoid. Put its config.json beside it, "
            t"or pass --layout detr (DETR itself) or --layout detr-sigmoid (the later families)."
        )
    shape, count = next(iter(shapes.values())), len(facts.get("classes", ()))
    if len(shapes) == 1 and shape[1:] == (7,):
        return "yolov7-end2end"
    if count and len(shape) == 3 and "task" not in metadata:
        rows, columns = shape[1:]
        # Six columns are also those of an end-to-end export, but that has a few hundred rows at most.
        as_v5, as_v8 = columns == 5 + count and (columns != 6 or rows > 1000), rows == 4 + count and len(shapes) == 1
        if as_v5 != as_v8:
            return "yolov5" if as_v5 else "yolo"
    listed = ", ".join(f"{name} {list(shape)}" for name, shape in shapes.items())
    raise ModelError(
        t"Its metadata does not say how to read its outputs ({listed}), and their shape is ambiguous. "
        t"Pass --layout (such as yolo, yolo-end2end, yolov5 or rtdetr), and --classes for the names."
    )


def foreign_card(path: Path, metadata: Mapping[str, str], inputs: list[str], shapes: Shapes, given: Facts) -> Card:
    """`given` is what the user supplied; it takes precedence."""
    ultralytics = _ultralytics(metadata, next(iter(shapes.values())))
    facts = ultralytics | _deepness(metadata) | _rfdetr(metadata)
    if "layout" in ultralytics:  # written by the exporter, where Deepness's keys are typed in by hand
        facts["layout"] = ultralytics["layout"]
    if "pred_boxes" in shapes:
        facts |= _transformers(path.parent)
    facts |= given
    if "layout" not in facts:
        facts["layout"] = _only_layout_that_fits(inputs, shapes, facts, metadata)
    if facts["layout"] == "detr-sigmoid" and "mean" not in facts:
        raise ModelError(
            t"It does not say how its input is scaled. Put its preprocessor_config.json beside it, or pass "
            t"--normalize imagenet (Deformable and Conditional DETR) or --normalize unit (RT-DETR, D-FINE)."
        )
    if facts["layout"] in ("detr", "rfdetr"):
        facts = IMAGENET | facts
    return Card(**facts)

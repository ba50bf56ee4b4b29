import json

import numpy as np
import onnx
import pytest
import shapely
from kit import detect, on_map, painted, save_model, write_raster

from bathyscope import api
from bathyscope.errors import ModelError
from bathyscope.inference.card import Card
from bathyscope.inference.model import Model
from bathyscope.results.fields import pixel_boxes

NAMES = {"names": "{0: 'a', 1: 'b'}", "task": "detect"}
CORNERS, CENTRE = [16, 8, 48, 24], [32, 16, 32, 16]
SHARES = [0.5, 0.25, 0.5, 0.25]


def constant(outputs, metadata, kind="float", shape="1, 3, 64, 64", more=""):
    declared = ", ".join(f"float{list(np.shape(value))} {name}" for name, value in outputs.items())
    body = "\n".join(f"{name} = Identity(c_{name})" for name in outputs)
    text = f'<ir_version: 8, opset_import: ["" : 13]> m ({kind}[{shape}] images{more}) => ({declared}) {{ {body} }}'
    return save_model(text, {f"c_{k}": np.float32(v) for k, v in outputs.items()}, "m.onnx", metadata)


def found_by(model, **options):
    return detect(
        write_raster("a.tif", np.full((64, 64, 5), 90, np.uint8), photometric="minisblack"), model, **options
    ).candidates


def padded(row, count=9):
    return np.r_[[row], np.zeros((count, len(row)))][None]


@pytest.mark.parametrize(
    "outputs, metadata, inputs, options",
    [
        ({"o": padded([*CENTRE, 0, 0.9]).mT}, NAMES, {}, {}),
        ({"o": padded([*CENTRE, 0, 0.9]).mT}, NAMES, {"kind": "float16", "shape": "N, 5, H, W"}, {}),
        ({"o": padded([*CENTRE, 0, 0.9]).mT}, NAMES, {"kind": "uint8", "shape": "1, 64, 64, 1"}, {}),
        ({"o": padded([*CORNERS, 0.9, 1])}, NAMES | {"end2end": "True"}, {}, {}),
        ({"o": padded([*CORNERS, 0.9, 1])}, NAMES | {"args": "{'nms': True}"}, {}, {}),
        ({"o": padded([*SHARES, 0.9, 1])}, NAMES | {"head": "RTDETRDecoder"}, {}, {}),
        ({"o": padded([*CENTRE, 1, 0, 0.9])}, {"names": NAMES["names"]}, {}, {}),
        ({"o": padded([*CENTRE, 1, 0, 0.9])},
        {"class_names": '{"0": "a", "1": "b"}', "det_type": '"YOLO_v5_or_v7_default"', "resolution": "10"}, {}, {}),
        ({"labels": [[1]], "boxes": [[CORNERS]], "scores": [[0.9]]}, {}, {"more": ", int64[1, 2] orig_target_sizes"},
        {"classes": "a,b"}),
        ({"dets": [[SHARES]], "labels": [[[-9, 2.1972]]]},
        {"rfdetr_inference": json.dumps({"class_names": ["a", "b"]})}, {}, {}),
        ({"logits": [[[-9, 2.1972, 0]]], "pred_boxes": [[SHARES]]}, {}, {}, {"layout": "detr", "classes": "a,b"}),
        ({"logits": [[[-9, 2.1972]]], "pred_boxes": [[SHARES]]}, {}, {},
        {"layout": "detr-sigmoid", "normalize": "unit", "classes": "a,b"}),
    ],
)  # fmt: skip
def test_every_layout_gives_the_same_box(outputs, metadata, inputs, options):
    found = found_by(constant(outputs, metadata, **inputs), **options)
    assert (pixel_boxes(found).tolist(), found["label"].tolist()) == ([CORNERS], ["b"])
    assert found["confidence"] == pytest.approx([0.9], abs=1e-3)


@pytest.mark.parametrize(
    "outputs", [{"o": padded([*CORNERS, 0.9, 1])}, {"logits": [[[1, 2]]], "pred_boxes": [[SHARES]]}]
)
def test_an_ambiguous_model_is_never_guessed(outputs):
    with pytest.raises(ModelError, match="--layout"):
        Model(constant(outputs, {}))


def test_an_oriented_box_keeps_its_shape_and_size():
    found = found_by(constant({"o": padded([32, 32, 40, 10, 0, 0.9, np.pi / 6]).mT}, NAMES | {"task": "obb"}))
    assert (found["length_m"][0], found["width_m"][0], shapely.area(found.geometry[0])) == pytest.approx(
        (4, 1, 4), rel=0.002
    )


def test_inspect_shows_how_both_are_read():
    result = api.inspect(write_raster("a.tif", painted((300, 200), []).astype(np.uint16)), model="bottom-disc")
    assert result["model"]["gsd_m"] == 0.05 and result["raster"]["pixel_m"] == pytest.approx([0.1, 0.1], rel=0.001)
    assert "resampled to 0.05 m" in result["message"] and "stretch" in result["message"]


def test_a_card_from_a_newer_release_is_refused():
    with pytest.raises(ModelError, match="newer"):
        Card.from_json(json.dumps({"format": 99}))


@pytest.mark.parametrize("order", [[0, 1], [1, 0]], ids=["yolov7", "yolo-nas"])
def test_numbered_rows_need_no_layout(order):
    rows = [[0, *CORNERS, *np.take([1, 0.9], order)], [0, 40, 40, 60, 60, *np.take([0, 0.8], order)]]
    found = found_by(
        constant({"o": [*rows, [1, 0, 50, 9, 60, 0, 0.7]]} if order[0] == 0 else {"o": rows}, {}), classes="a,b"
    )
    assert (pixel_boxes(found).tolist(), found["label"].tolist()) == ([CORNERS, [40, 40, 60, 60]], ["b", "a"])


@pytest.mark.parametrize("field", ["ir_version", "opset"])
def test_a_file_from_the_future_is_not_called_damaged(field):
    model = onnx.load(constant({"o": padded([*CORNERS, 0.9, 1])}, NAMES))
    if field == "opset":
        model.opset_import[0].version = 99
    else:
        model.ir_version = 99
    onnx.save(model, "new.onnx")
    with pytest.raises(ModelError, match="is newer than ONNX Runtime"):
        Model("new.onnx")


def suppressing(scores, floor, most, batch="1"):
    """An export with NMS inside, of boxes side by side."""
    corners = np.float32([[8 * n, 8, 8 * n + 6, 30] for n in range(len(scores))])
    text = f"""<ir_version: 8, opset_import: ["" : 13]>
    m (float[{batch}, 3, 64, 64] images) => (float[1, n, 6] found) {{
        kept = NonMaxSuppression(corners, scores, most, iou, floor)
        numbers = Gather<axis = 1>(kept, two)
        found = Gather<axis = 1>(rows, numbers)
    }}"""
    constants = {"corners": corners[None], "scores": np.float32([[scores]]), "most": [most], "two": 2}
    constants |= {"iou": np.float32([0.7]), "floor": np.float32([floor])}
    constants["rows"] = np.float32(np.c_[corners, scores, np.zeros(len(scores))])[None]
    return save_model(text, constants, "m.onnx", NAMES | {"end2end": "True"})


def test_a_threshold_inside_the_graph_is_named(said):
    assert len(found_by(suppressing([0.9, 0.15], 0.3, 300), confidence=0.5)) == 1
    assert "drops every score" not in said.text and "at most" not in said.text
    assert len(found_by("m.onnx", confidence=0.1)) == 1
    assert "drops every score under 0.3" in said.text


def test_a_tile_that_fills_the_graphs_list_is_named(said):
    assert len(found_by(suppressing([0.9, 0.8, 0.7, 0.6], 0.25, 3))) == 3
    assert "at most 3 boxes a tile, and that was reached in 1 tile." in said.text


def test_a_graph_that_suppresses_gets_one_tile_at_a_time():
    assert Model(suppressing([0.9], 0.25, 300, batch="N")).batch == 1


def test_one_object_with_two_classes_is_one_candidate():
    rows = np.array([[*CORNERS, 0.6, 0], [*CORNERS, 0.9, 1]])[None]
    assert found_by(constant({"o": rows}, NAMES | {"end2end": "True"}))["label"].tolist() == ["b"]


def test_an_oriented_box_stays_inside_the_image():
    rows = np.array([[4, 4, 40, 16, 0.9, 0, 0.5], [-40, 30, 30, 10, 0.8, 0, 0]])[None]
    found = found_by(constant({"o": rows}, NAMES | {"task": "obb", "end2end": "True"}))
    assert len(found) == 1 and pixel_boxes(found).min() == 0
    assert on_map([0, 0, 64, 64])[0].buffer(1e-6).covers(found.geometry[0])


def test_masks_that_stand_apart_are_two_objects_however_alike_their_boxes():
    y, x = np.indices((64, 64))
    masks = [np.where((abs(x - y - shift) < 3) & (y > 8) & (y < 52), 9, -9) for shift in (0, 7)]
    rows = np.array([[30, 30, 48, 44, 0.9, 0, 1, 0], [37, 30, 48, 44, 0.8, 0, 0, 1], [32, 32, 48, 44, 0.7, 0, 1, 0]])
    found = found_by(constant({"o": rows.T[None], "masks": [masks]}, NAMES | {"task": "segment"}))
    assert found["confidence"] == pytest.approx([0.9, 0.8])

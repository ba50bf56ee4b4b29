from pathlib import Path

from kit import easy_set

from bathyscope.datasets.reading import read_datasets


def test_an_image_with_no_labels_is_empty_only_on_request(caplog):
    easy_set(count=2)
    Path("easy/labels/frame1.txt").unlink()
    assert len(read_datasets(["easy"]).samples) == 1 and "frame1.png has no labels" in caplog.text
    assert [bool(sample.labels) for sample in read_datasets(["easy"], unlabelled="empty").samples] == [True, False]


def test_a_label_with_no_area_is_named(caplog):
    easy_set(count=2)
    Path("easy/labels/frame1.txt").write_text("0 0.5 0.5 0 0.2")
    assert read_datasets(["easy"]).samples[1].labels == () and "frame1.png has no area" in caplog.text


def test_the_real_sets_are_read(data):
    counts = {
        name: len(read_datasets([data / name]).samples)
        for name in ("aerial-maritime", "seabed-burrows", "sonar-person-sdvd", "sonar-wreck-klsg")
    }
    assert counts == {"aerial-maritime": 223, "seabed-burrows": 230, "sonar-person-sdvd": 289, "sonar-wreck-klsg": 20}

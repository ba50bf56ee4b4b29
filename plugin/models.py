"""The models that the user can choose by name, and what each of them finds."""

from __future__ import annotations

from .resources import ROOT, tr


def model_names() -> list[str]:
    return sorted(path.stem for path in (ROOT / "models").glob("*.onnx"))


def purpose(name: str) -> str:
    """What the model finds, in words. A model of the user's own has only its name."""
    purposes = {
        "sonar-wreck": tr("Wrecks in side-scan sonar"),
        "sonar-person": tr("A person in side-scan sonar"),
        "aerial-wreck": tr("Wrecks in aerial imagery"),
        "bathy-wreck": tr("Wrecks in a depth grid"),
        "bottom-disc": tr("Marker discs in aerial imagery"),
    }
    return purposes.get(name, name)

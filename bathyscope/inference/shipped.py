"""Where the shipped models are."""

from pathlib import Path

from bathyscope.errors import ModelError


def shipped_models() -> dict[str, Path]:
    """Shipped models by name: inside the package in a wheel, beside it in the plugin and the checkout."""
    package = Path(__file__).resolve().parents[1]
    folder = package / "models" if (package / "models").is_dir() else package.parent / "models"
    return {path.stem: path for path in sorted(folder.glob("*.onnx"))}


def find_model(name_or_file: str) -> Path:
    shipped = shipped_models()
    path = shipped.get(name_or_file, Path(name_or_file))
    if not path.is_file():
        raise ModelError(t"There is no model {name_or_file}. Give an ONNX file, or one of: {', '.join(shipped)}.")
    return path


def is_model(name_or_file: str) -> bool:
    return name_or_file in shipped_models() or name_or_file.lower().endswith((".onnx", ".pt"))

"""Build the plugin: the folder build/bathyscope_qgis, and its zip in dist. This runs on any Python from 3.9."""

import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NAME = "bathyscope_qgis"
CONTENTS = (
    "__init__.py", "metadata.txt", "LICENSE", "README.md", "bathyscope/**/*", "plugin/**/*",
    "processing_provider/**/*", "resources/**/*", "requirements/*", "models/*.*", "i18n/**/*.mo", "studies/*",
)  # fmt: skip


def build(folder: Path, archives: Path) -> Path:
    shutil.rmtree(folder / NAME, ignore_errors=True)
    for pattern in CONTENTS:
        for file in ROOT.glob(pattern):
            if file.is_file() and "__pycache__" not in file.parts:
                target = folder / NAME / file.relative_to(ROOT)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)
    return Path(shutil.make_archive(str(archives / NAME), "zip", folder, NAME))


if __name__ == "__main__":
    print(build(ROOT / "build", ROOT / "dist"))

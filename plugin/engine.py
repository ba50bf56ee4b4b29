"""Send one job to the engine, and show its progress."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingException, QgsProcessingFeedback

from . import environment
from .child import Child
from .declarations import VERSION, Job
from .installer import Installer
from .resources import TRANSLATIONS, languages, tr

PART_OF_NETWORK = {
    "yolo": "ultralytics",
    "rtdetr": "ultralytics",
    "csc-yolo": "ultralytics",
    "deformable": "transformers",
}


def _parts_needed(job: Job, settings: dict[str, Any]) -> list[str]:
    network = settings.get("network") or ""
    parts = [
        "engine",
        job.extra,
        "sahi" if settings.get("merge") == "sahi" else None,
        settings.get("scheduler") and "cluster",
    ]
    return [part for part in parts if part] + [
        part for start, part in PART_OF_NETWORK.items() if network.startswith(start)
    ]


def _python(parts: list[str], feedback: QgsProcessingFeedback) -> Path:
    if override := os.environ.get(environment.OVERRIDE):
        return Path(override)
    if not environment.is_set_up():
        raise QgsProcessingException(
            tr("The engine is not set up. Run Plugins > Bathyscope > Set up the engine, or bathyscope:setup.")
        )
    if not environment.is_current("engine"):
        feedback.pushInfo(tr("The engine does not fit this version of the plugin, and is being updated."))
    if not all(map(environment.is_current, parts)):
        Installer(feedback, environment.stamp()["wheels"]).install(parts)
    return environment.own_python()


def run(job: Job, settings: dict[str, Any], feedback: QgsProcessingFeedback) -> tuple[dict[str, Any], str]:
    """The result and, if only part of the job could be done, why. Raises Cancelled, or QgsProcessingException."""
    python = _python(_parts_needed(job, settings), feedback)
    request = {
        "version": VERSION,
        "job": job.name,
        "settings": settings,
        "host": os.getpid(),
        "translations": str(TRANSLATIONS),
        "languages": languages(),
    }
    try:
        child = Child([python, "-I", "-X", "utf8", "-m", "bathyscope.worker"], feedback, json.dumps(request) + "\n")
    except OSError as error:
        raise QgsProcessingException(
            tr("The engine cannot be started with {python}: {cause}").format(python=python, cause=error)
        ) from error
    slots = {"info": feedback.pushInfo, "warning": feedback.pushWarning, "progress": feedback.setProgress}
    ending: dict[str, Any] = {}
    for event in (json.loads(line) for line in child if line.startswith("{") and line.endswith("}")):
        for kind in set(event) & set(slots):
            slots[kind](event[kind])
        ending = event if "result" in event else ending
    if not ending:
        message = tr(
            "The engine crashed (exit code {code}). It may have run out of memory. Run it again to go on where it "
            "stopped."
        )
        raise QgsProcessingException(f"{message.format(code=child.code)}\n{child.tail}")
    if ending["result"] is None:
        raise QgsProcessingException(ending["error"])
    return ending["result"], ending["error"]

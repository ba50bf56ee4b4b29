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
from .installer.engine import Engine
from .installer.host import Downloads
from .resources import TRANSLATIONS, languages, tr

PART_OF_NETWORK = {
    "yolo": "ultralytics",
    "rtdetr": "ultralytics",
    "csc-yolo": "ultralytics",
    "deformable": "transformers",
}


def _parts_needed(job: Job, settings: dict[str, Any]) -> list[str]:
    parts = ["engine"]
    if job.extra:
        parts.append(job.extra)
    if settings.get("merge") == "sahi":
        parts.append("sahi")
    if settings.get("scheduler"):
        parts.append("cluster")
    network = settings.get("network") or ""
    return parts + [part for start, part in PART_OF_NETWORK.items() if network.startswith(start)]


def _python_with(parts: list[str], feedback: QgsProcessingFeedback) -> Path:
    """The engine's Python, after installing those of the parts that are missing or out of date."""
    if override := os.environ.get(environment.OVERRIDE):
        return Path(override)
    engine = Engine(environment.home())
    if not engine.was_set_up():
        raise QgsProcessingException(
            tr("The engine is not set up. Run Plugins > Bathyscope > Set up the engine, or bathyscope:setup.")
        )
    if not engine.is_current("engine"):
        feedback.pushInfo(tr("The engine does not fit this version of the plugin, and is being updated."))
    if not all(map(engine.is_current, parts)):
        with environment.installing(feedback, Downloads(wheels=engine.wheels)) as host:
            Engine(environment.home()).install(parts, host)  # read again, now that no other set-up can change it
    return engine.python


def _start(python: Path, job: Job, settings: dict[str, Any], feedback: QgsProcessingFeedback) -> Child:
    request = {
        "version": VERSION,
        "job": job.name,
        "settings": settings,
        "host": os.getpid(),
        "translations": str(TRANSLATIONS),
        "languages": languages(),
    }
    command = [str(python), "-I", "-X", "utf8", "-m", "bathyscope.worker"]
    try:
        return Child(command, environment.variables(), feedback.isCanceled, json.dumps(request))
    except OSError as error:
        raise QgsProcessingException(
            tr("The engine cannot be started with {python}: {cause}").format(python=python, cause=error)
        ) from error


def run(job: Job, settings: dict[str, Any], feedback: QgsProcessingFeedback) -> tuple[dict[str, Any], str]:
    """The result and, if only part of the job could be done, why. Raises Cancelled, or QgsProcessingException."""
    worker = _start(_python_with(_parts_needed(job, settings), feedback), job, settings, feedback)
    slots = {"info": feedback.pushInfo, "warning": feedback.pushWarning, "progress": feedback.setProgress}
    ending: dict[str, Any] = {}
    for line in worker:
        if not (line.startswith("{") and line.endswith("}")):
            continue  # printed as Python started, or cut off by a crash
        event = json.loads(line)
        for kind in event.keys() & slots.keys():
            slots[kind](event[kind])
        if "result" in event:
            ending = event
    if not ending:
        message = tr(
            "The engine crashed (exit code {code}). It may have run out of memory. Run it again to go on where it "
            "stopped."
        )
        raise QgsProcessingException(f"{message.format(code=worker.code)}\n{worker.tail}")
    if ending["result"] is None:
        raise QgsProcessingException(ending["error"])
    return ending["result"], ending["error"]

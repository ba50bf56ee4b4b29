"""Every job, declared once. `make reference` writes the copies for QGIS, editors and the manual."""

from typing import Any

from bathyscope.jobs.datasets import CHIPS, SPLIT, SYNTHESIZE
from bathyscope.jobs.evaluation import EVALUATE, EXPLAIN, QUALITY, STRESS
from bathyscope.jobs.followup import FOLLOWUP, LINES, REPORT
from bathyscope.jobs.library import MODELS
from bathyscope.jobs.search import DETECT, INSPECT
from bathyscope.jobs.selfcheck import DEMO, DOCTOR
from bathyscope.jobs.simulation import SIMULATE
from bathyscope.jobs.sonar import MOSAIC, WATERFALL
from bathyscope.jobs.spec import Job
from bathyscope.jobs.teaching import COUNTS, EXAMPLES, LABELS, LIKENESS
from bathyscope.jobs.training import AUGMENT, GRADCAM, RETRAIN, STUDY, TRAIN

GROUPS: dict[str, tuple[Job[Any, Any], ...]] = {
    "Search": (DETECT, MOSAIC, WATERFALL, MODELS, INSPECT),
    "Follow up": (FOLLOWUP, LINES, REPORT, COUNTS),
    "Train": (TRAIN, RETRAIN, EXAMPLES, LIKENESS, STUDY),
    "Evaluate": (EVALUATE, STRESS, QUALITY, EXPLAIN, GRADCAM),
    "Make datasets": (CHIPS, LABELS, SPLIT, SYNTHESIZE, SIMULATE, AUGMENT),
    "Set up": (DEMO, DOCTOR),
}
JOBS = {job.name: job for jobs in GROUPS.values() for job in jobs}

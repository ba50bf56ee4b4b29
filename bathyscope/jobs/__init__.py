"""Every job, declared once. QGIS imports this package, so its imports are relative."""

from .datasets import CHIPS, SIMULATE, SPLIT, SYNTHESIZE
from .detection import DEMO, DETECT, DOCTOR, INSPECT, XTF
from .evaluation import EVALUATE, EXPLAIN, QUALITY, STRESS
from .followup import FOLLOWUP, LINES, REPORT
from .training import AUGMENT, GRADCAM, RETRAIN, STUDY, TRAIN

GROUPS = {
    "Search": (DETECT, XTF, INSPECT),
    "Follow up": (FOLLOWUP, LINES, REPORT),
    "Evaluate": (EVALUATE, STRESS, QUALITY, EXPLAIN, GRADCAM),
    "Make datasets": (CHIPS, SPLIT, SYNTHESIZE, SIMULATE, AUGMENT),
    "Train": (TRAIN, RETRAIN, STUDY),
    "Set up": (DEMO, DOCTOR),
}
JOBS = {job.name: job for jobs in GROUPS.values() for job in jobs}

"""Every job, declared once. QGIS imports this package, so its imports are relative."""

from .detection import DEMO, DETECT, DOCTOR, INSPECT, XTF

from .training import TRAIN

JOBS = {job.name: job for job in (DETECT, INSPECT, XTF, TRAIN, DEMO, DOCTOR)}

"""Every job, declared once. QGIS imports this package, so its imports are relative."""

from .detection import DEMO, DETECT, DOCTOR, INSPECT, XTF

JOBS = {job.name: job for job in (DETECT, INSPECT, XTF, DEMO, DOCTOR)}

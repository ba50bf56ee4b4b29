"""`gradcam`: where a convolutional network looks for chosen candidates, as a map over the imagery."""

from bathyscope.commands.explain import explain
from bathyscope.core.progress import Progress
from bathyscope.jobs.spec import Result
from bathyscope.jobs.training import GradcamSettings
from bathyscope.training.gradcam import gradcam


def run(settings: GradcamSettings, progress: Progress) -> Result:
    return explain(settings, gradcam, progress)

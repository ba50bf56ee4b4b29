"""The Python interface: one function a job, with the command line's settings as keywords.

    from bathyscope import api
    result = api.detect("survey.tif", model="sonar-person", output="found.gpkg")

A function returns a dict, raises a `BathyscopeError`, and logs to the logger `bathyscope`.
Editors and type checkers read the signatures from `api.pyi`, which `make reference` writes.
"""

from collections.abc import Callable

from bathyscope.core.progress import Progress, quiet
from bathyscope.jobs import JOBS
from bathyscope.jobs.spec import Job, Result


def _function[S, R: Result](job: Job[S, R]) -> Callable[..., R]:
    positional = [parameter.name for parameter in job.parameters if parameter.positional]

    def call(*values: object, progress: Progress = quiet, **settings: object) -> R:
        if len(values) > len(positional):
            raise TypeError(f"{job.name}() takes {len(positional)} positional argument; pass several inputs as a list")
        return job(dict(zip(positional, values, strict=False), **settings), progress)

    call.__name__ = call.__qualname__ = job.name
    call.__doc__ = job.description
    return call


__all__ = list(JOBS)
globals().update({name: _function(job) for name, job in JOBS.items()})

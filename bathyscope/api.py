"""The Python interface: one function a job, with the command line's settings as keywords.

    from bathyscope import api
    result = api.detect("survey.tif", model="sonar-person", output="found.gpkg")

A function returns a dict, raises a `BathyscopeError`, and logs to the logger `bathyscope`.
"""

from collections.abc import Callable
from typing import Any

from bathyscope.jobs import JOBS
from bathyscope.jobs.spec import Job, Progress, Result, quiet


def _function(job: Job) -> Callable[..., Result]:
    positional = [parameter.name for parameter in job.parameters if parameter.positional]

    def call(*values: Any, progress: Progress = quiet, **settings: Any) -> Result:
        if len(values) > len(positional):
            raise TypeError(f"{job.name}() takes {len(positional)} positional argument; pass several inputs as a list")
        return job.run(dict(zip(positional, values, strict=False), **settings), progress)

    call.__name__ = call.__qualname__ = job.name
    call.__doc__ = "\n".join([job.help, "", *(f"{p.name}: {p.help}" for p in job.parameters)])
    return call


__all__ = list(JOBS)


def __getattr__(name: str) -> Callable[..., Result]:
    if name not in JOBS:
        raise AttributeError(f"bathyscope.api has no job called {name!r}")
    return _function(JOBS[name])

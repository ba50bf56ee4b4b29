"""The engine speaks English, and names settings as the command does. Its sentences are recognised by pattern."""

from __future__ import annotations

import json
import re
from functools import cache

from ..bathyscope.jobs.spec import SENTENCE_END, Job
from .resources import ROOT, tr

FLAG = re.compile(r"(?<![^ (\n])(--[a-z-]+|^[A-Z]+)(?=[.,:)]*(\s|$))")
LONGEST_SENTENCE = 1000  # a longer one is another library's, and matching it would be slow


@cache
def _patterns() -> list[tuple[list[str], str]]:
    """The fixed words of each, the most telling first."""
    sources = json.loads((ROOT / "i18n" / "engine.json").read_text(encoding="utf-8"))
    return sorted(((re.split(r"{\d+}", source), source) for source in sources), key=lambda pair: -len("".join(pair[0])))


def _sentence(text: str) -> str:
    for words, source in _patterns() if len(text) <= LONGEST_SENTENCE else ():
        if not all(part in text for part in words) or (wanted := tr(source)) == source:
            continue
        # A short pattern such as "{0} images" is about a number. It must not change the name of a user's folder.
        about_a_number = not words[0] and len("".join(words)) < 16 and not source.endswith(".")
        if found := re.fullmatch(r"(?=\d)" * about_a_number + "(.*?)".join(map(re.escape, words)), text):
            return wanted.format(*map(_sentence, found.groups()))
    # Reasons come in a list, and a remark follows the name of its file.
    for joint, most in (("; ", -1), (": ", 1)):
        if joint in text and len(text) <= LONGEST_SENTENCE:
            return joint.join(map(_sentence, text.split(joint, most)))
    return text


def shown(message: str, job: Job) -> str:
    """Translated, and with each of the job's settings named as its dialog names it."""
    labels = {parameter.flag: f"“{tr(parameter.label)}”" for parameter in job.parameters}
    message = "".join(map(_sentence, re.split(SENTENCE_END, message)))
    return FLAG.sub(lambda flag: labels.get(flag[0], flag[0]), message)

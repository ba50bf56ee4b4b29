"""Bring each gettext catalogue in i18n up to date with the texts of the engine, the jobs, the plugin and the cards."""

import ast
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from bathyscope.core.messages import numbered
from bathyscope.inference.library import shipped_models
from bathyscope.inference.model import Model
from bathyscope.jobs import GROUPS, JOBS

ROOT = Path(__file__).resolve().parents[1]
CATALOGUES = sorted(ROOT.glob("i18n/*/LC_MESSAGES/bathyscope.po"))
SHOWN_OF_A_MODEL = ("description", "help", "ALG_DESC", "model_name", "model_group")

type Text = str | tuple[str, str]  # a pair is a singular and its plural


def _nodes(*patterns: str) -> Iterator[ast.AST]:
    for file in sorted(file for pattern in patterns for file in ROOT.glob(pattern)):
        yield from ast.walk(ast.parse(file.read_bytes()))


def _calls(node: ast.AST, name: str) -> list[ast.expr]:
    """The arguments, if the node is a call of that function."""
    return node.args if isinstance(node, ast.Call) and getattr(node.func, "id", "") == name else []


def _templates(texts: list[ast.TemplateStr]) -> list[str]:
    """As `core.messages` makes them of the same t-strings."""
    expressions = [[str(part.str) for part in text.values if isinstance(part, ast.Interpolation)] for text in texts]
    known = list(dict.fromkeys(expression for own in expressions for expression in own))
    return [
        numbered((str(part.value) if isinstance(part, ast.Constant) else None for part in text.values), own, known)
        for text, own in zip(texts, expressions, strict=True)
    ]


def _engine_texts() -> Iterator[Text]:
    in_plurals: set[ast.AST] = set()
    for node in _nodes("bathyscope/**/*.py"):  # a call comes before its arguments
        if forms := [argument for argument in _calls(node, "plural") if isinstance(argument, ast.TemplateStr)]:
            in_plurals.update(forms)
            one, several = _templates(forms)
            yield one, several
        elif isinstance(node, ast.TemplateStr) and node not in in_plurals:
            (template,) = _templates([node])
            if any(map(str.isalpha, template)):
                yield template


def _plugin_texts() -> Iterator[Text]:
    for node in _nodes("plugin/**/*.py", "processing_provider/**/*.py"):
        match _calls(node, "tr") or _calls(node, "tr_plural"):
            case [ast.Constant(str() as text)]:
                yield text
            case [ast.Constant(str() as one), ast.Constant(str() as several), _]:
                yield one, several
    for file in ROOT.glob("resources/*.model3"):
        for option in ElementTree.parse(file).iter("Option"):
            if option.get("name") in SHOWN_OF_A_MODEL and option.get("value"):
                yield option.attrib["value"]


def _job_texts() -> Iterator[Text]:
    yield from GROUPS
    for job in JOBS.values():
        yield from (job.title, job.help)
        for parameter in job.parameters:
            yield from (parameter.label, parameter.help)


def _card_texts() -> Iterator[Text]:
    for name in shipped_models():
        card = Model(name).card
        yield from filter(None, (card.title, card.notes, card.accuracy.get("measured_on")))


def source_texts() -> list[Text]:
    texts = {*_engine_texts(), *_plugin_texts(), *_job_texts(), *_card_texts()}
    singulars = {text[0] for text in texts if isinstance(text, tuple)}  # gettext has one entry for each
    return sorted(texts - singulars, key=str)


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, path.parents[1].name)


def update(path: Path) -> None:
    catalogue, template = read(path), Catalog()
    for text in source_texts():
        template.add(text)
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    for entry in catalogue:
        entry.flags.clear()  # Babel takes "95% radius" for a format
    with path.open("wb") as file:
        write_po(file, catalogue, width=120, ignore_obsolete=True)
    with path.with_suffix(".mo").open("wb") as file:
        write_mo(file, catalogue)


if __name__ == "__main__":
    for path in CATALOGUES:
        update(path)

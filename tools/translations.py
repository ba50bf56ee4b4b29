"""Bring each i18n/*.ts up to date with the texts of the plugin, its Processing models, the jobs and the engine."""

import ast
import json
from pathlib import Path
from xml.etree import ElementTree

from engine_texts import engine_texts

from bathyscope.jobs import GROUPS, JOBS
from bathyscope.jobs.setup import SETUP

ROOT = Path(__file__).resolve().parents[1]
ENGINE_TEXTS = ROOT / "i18n" / "engine.json"
SHOWN_OF_A_MODEL = ("description", "help", "ALG_DESC", "model_name", "model_group")


def source_texts() -> list[str]:
    texts = {*GROUPS, *engine_texts(ROOT / "bathyscope")}
    for file in ROOT.glob("resources/*.model3"):
        options = [option for option in ElementTree.parse(file).iter("Option") if option.get("value")]
        texts |= {option.attrib["value"] for option in options if option.get("name") in SHOWN_OF_A_MODEL}
    for job in (*JOBS.values(), SETUP):
        texts |= {
            job.title,
            job.help,
            *(text for parameter in job.parameters for text in (parameter.label, parameter.help)),
        }
    for file in (*ROOT.glob("plugin/**/*.py"), *ROOT.glob("processing_provider/*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if (
                isinstance(node, ast.Call)
                and getattr(node.func, "id", "") == "tr"
                and isinstance(node.args[0], ast.Constant)
            ):
                texts.add(str(node.args[0].value))
    return sorted(texts)


def translated(path: Path) -> dict[str, str]:
    return {
        message.findtext("source", ""): message.findtext("translation", "")
        for message in ElementTree.parse(path).iter("message")
    }


def update(path: Path, known: dict[str, str]) -> None:
    tree = ElementTree.parse(path)
    context = next(tree.iter("context"))
    context[1:] = []
    for text in source_texts():
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = text
        ElementTree.SubElement(
            message, "translation", {} if known.get(text) else {"type": "unfinished"}
        ).text = known.get(text)
    ElementTree.indent(tree)
    tree.write(path, "utf-8", xml_declaration=True)


if __name__ == "__main__":
    ENGINE_TEXTS.write_text(json.dumps(engine_texts(ROOT / "bathyscope"), indent=0) + "\n")
    for file in ROOT.glob("i18n/*.ts"):
        update(file, translated(file))

import re
import shlex
import subprocess
import sys

import reference
from kit import ROOT, command

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_the_commands_in_the_docs_run():
    lines = [
        line
        for page in ("docs/tutorial.md", "README.md")
        for block in blocks(page, "sh")
        for line in block.splitlines()
    ]
    lines = [line.removeprefix(".venv/bin/").replace("build/demo", "demo") for line in lines if "bathyscope " in line]
    assert len(lines) > 12
    for line in lines:
        done = command(*shlex.split(line, comments=True)[1:])
        assert done.returncode == 0, f"{line}\n{done.stderr}"
    printed = subprocess.run(
        [sys.executable, "-c", blocks("docs/scripting.md", "python")[0]], capture_output=True, text=True, check=True
    )
    assert printed.stdout.splitlines()[-2].startswith("24 ")


def test_the_study_in_the_docs_is_sound(tmp_path):
    from bathyscope.training.study.design import read_study

    (tmp_path / "s.toml").write_text(blocks("docs/training.md", "toml")[0])
    assert len(read_study(tmp_path / "s.toml").variants) == 4


def test_the_reference_is_current():
    for path, text in reference.derived_files().items():
        assert path.read_text(encoding="utf-8") == text, "run: make reference"


def test_every_link_leads_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
                assert anchor in anchors, f"{page.name}: {anchor}"


def test_troubleshooting_quotes_real_messages():
    source = "".join(path.read_text() for folder in ("bathyscope", "plugin") for path in (ROOT / folder).rglob("*.py"))
    source = re.sub(r'"\s*\n\s*[ft]?"', "", source)
    quoted = re.findall(r"^\| `(.*?)` \|", (ROOT / "docs/troubleshooting.md").read_text(), re.MULTILINE)
    assert quoted and [message for message in quoted if message not in source] == []

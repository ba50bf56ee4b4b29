import unicodedata
from pathlib import Path

import pytest

from bathyscope.core.text import match_key, read_text
from bathyscope.errors import BathyscopeError


@pytest.mark.parametrize(
    "names, encoding",
    [
        ("Łódź Śmiała;Żuraw", "cp1250"),
        ("Café Nië", "cp1252"),
        ("Großer Kurfürst;48°15’", "cp1252"),
        ("затонувшее судно", "cp1251"),
        ("Деги Тилами", "utf-8"),
        ("荚肌", "utf-8"),
        ("é", "utf-8-sig"),
        ("Łódź", "utf-16"),
        ("Łódź", "utf-16-be"),
    ],
)
def test_a_short_file_keeps_its_letters(names, encoding):
    text = f"name;lon;lat\r\n{names};1;2\r\n"
    Path("t.csv").write_bytes(text.encode(encoding))
    assert read_text(Path("t.csv")) == text


@pytest.mark.parametrize("text", ["", "0", "a,1\n" * 100_000 + "Łódź"], ids=["empty", "one sign", "late accent"])
def test_the_whole_file_decides(text):
    Path("t.csv").write_bytes(text.encode())
    assert read_text(Path("t.csv")) == text


def test_what_is_no_text_is_refused():
    Path("t.csv").write_bytes(b"PK\x03\x04" + bytes(range(256)) * 4)
    with pytest.raises(BathyscopeError, match="t.csv is not a text file"):
        read_text(Path("t.csv"))


def test_names_match_across_case_and_unicode_form():
    assert match_key(unicodedata.normalize("NFD", " JEŻOWIEC")) == match_key("jeżowiec") != match_key("jezowiec")

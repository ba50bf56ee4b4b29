"""Text from users: read in whatever encoding it was saved, and compared in one Unicode form."""

import unicodedata
from pathlib import Path

from bathyscope.errors import BathyscopeError

# What Excel and Notepad save in. With more to choose from, a short list of names is often taken for another script.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "latin-1", "cp1250", "cp1251", "cp932", "gb18030", "cp949"),
)


def read_text(path: Path) -> str:
    """The text of a file that a person or another program wrote, without its byte order mark."""
    import chardet  # slow to import, and most runs read no text

    try:
        data = path.read_bytes()
    except OSError as error:
        raise BathyscopeError(t"Cannot read {path}: {error.strerror}.") from error
    encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1, prefer_superset=True)
    if encoding["encoding"] is None:
        raise BathyscopeError(t"{path} is not a text file. Save it again as plain text, such as CSV in UTF-8.")
    return data.decode(encoding["encoding"], "replace")


def normalised(text: str) -> str:
    """With accents composed, as macOS does not always write them, and without spaces at the ends."""
    return unicodedata.normalize("NFC", text).strip()


def match_key(text: str) -> str:
    """Equal for two names that differ only in letter case, in Unicode form or in spaces at their ends."""
    return normalised(unicodedata.normalize("NFD", text).casefold())

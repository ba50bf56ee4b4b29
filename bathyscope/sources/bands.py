"""The setting --bands: which of a raster's bands a model gets."""

from bathyscope.errors import SettingsError


def parse_bands(text: str) -> tuple[int, ...]:
    words = text.replace(",", " ").split()
    if not words or not all(word.isdecimal() and int(word) > 0 for word in words):
        raise SettingsError(t"--bands takes numbers from 1 up, as in 3,2,1, not {text!r}.")
    return tuple(map(int, words))


def channels_of(text: str | None, default: int = 3) -> int:
    return len(parse_bands(text)) if text else default


def bands_fit(text: str, channels: int) -> bool:
    """One band can fill every channel, and three can be turned to grey."""
    count = len(parse_bands(text))
    return count in (1, channels) or (count, channels) == (3, 1)

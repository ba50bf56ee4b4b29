"""What the engine says to people. A message is a template and its values, so it can be shown in any language.

Write a message as a t-string: errors and loggers take one as it is, and `message` or `plural` makes one into text.
`make translations` collects every t-string in the source, with {0}, {1} and so on where the values go.
"""

import gettext
import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from string.templatelib import Interpolation, Template, convert
from typing import Any, Self

FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*|^[A-Z]+$")


@dataclass(frozen=True)
class Language:
    """`labels` gives the name that a dialog has for each flag of the command, as in {"--gsd": "Pixel size"}."""

    catalogue: gettext.NullTranslations = field(default_factory=gettext.NullTranslations)
    labels: Mapping[str, str] = field(default_factory=dict)

    def show(self, text: object) -> str:
        """A message in this language. Any other text, such as a path, stays as it is."""
        if not isinstance(text, Message):
            return str(text)
        return self.fill(text.template, text.values, text.plural)

    def show_all(self, value: object) -> object:
        """A job's result, with every message in it in this language."""
        if isinstance(value, Mapping):
            return {key: self.show_all(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self.show_all, value))
        return self.show(value) if isinstance(value, Message) else value

    def fill(self, template: str, values: Iterable[str], plural: tuple[str, int] | None = None) -> str:
        if plural:
            template = self.catalogue.ngettext(template, *plural)
        elif template:  # gettext keeps its own header under the empty text
            template = self.catalogue.gettext(template)
        template = FLAG.sub(lambda flag: self.labels.get(flag[0], flag[0]), template)
        return template.format(*map(self.show, values))


ENGLISH = Language()


class Message(str):
    """English text that keeps its template and values. Adding text to it loses them: use `joined` or a t-string."""

    template: str
    values: tuple[str, ...]
    plural: tuple[str, int] | None  # the template for several, and the count that chooses between the two

    def __new__(cls, template: str, values: tuple[str, ...] = (), plural: tuple[str, int] | None = None) -> Self:
        self = super().__new__(cls, ENGLISH.fill(template, values, plural))
        self.template, self.values, self.plural = template, values, plural
        return self

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.template, self.values, self.plural)


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def numbered(parts: Iterable[str | None], expressions: list[str], known: list[str]) -> str:
    """A template in gettext's form. `parts` has None for each value, whose number is its expression's in `known`."""
    numbers = (known.index(expression) for expression in expressions)
    return "".join(f"{{{next(numbers)}}}" if part is None else _escaped(part) for part in parts)


def _value(part: Interpolation[object]) -> str:
    value = part.value
    if isinstance(value, Exception) and len(value.args) == 1 and isinstance(value.args[0], Message):
        value = value.args[0]
    if isinstance(value, Template):
        value = message(value)
    if isinstance(value, Message) and not part.conversion:
        return value
    return format(convert(value, part.conversion), part.format_spec)


def _split(*texts: Template) -> tuple[list[str], tuple[str, ...]]:
    """The template of each text, and the values that they share. An expression that comes twice is one value."""
    values = {part.expression: _value(part) for text in texts for part in text.interpolations}
    templates = [
        numbered(
            (part if isinstance(part, str) else None for part in text),
            [part.expression for part in text.interpolations],
            list(values),
        )
        for text in texts
    ]
    return templates, tuple(values.values())


def message(text: Template) -> Message:
    (template,), values = _split(text)
    return Message(template, values)


def plural(count: int, one: Template, several: Template) -> Message:
    """As in `plural(count, t"{count:,} candidate", t"{count:,} candidates")`."""
    (singular, other), values = _split(one, several)
    return Message(singular, values, (other, int(count)))


def translatable(text: str) -> Message:
    """Plain text that the catalogue may hold, such as the title on a shipped model's card."""
    return Message(_escaped(text))


def area_text(area_m2: float) -> str:
    if 0 < area_m2 < 10:
        return f"{area_m2:.2f} m²"
    return f"{area_m2:,.0f} m²" if area_m2 < 1e5 else f"{area_m2 / 1e6:,.2f} km²"


def as_text(text: Template | str) -> str:
    return message(text) if isinstance(text, Template) else text


def joined(parts: Iterable[Template | str | None], separator: str = " ") -> Message:
    """Several messages as one, without those that are empty."""
    values = tuple(text for part in parts if part is not None and (text := as_text(part)))
    return Message(_escaped(separator).join(f"{{{index}}}" for index in range(len(values))), values)


class _Logger(logging.LoggerAdapter[logging.Logger]):
    def process(self, msg: Any, kwargs: Any) -> tuple[Any, Any]:
        return as_text(msg), kwargs


def get_logger(name: str) -> logging.LoggerAdapter[logging.Logger]:
    """A logger that takes t-strings."""
    return _Logger(logging.getLogger(name))

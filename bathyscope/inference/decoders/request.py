"""What every decoder is given."""

from collections.abc import Callable
from dataclasses import dataclass
from string.templatelib import Template

from bathyscope.core.boxes import Array, Boxes
from bathyscope.errors import ModelError
from bathyscope.inference.card import Card


@dataclass(frozen=True)
class Request:
    outputs: dict[str, Array]  # of one image, without the batch axis
    size: tuple[int, int]  # width and height of the model's input
    threshold: float
    card: Card
    raw: bool = False  # every response, before suppression and without shapes
    image: int = 0  # its place in the batch, for the layouts whose outputs have no batch axis

    @property
    def first(self) -> Array:
        return next(iter(self.outputs.values()))

    def expect(self, found: int, wanted: int, what: Template) -> None:
        if found != wanted:
            raise ModelError(
                t"The model's output has {found} {what}, where the layout {self.card.layout} needs {wanted}. "
                t"Check --layout and --classes."
            )

    def expect_classes(self, found: int) -> None:
        self.expect(found, len(self.card.classes) or max(1, found), t"class scores")


Decoder = Callable[[Request], Boxes]

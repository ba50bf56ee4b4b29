"""Models described for someone who must choose one."""

from bathyscope.core.messages import Message, joined, message, translatable
from bathyscope.inference.card import Card
from bathyscope.inference.library import shipped_models
from bathyscope.inference.model import Model
from bathyscope.jobs.library import ModelEntry

IMAGERY = {
    "sonar": message(t"Side-scan sonar"),
    "aerial": message(t"Aerial and drone imagery"),
    "terrain": message(t"Depth grids"),
    "photo": message(t"Photos"),
}


def _kinds(model: Model) -> tuple[str, ...]:
    """Where the card does not say, a model of one channel is taken to be for sonar."""
    if model.card.imagery:
        return (model.card.imagery,)
    return ("sonar",) if model.channels == 1 else ("aerial", "photo")


def suits(model: Model, kind: str) -> bool:
    return kind in _kinds(model)


def _scores(card: Card) -> Message:
    if (map50 := card.accuracy.get("map50")) is None:
        return message(t"Its accuracy is unknown.")
    return message(t"AP50 {map50:.2f} on {translatable(card.accuracy.get('measured_on', '?'))}.")


def entry_of(model: Model) -> ModelEntry:
    card = model.card
    classes = list(filter(None, card.classes))
    listed = ", ".join(classes if len(classes) <= 4 else [*classes[:3], "…"])
    return {
        "name": model.name,
        "path": str(model.path),
        "own": model.name not in shipped_models(),
        "finds": translatable(card.title or listed or model.name),
        "classes": classes,
        "imagery": joined(map(IMAGERY.get, _kinds(model)), ", "),
        "gsd_m": card.gsd_m,
        "scores": _scores(card),
        "limits": translatable(card.notes),
        "credits": list(card.credits),
        "licence": card.licence,
    }


def entry_text(entry: ModelEntry) -> Message:
    scale = t"It searches at {entry['gsd_m']:g} m a pixel." if entry["gsd_m"] else None
    fit = joined([t"It suits this imagery.", entry["forecast"]]) if entry.get("suits") else None
    facts = joined([t"{entry['imagery']}.", scale, entry["scores"]])
    return joined([t"{entry['name']}: {entry['finds']}", facts, entry["limits"], fit], "\n  ")

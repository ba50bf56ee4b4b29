"""Search planned inputs from start to end, going on from a journal, and again if a fast runner proves wrong."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby

from bathyscope.core.messages import get_logger, plural
from bathyscope.core.progress import Progress
from bathyscope.errors import BathyscopeError, LimitError
from bathyscope.inference import runtimes
from bathyscope.inference.predictor import Predictor
from bathyscope.search.journal import Journal
from bathyscope.search.pipeline import RECHECKED_TILES, Outcome, RunnerCheck, RunnerGivenUp, run_tiles
from bathyscope.search.plan import Plan, TileSet
from bathyscope.search.reading import Key, read_ahead
from bathyscope.search.results import Merging, SourceResult, source_result
from bathyscope.search.tiles import TileResult
from bathyscope.sources.source import SourceRecord

log = get_logger(__name__)

MAX_BOXES = 5_000_000


@dataclass(frozen=True)
class Search:
    plans: list[Plan]
    predictor: Predictor
    merging: Merging
    scheduler: str | None = None

    def run(self, journal: Journal, progress: Progress) -> list[SourceResult | BathyscopeError]:
        """For each input with tiles: its result, or why it could not be read to its end."""
        predictor = self.predictor
        if journal.way and self.scheduler:  # the workers take it up
            predictor.way, predictor.chosen = journal.way, True
        elif journal.way and not predictor.adopt(journal.way):
            journal.clear()
        if count := len(journal.done):
            done = plural(count, t"{count:,} tile is done", t"{count:,} tiles are done")
            log.info(t"Resuming an earlier run on {predictor.way}: {done}.")
        while True:
            try:
                return self._attempt(journal, progress)
            except RunnerGivenUp as fault:
                predictor.give_up(*fault.args)
                journal.clear()

    def _outcomes(self, tile_sets: list[TileSet], done: set[Key], check: RunnerCheck) -> Iterator[tuple[Key, Outcome]]:
        if self.scheduler:
            from bathyscope.search.cluster import run_blocks

            yield from run_blocks(self.scheduler, tile_sets, done, self.predictor, check)
        else:
            with closing(read_ahead(tile_sets, done, runtimes.readers())) as tiles:
                yield from run_tiles(tiles, self.predictor, check)

    def _journalled(self, journal: Journal, progress: Progress) -> Iterator[tuple[Key, Outcome]]:
        """The outcomes that the journal lacks, in order. Each tile's is added to it."""
        tile_sets = [tile_set for plan in self.plans for tile_set in plan.tile_sets]
        counts = [len(tile.boxes) for tile in journal.done.values() if len(tile.boxes)]
        check = RunnerCheck(sum(tile_set.pixels for tile_set in tile_sets), max(0, RECHECKED_TILES - len(counts)))
        tile_count = sum(len(tile_set.tiles) for tile_set in tile_sets)
        tiles_done, box_count = len(journal.done), sum(counts)
        for key, outcome in self._outcomes(tile_sets, set(journal.done), check):
            if isinstance(outcome, TileResult):
                journal.add(key, outcome, self.predictor.way if self.predictor.chosen else None)
                tiles_done += 1
                box_count += len(outcome.boxes)
                if box_count > MAX_BOXES:
                    raise LimitError(
                        t"More than {MAX_BOXES:,} boxes were found, which is the limit. Raise --confidence."
                    )
                progress(tiles_done / tile_count)
            yield key, outcome

    def _finished(
        self, plan: Plan, first: int, outcomes: Iterator[tuple[Key, Outcome]], earlier: dict[Key, TileResult]
    ) -> SourceResult | BathyscopeError:
        """`first` is the number of the plan's first set of tiles."""
        new: dict[Key, TileResult] = {}
        records: list[SourceRecord] = []
        for key, outcome in outcomes:
            if isinstance(outcome, BathyscopeError):
                return outcome
            if isinstance(outcome, TileResult):
                new[key] = outcome
            else:
                records.append(outcome)
        results = [
            [new.get((number, index)) or earlier[number, index] for index in range(len(tile_set.tiles))]
            for number, tile_set in enumerate(plan.tile_sets, first)
        ]
        if full := sum(tile.full for tiles in results for tile in tiles):
            most = self.predictor.model.limits.most_boxes
            tiles = plural(full, t"{full:,} tile", t"{full:,} tiles")
            log.warning(
                t"{plan.name}: the model's graph gives at most {most:,} boxes a tile, and that was reached in {tiles}. "
                t"Objects may be missing there. Pass a smaller --tile, or export the model with a higher limit."
            )
        return source_result(plan, records[0], results, self.merging)

    def _attempt(self, journal: Journal, progress: Progress) -> list[SourceResult | BathyscopeError]:
        """Each input is merged as soon as its tiles are in, while the streams work on the next."""
        plan_at: dict[int, Plan] = {}
        first_of_plan: list[int] = []  # for each set of tiles
        for plan in self.plans:
            plan_at[len(first_of_plan)] = plan
            first_of_plan += [len(first_of_plan)] * len(plan.tile_sets)
        by_plan = groupby(self._journalled(journal, progress), key=lambda item: first_of_plan[item[0][0]])
        return [self._finished(plan_at[first], first, outcomes, journal.done) for first, outcomes in by_plan]

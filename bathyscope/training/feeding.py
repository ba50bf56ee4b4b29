"""Batches of crops for the training loop. One core cannot keep a GPU busy, so other processes then draw them ahead."""

import ctypes
import multiprocessing
import signal
import sys
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import count

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.inference import runtimes
from bathyscope.training.crops import Crop, Crops

MOST_WORKERS = 8
PR_SET_PDEATHSIG = 1

_crops: Crops  # in a worker


def _start_worker(crops: Crops) -> None:
    global _crops
    _crops = crops
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops the pool
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, 9)  # killed with its parent


def _load(index: int) -> Crop:
    return _crops.load(index)


def _draw(size: int, seed: tuple[int, int], mistakes: Array) -> list[Crop]:
    _crops.mistakes = deque(mistakes.tolist())
    return _crops.batch(size, seed)


@contextmanager
def _pool(crops: Crops, workers: int) -> Iterator[ProcessPoolExecutor]:
    """Forked, so that the workers share the images that are already in memory."""
    with runtimes.opencv_on_one_thread():  # a child would wait for ever on threads, which a fork does not copy
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker, (crops,))
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


def workers_for(device: str) -> int:
    return min(runtimes.cores() - 1, MOST_WORKERS) if device != "cpu" and sys.platform == "linux" else 0


def batches(crops: Crops, size: int, seed: int, first_step: int, workers: int) -> Generator[list[Crop]]:
    """Without end. The same seed and number of workers give the same batches."""
    seeds = ((seed, step) for step in count(first_step))
    if not workers:
        yield from (crops.batch(size, one) for one in seeds)
    with _pool(crops, workers) as pool:
        crops.fill_memory(pool.map(_load, range(len(crops.dataset.samples)), chunksize=32, buffersize=2 * workers))
    with _pool(crops, workers) as pool:
        drawn = (pool.submit(_draw, size, one, np.array(crops.mistakes)) for one in seeds)
        waiting = deque(next(drawn) for _ in range(workers + 1))
        for future in drawn:
            waiting.append(future)
            yield waiting.popleft().result()

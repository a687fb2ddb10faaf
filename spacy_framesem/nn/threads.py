"""Groups side by side on a CPU, which is faster than sharing each small operation among all the cores."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

from .precision import mixed_precision

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 4  # Each takes its own memory, and its turns at Python's lock.


def side_by_side(function: Callable[[Item], Result], groups: Sequence[Item], device: torch.device) -> list[Result]:
    """`function` of each group, in order. Only a CPU's predictions are shared out."""
    cores = torch.get_num_threads()
    threads = max(count for count in range(1, MAX_THREADS + 1) if cores % count == 0)
    predicting = device.type == "cpu" and torch.is_inference_mode_enabled()
    if not (predicting and 1 < threads <= len(groups) // 2 and torch.backends.openmp.is_available()):
        return list(map(function, groups))
    started = threading.Barrier(threads + 1)

    def start() -> None:
        torch.get_num_threads()  # A thread's first call resets its own number.
        torch.set_num_threads(cores // threads)
        started.wait()

    def predict(group: Item) -> Result:
        with torch.inference_mode(), mixed_precision(device):
            return function(group)

    with ThreadPoolExecutor(threads, initializer=start) as pool:
        try:
            results = pool.map(predict, groups)
            started.wait()
        except BaseException:
            started.abort()
            raise
        finally:
            torch.set_num_threads(cores)  # The last number that was set is also that of any new thread.
        return list(results)

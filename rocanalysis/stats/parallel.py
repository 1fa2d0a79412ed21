"""Running independent pieces of numerical work side by side."""

import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import current_thread
from typing import Any, Generic, TypeVar, cast

Piece = TypeVar("Piece")
Answer = TypeVar("Answer")
_WORTH_A_THREAD = 20_000


class Cached(Generic[Answer]):
    """A cached property. Python 3.11's own has one lock for all instances, so threads would take turns."""

    def __init__(self, compute: Callable[[Any], Answer]) -> None:
        self._compute = compute

    def __get__(self, instance: object, owner: type | None = None) -> Answer:
        if instance is None:
            return cast(Answer, self)
        answer = vars(instance)[self._compute.__name__] = self._compute(instance)
        return answer


def side_by_side(work: Callable[[Piece], Answer], pieces: Sequence[Piece], *, rows: float = math.inf) -> list[Answer]:
    """`work` on each piece, in as many threads as OMP_NUM_THREADS allows. Snakemake sets it for each job."""
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    threads = min(int(allowed) if allowed.isdigit() else os.cpu_count() or 1, len(pieces))
    already_shared = current_thread().name.startswith(__name__)
    if threads < 2 or rows < _WORTH_A_THREAD or already_shared:
        return [work(piece) for piece in pieces]
    with ThreadPoolExecutor(threads, thread_name_prefix=__name__) as pool:
        shares = list(pool.map(lambda first: [work(piece) for piece in pieces[first::threads]], range(threads)))
    return [shares[index % threads][index // threads] for index in range(len(pieces))]

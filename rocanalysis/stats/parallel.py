"""Running independent pieces of numerical work side by side."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Piece = TypeVar("Piece")
Answer = TypeVar("Answer")


def side_by_side(work: Callable[[Piece], Answer], pieces: Sequence[Piece]) -> list[Answer]:
    """`work` on each piece, in as many threads as OMP_NUM_THREADS allows. Snakemake sets it for each job."""
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    threads = min(int(allowed) if allowed.isdigit() else os.cpu_count() or 1, len(pieces))
    if threads < 2:
        return [work(piece) for piece in pieces]
    with ThreadPoolExecutor(threads) as pool:
        shares = list(pool.map(lambda first: [work(piece) for piece in pieces[first::threads]], range(threads)))
    return [shares[index % threads][index // threads] for index in range(len(pieces))]

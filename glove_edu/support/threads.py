"""Thread pools for numpy operations, which release the global interpreter lock (GIL)."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from operator import call
from threading import Lock
from typing import Any

from glove_edu.support.validation import MAX_THREADS, check_integer

ParallelMap = Callable[..., Iterable[Any]]  # has the signature of the built-in map
_MAX_DEFAULT_THREADS = 8  # more threads only contend for the GIL


def resolve_thread_count(n_threads: int | None = None) -> int:
    """Return the validated ``n_threads``, or for None the number of usable CPUs, at most 8."""
    if n_threads is None:
        from joblib import cpu_count  # respects CPU affinity and container quotas

        return min(cpu_count(), _MAX_DEFAULT_THREADS)
    check_integer("n_threads", n_threads, 1, MAX_THREADS)
    return n_threads


class _BlasThreadLimiter:
    """A reference-counted context manager that limits BLAS to one thread.

    The limit is process-wide, so it is restored only by the last context to exit.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._reference_count = 0

    def __enter__(self) -> None:
        from threadpoolctl import threadpool_limits

        with self._lock:
            if not self._reference_count:
                self._limits = threadpool_limits(1, user_api="blas")
            self._reference_count += 1

    def __exit__(self, *exception_info: object) -> None:
        with self._lock:
            self._reference_count -= 1
            if not self._reference_count:
                self._limits.restore_original_limits()


_blas_thread_limiter = _BlasThreadLimiter()


@contextmanager
def open_thread_pool(n_threads: int | None = None) -> Iterator[ParallelMap]:
    """Yield a ``map`` function that runs on a thread pool and returns its results in order.

    BLAS is limited to one thread while the pool is open, to avoid oversubscription.

    Parameters
    ----------
    n_threads : int, optional
        See `resolve_thread_count`. With 1, the built-in ``map`` is yielded.
    """
    thread_count = resolve_thread_count(n_threads)
    with _blas_thread_limiter:
        pool = ThreadPoolExecutor(thread_count)
        try:
            yield pool.map if thread_count > 1 else map
        finally:
            pool.shutdown(cancel_futures=True)  # so that Ctrl-C does not wait for queued jobs


def run_concurrently(parallel_map: ParallelMap, jobs: Sequence[Callable[[], Any]]) -> list[Any]:
    """Call a few short ``jobs`` through ``parallel_map``, and return their results in order.

    The first job runs on the calling thread, which saves the latency of waking one worker.
    """
    remaining_results = parallel_map(call, jobs[1:])
    return [jobs[0](), *remaining_results]

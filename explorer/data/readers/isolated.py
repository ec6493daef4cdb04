"""Runs a reader in a separate process.

The libraries that read whole files can crash on a damaged one or exhaust the memory, and they
cannot be interrupted. In a separate process, none of that harms the user's work.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import IO, Any

from explorer.data.readers.options import OnProgress, ReadOptions, ReadResult
from explorer.errors import DataError

Reader = Callable[[str, bytes, ReadOptions, OnProgress], ReadResult]

# How often progress is reported, which is also when the caller can cancel.
POLL_SECONDS = 0.03
# In bytes. A sheet of the largest size allowed fits, and a damaged one cannot take all the memory.
MOST_MEMORY = 4_000_000_000


def read_isolated(
    reader: Reader, name: str, data: bytes, options: ReadOptions, report: OnProgress
) -> ReadResult:
    share = [0.0]
    # -P keeps the working folder, which may hold untrusted files, off the import path.
    command = [sys.executable, "-P", "-m", __name__]
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=quiet)
    # Closing the pipe to a child that has died fails, and on Windows not with BrokenPipeError.
    with suppress(OSError), child, ThreadPoolExecutor(1) as pool:
        job = reader, name, data, options
        answer = pool.submit(_exchange, child.stdin, child.stdout, job, share)
        try:
            while not wait([answer], POLL_SECONDS).done:
                report(share[0])
        finally:
            child.kill()
    outcome = answer.result()
    if isinstance(outcome, ReadResult):
        return outcome
    raise DataError(
        outcome or f"{name} cannot be read: it is damaged, locked or too large. Save it as CSV."
    )


def _exchange(
    to_child: Any, from_child: Any, job: object, share: list[float]
) -> ReadResult | str | None:
    """Sends the job and returns the result, the error message, or None if the reader died.

    Meanwhile `share[0]` holds the latest progress.
    """
    try:
        _send(job, to_child)
        while isinstance(message := pickle.load(from_child), float):
            share[0] = message
    except (OSError, EOFError, pickle.UnpicklingError):
        return None
    return message


def _send(message: object, stream: IO[bytes]) -> None:
    pickle.dump(message, stream, pickle.HIGHEST_PROTOCOL)
    stream.flush()


def main() -> None:
    out = sys.stdout.buffer
    reader, name, data, options = pickle.load(sys.stdin.buffer)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    try:
        _send(reader(name, data, options, lambda share: _send(float(share), out)), out)
    except DataError as error:
        _send(str(error), out)


if __name__ == "__main__":
    main()

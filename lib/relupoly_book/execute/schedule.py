"""Running pages side by side, the slowest first, into the cache."""

import asyncio
import os
import sys
from collections.abc import Sequence

from tqdm import tqdm

from relupoly_book.execute.cache import Cache
from relupoly_book.execute.forking import Parent
from relupoly_book.execute.kernel import parent_of_kernels, run_page
from relupoly_book.execute.page import Page, PageError

# The slowest page is about a quarter of the work, so more kernels would only take more memory.
_MOST_JOBS = 4


def _usual_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, _MOST_JOBS)


def _slowest_first(pages: Sequence[Page], cache: Cache) -> list[Page]:
    """A page that has never run may be slow. Among those, more code is the best guess."""
    past = cache.past_seconds()

    def cost(page: Page) -> tuple[float, int]:
        return past.get(page.file, float("inf")), sum(len(step.code) for step in page.steps)

    return sorted(pages, key=cost, reverse=True)


async def _run_all(
    pages: list[Page],
    cache: Cache,
    jobs: int,
    timeout: int | None,
    parent: Parent | None,
    bar: tqdm,
) -> list[str]:
    failures, total = [], len(pages)
    finished, turn = iter(range(1, total + 1)), asyncio.Semaphore(jobs)

    async def work() -> None:
        task = asyncio.current_task()
        # nbclient reports Ctrl+C as a dead kernel, so the task is asked whether it was cancelled.
        while pages and task and not task.cancelling():
            page = pages.pop(0)
            try:
                run, probed = await run_page(page, timeout, parent, turn)
                cache.store(page, run, probed)
                outcome = f"{run.seconds:6.1f} s"
            except PageError as error:
                failures.append(str(error))
                outcome = "  failed"
            if not task.cancelling():
                bar.update()
                bar.write(f"{next(finished):3}/{total} {outcome}  {page.file}", file=sys.stderr)

    async with asyncio.TaskGroup() as group:
        for _ in range(jobs):
            group.create_task(work())
        # Starting a kernel is mostly waiting, so one is kept ready, behind the slowest pages.
        while pages and not turn.locked():
            await asyncio.sleep(0.05)
        group.create_task(work())
    return sorted(failures)


def run_pages(pages: Sequence[Page], cache: Cache, jobs: int | None, timeout: int | None) -> None:
    """Store each page that succeeds, then raise one PageError for all that failed."""
    if not pages:
        return
    ordered, jobs = _slowest_first(pages, cache), jobs or _usual_jobs()
    with (
        tqdm(desc="Running", total=len(pages), unit="page", leave=False, disable=None) as bar,
        parent_of_kernels(pages) as parent,
    ):
        failures = asyncio.run(_run_all(ordered, cache, jobs, timeout, parent, bar))
    if failures:
        raise PageError("\n\n".join(failures))

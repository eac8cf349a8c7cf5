"""Running one page in a kernel that knows nothing of the user's own settings."""

import asyncio
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import zmq
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from relupoly.explore.assets import BUILD_VARIABLE
from relupoly_book.execute import forking
from relupoly_book.execute.cache import Run
from relupoly_book.execute.page import Page, PageError, Step, tags_of
from relupoly_book.kernel_side import claims, reads

CAN_FORK = sys.platform == "linux"  # the libraries of macOS are not safe in a forked process

_SETTINGS = {
    BUILD_VARIABLE: "1",
    "TQDM_DISABLE": "1",  # a progress bar would count as a warning
    "PYDEVD_DISABLE_FILE_VALIDATION": "1",  # and so would the advice of ipykernel's debugger
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    # The number of threads changes how sums are rounded, and training magnifies that.
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    # glibc would hand each freed array back to the system, and fault its pages in again.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
}
_PERSONAL = ("PYTHONSTARTUP", "PYTHONWARNINGS", "PYTHONOPTIMIZE")
_ARGUMENTS = [
    f"--ext={claims.__name__}",
    f"--ext={reads.__name__}",
    "--HistoryManager.enabled=False",
    "--InteractiveShell.xmode=Plain",
    # Imports and figures make many objects that live on, which Python would search again and again.
    "--IPKernelApp.exec_lines=__import__('gc').set_threshold(100_000)",
]

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_PLACE = re.compile(r"Cell In\[(\d+)\](?:, line |:)(\d+)")


def _environment(scratch: Path) -> dict[str, str]:
    (scratch / "matplotlibrc").touch()
    empty = {"IPYTHONDIR": str(scratch), "MATPLOTLIBRC": str(scratch / "matplotlibrc")}
    return {k: v for k, v in os.environ.items() if k not in _PERSONAL} | _SETTINGS | empty


@contextmanager
def parent_of_kernels(pages: Sequence[Page]) -> Iterator[forking.Parent | None]:
    """A process to fork these pages' kernels from, where that can be done."""
    paths = os.environ["PYTHONPATH"].split(os.pathsep) if os.environ.get("PYTHONPATH") else []
    # Python takes a relative one from the folder in which it starts, which should be the page's.
    if not CAN_FORK or not all(Path(path).is_absolute() for path in paths):
        yield None
        return
    chapters = [page for page in pages if any("relupoly" in step.code for step in page.steps)]
    with TemporaryDirectory() as name:
        environment = _environment(Path(name))
        with forking.started(Path(name), environment, for_chapters=len(chapters) > 2) as parent:
            yield parent


@asynccontextmanager
async def _kernel(
    client: NotebookClient, page: Page, scratch: Path, parent: forking.Parent | None
) -> AsyncIterator[None]:
    # With nowhere to look for kernels, Jupyter takes the Python that runs the build.
    client.km = manager = AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
        connection_file=str(scratch / "connection.json"),
    )
    if zmq.has("curve") and manager.has_trait("transport_encryption"):
        manager.transport_encryption = "auto"
    if parent:
        manager.provisioner = forking.Forker(
            kernel_spec=manager.kernel_spec, parent=manager, prepared=parent
        )
    try:
        try:
            await manager.start_kernel(
                cwd=str(page.path.parent),
                env=_environment(scratch),
                extra_arguments=_ARGUMENTS,
                stderr=subprocess.DEVNULL,  # what a cell writes comes as an output
            )
            client.kc = manager.client()
            client.kc.start_channels()
            await client.kc.wait_for_ready(timeout=client.timeout)
        except RuntimeError as error:
            raise PageError(f"{page.file}: its kernel did not start: {error}") from None
        client.kc.allow_stdin = False
        yield
    finally:
        if client.kc:
            client.kc.stop_channels()
        if manager.has_kernel:
            await manager.shutdown_kernel(now=True)


def _describe(page: Page, step: Step, error: dict[str, Any]) -> str:
    """An error, with the kernel's numbers for cells turned into lines of the page's file."""
    places = []

    def place(match: re.Match[str]) -> str:
        places.append(f"{page.file}:{page.steps[int(match[1]) - 1].line + int(match[2]) - 1}")
        return places[-1]

    trace = _PLACE.sub(place, _COLOUR.sub("", "\n".join(error["traceback"])))
    where = places[-1] if places else f"{page.file}:{step.line}"
    if error["evalue"].startswith(claims.FAILURE):
        return f"{where}: {error['evalue']}"
    return f"{where}: {error['ename']}: {error['evalue']}\n{trace.strip()}"


def _check(page: Page, step: Step, outputs: list[dict[str, Any]]) -> None:
    tags = set() if step.cell is None else tags_of(page.notebook.cells[step.cell])
    # By outputs, since a cell counts as a success even if showing its result raised an error.
    for output in outputs:
        if output["output_type"] == "error" and "raises-exception" not in tags:
            raise PageError(_describe(page, step, output))
    for output in outputs:
        if output.get("name") == "stderr" and "remove-stderr" not in tags:
            text = output["text"].strip()
            raise PageError(f"{page.file}:{step.line}: a cell wrote to standard error:\n{text}")
    if step.cell is None and not any("data" in output for output in outputs):
        raise PageError(f"{page.file}:{step.line}: the expression {step.code} has no value")


async def run_page(
    page: Page, timeout: int | None, parent: forking.Parent | None, turn: asyncio.Semaphore
) -> tuple[Run, bytes]:
    """Start a kernel, wait for a turn, and run each step, giving it `timeout` seconds.

    Return the run, and what the probe found.
    """
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        probed, inputs = Path(name, "probed"), Path(name, "inputs")
        expressions = [step.code for step in page.steps if step.cell is None]
        last = Step(
            "from relupoly_book.kernel_side import probe as _probe, reads as _reads\n"
            f"_reads.save({str(inputs)!r}, {str(page.root)!r})\n"
            f"_probe.save({str(probed)!r}, get_ipython(), {expressions!r})",
            page.steps[-1].line,
        )
        cells = [nbformat.v4.new_code_cell(step.code) for step in (*page.steps, last)]
        notebook = nbformat.v4.new_notebook(cells=cells)
        client = NotebookClient(notebook, timeout=timeout, allow_errors=True, coalesce_streams=True)
        async with _kernel(client, page, Path(name), parent), turn:
            started = time.perf_counter()
            for index, step in enumerate((*page.steps, last)):
                try:
                    await client.async_execute_cell(cells[index], index)
                except CellTimeoutError:
                    raise PageError(f"{page.file}:{step.line}: stopped after {timeout} s") from None
                except DeadKernelError:
                    message = "the kernel died, perhaps for lack of memory"
                    raise PageError(f"{page.file}:{step.line}: {message}") from None
                if step is not last:
                    _check(page, step, cells[index].outputs)
        outputs = [cell.outputs for cell in cells[:-1]]
        read = {file: state for file, state in json.loads(inputs.read_bytes()) if name not in file}
        return Run(page.file, time.perf_counter() - started, outputs, read), probed.read_bytes()

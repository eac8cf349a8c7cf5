"""The process that kernels are forked from, so that what they all import is imported once.

Each line of its input asks for a kernel, and is answered with that kernel's process id. It ends
when its input does.
"""

import gc
import json
import os
import signal
import sys
from importlib import import_module
from tempfile import TemporaryFile
from typing import Any

from ipykernel import kernelapp

_FOR_CHAPTERS = (
    "ipykernel.debugger",
    "scipy.stats",
    "relupoly.learn",
    "relupoly_book.kernel_side.frames",
)


def _draw_a_first_figure() -> None:
    """Finding the fonts and making the parser of formulas take longer than drawing does."""
    from relupoly.explore import Figure

    figure = Figure("Never shown.")
    figure.panel("A", "$x$", log="y").curve([0, 1], [1e-9, 1], label="a")
    figure._repr_mimebundle_()


def _prepare_for_chapters() -> bool:
    """Whether that went without a fault or a word, which a page would have had to report."""
    try:
        for name in _FOR_CHAPTERS:
            import_module(name)
        _draw_a_first_figure()
    except Exception:
        return False
    sys.stdout.flush()
    return not os.fstat(2).st_size


def _serve(answers: int) -> dict[str, Any]:
    """Return only in a new kernel's process, with the request for it."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # a kernel that has ended then leaves no trace
    for line in sys.stdin:
        if not (kernel := os.fork()):
            os.close(answers)
            return json.loads(line)
        os.write(answers, b"%d\n" % kernel)
    os._exit(0)


def _become_a_kernel(arguments: list[str], folder: str, environment: dict[str, str]) -> None:
    os.setsid()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.chdir(folder)
    os.environ.update(environment)
    kernelapp.launch_new_instance([*arguments, f"--IPKernelApp.parent_handle={os.getppid()}"])


def _main() -> None:
    del sys.path[0]
    answers = os.dup(1)
    with TemporaryFile() as printed:  # nothing that is printed may pass for an answer
        os.dup2(printed.fileno(), 1)
        os.dup2(printed.fileno(), 2)
    gc.disable()
    if "--chapters" in sys.argv and not _prepare_for_chapters():
        os.dup2(answers, 1)
        os.execv(sys.executable, sys.orig_argv[:-1])  # afresh, so that each page meets it
    gc.freeze()  # or each kernel's searches for garbage would copy all of this memory
    gc.enable()
    _become_a_kernel(**_serve(answers))


if __name__ == "__main__":
    _main()

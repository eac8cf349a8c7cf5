"""The process that kernels are forked from, so that what they all import is imported once.

It writes a line when it is ready. Each line of its input then asks for a kernel, and is answered
with that kernel's process id. It ends when its input does.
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


def _prepare_for_chapters() -> None:
    for name in _FOR_CHAPTERS:
        import_module(name)
    _draw_a_first_figure()
    sys.stdout.flush()
    if os.fstat(2).st_size:
        sys.exit("a page would have had to show what was just written, or to fail for it")


def _serve(answers: int) -> dict[str, Any]:
    """Return only in a new kernel's process, with the request for it."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # a kernel that has ended then leaves no trace
    os.write(answers, b"ready\n")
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
    if not sys.flags.safe_path:
        del sys.path[0]
    answers = os.dup(1)
    with TemporaryFile() as printed:  # nothing that is printed may pass for an answer
        os.dup2(printed.fileno(), 1)
        os.dup2(printed.fileno(), 2)
    gc.disable()
    if "--chapters" in sys.argv:
        _prepare_for_chapters()
    gc.freeze()  # or each kernel's searches for garbage would copy all of this memory
    gc.enable()
    _become_a_kernel(**_serve(answers))


if __name__ == "__main__":
    _main()

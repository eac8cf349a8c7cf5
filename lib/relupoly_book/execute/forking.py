"""Jupyter's kernels as forks of one prepared process, which is `kernel_side.parent`."""

import json
import os
import select
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from jupyter_client.provisioning.local_provisioner import LocalProvisioner
from traitlets import Instance

Parent = subprocess.Popen[bytes]

_SECONDS_TO_PREPARE = 60


@contextmanager
def started(
    folder: Path, environment: dict[str, str], *, for_chapters: bool
) -> Iterator[Parent | None]:
    """The prepared process, which for chapters has imported the library.

    If that went wrong there is none, and each page meets the fault in a new process of its own.
    """
    with subprocess.Popen(
        [sys.executable, "-m", "relupoly_book.kernel_side.parent", *["--chapters"] * for_chapters],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=folder,
        env=environment,
        start_new_session=True,  # Ctrl+C is for the build, which then ends the kernels
    ) as parent:
        answers: Any = parent.stdout
        try:
            has_answered = select.select([answers], [], [], _SECONDS_TO_PREPARE)[0]
            yield parent if has_answered and answers.readline() else None
        finally:
            parent.kill()


class _Child:
    """A forked kernel, with as much of `subprocess.Popen` as Jupyter uses."""

    stdin = stdout = stderr = None

    def __init__(self, parent: Any, **request: object) -> None:
        with suppress(BrokenPipeError):
            parent.stdin.write(f"{json.dumps(request)}\n".encode())
        if not (answer := parent.stdout.readline()):
            raise RuntimeError("the process that starts kernels has died")
        self._parent, self.pid = parent, int(answer)

    def poll(self) -> int | None:
        try:
            os.kill(self.pid, 0)
        except ProcessLookupError:
            return 0
        return self._parent.poll()  # a kernel does not outlive it

    wait = poll

    def send_signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.kill(self.pid, number)


class Forker(LocalProvisioner):
    """What a kernel's manager launches it with."""

    prepared = Instance(subprocess.Popen)

    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> Any:
        """The command is Python's, and starts with ``-m ipykernel_launcher``."""
        arguments = cmd[cmd.index("-m") + 2 :]
        child: Any = _Child(
            self.prepared, arguments=arguments, folder=kwargs["cwd"], environment=kwargs["env"]
        )
        self.process, self.pid, self.pgid = child, child.pid, child.pid
        return self.connection_info

"""Calling a function in a process of its own, without waiting for Sphinx to be imported."""

import multiprocessing
import os
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest import mock


@cache
def _processes():
    if sys.platform == "win32":
        return multiprocessing.get_context("spawn")
    from multiprocessing import forkserver

    forkserver.set_forkserver_preload(["preloaded"])
    # The server is not told of sys.path.
    folders = filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")])
    with mock.patch.dict(os.environ, PYTHONPATH=os.pathsep.join(folders)):
        forkserver.ensure_running()
    return multiprocessing.get_context("forkserver")


def _main(root, environment, errors, function, arguments):
    os.chdir(root)
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(errors, os.O_WRONLY), 2)
    result = function(*arguments)
    sys.exit(result if type(result) is int else 0)


@contextmanager
def started(root, function, *arguments, env=os.environ):
    """Yield the process, and a function for what it has written to standard error so far."""
    with tempfile.TemporaryDirectory() as folder:
        (errors := Path(folder, "errors")).touch()
        options = root, dict(env), errors, function, arguments
        process = _processes().Process(target=_main, args=options)
        process.start()
        try:
            yield process, lambda: errors.read_text("utf-8")
        finally:
            process.kill()


def call(root, function, *arguments, status=0, env=os.environ):
    """What the function wrote to standard error. An integer that it returns is its status."""
    with started(root, function, *arguments, env=env) as (process, said):
        process.join(300)
        assert process.exitcode == status, said()
        return said()

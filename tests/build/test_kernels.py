"""A forked kernel is as good as a new one, and none is left behind."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import psutil
import pytest

import forked
from relupoly_book.execute import forking, kernel
from relupoly_book.execute.cache import Cache
from relupoly_book.execute.page import Page, PageError
from relupoly_book.execute.schedule import run_pages
from small import cell, wait_for, write_page

pytestmark = pytest.mark.skipif(not kernel.CAN_FORK, reason="kernels are not forked here")

# The lock makes a page fail if another runs beside it.
CELLS = [
    """\
import os, subprocess, sys
os.mkdir("../lock")
import beside, relupoly
print(beside.x, hasattr(relupoly, "mark"), subprocess.call([sys.executable, "-c", "exit(3)"]))
relupoly.mark = 1""",
    """\
from relupoly.explore import Figure
figure = Figure("A line.")
figure.panel("A", "$x$", log="y").curve([0, 1], [1e-3, 1], label="a")
figure""",
    'import matplotlib.pyplot as plt\nplt.plot([1, 2]);\nos.rmdir("../lock")',
]


def pages_of(root, *texts):
    return [Page(root, write_page(root, f"c{i}", text)) for i, text in enumerate(texts)]


def outputs_of(pages, jobs):
    cache, outputs = Cache(pages[0].root), []
    cache.store = lambda page, run, probed: outputs.append(run.outputs)
    with ThreadPoolExecutor() as thread:
        thread.submit(run_pages, pages, cache, jobs, 120).result()  # away from Playwright's loop
    return outputs


def test_pages_take_turns_and_each_puts_out_what_it_would_in_a_new_process(tmp_path, monkeypatch):
    pages = pages_of(tmp_path, *["".join(map(cell, CELLS))] * 3)
    (tmp_path / "book/beside.py").write_text("x = 7")
    with monkeypatch.context() as patch:
        patch.delattr("jupyter_client.provisioning.local_provisioner.launch_kernel")
        from_forks = outputs_of(pages, jobs=1)
    monkeypatch.setattr(kernel, "CAN_FORK", False)
    (fresh,) = outputs_of(pages[:1], jobs=1)
    assert from_forks == [fresh] * 3
    (printed,), (figure,), (plot,) = fresh
    assert printed["text"] == "7 False 3\n"
    assert "<svg" in figure["data"]["text/html"] and "image/png" in plot["data"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("print('noise'); raise ValueError('broken')", "ValueError: broken"),
        ("import warnings; warnings.warn('old'); raise ImportError", "a cell wrote to standard"),
    ],
)
def test_fault_in_importing_the_library_fails_each_page(tmp_path, monkeypatch, code, message):
    (tmp_path / "gmpy2.py").write_text(code)  # which mpmath tries to import
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    pages = pages_of(tmp_path, *[cell("import relupoly")] * 3)
    with pytest.raises(PageError) as raised:
        outputs_of(pages, jobs=2)
    line = pages[0].steps[0].line
    assert all(f"{page.file}:{line}: {message}" in str(raised.value) for page in pages)


@pytest.mark.parametrize("is_relative", [False, True])
def test_modules_on_pythons_path_are_found(tmp_path, monkeypatch, is_relative):
    pages = pages_of(tmp_path, cell("import helper\nhelper.x"))
    (tmp_path / "helper.py").write_text("x = 7")
    monkeypatch.setenv("PYTHONPATH", ".." if is_relative else str(tmp_path))
    monkeypatch.setenv("PYTHONSAFEPATH", "1")
    (((shown,),),) = outputs_of(pages, jobs=1)
    assert shown["data"] == {"text/plain": "7"}


def test_preparing_is_given_up_if_it_takes_too_long(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import time; time.sleep(1000)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(forking, "_SECONDS_TO_PREPARE", 0.1)
    with kernel.parent_of_kernels([]) as parent:
        assert parent is None


def test_death_of_the_prepared_process_fails_the_pages_that_are_left(tmp_path):
    fatal = cell("import os, time\nos.kill(os.getppid(), 9)\ntime.sleep(100)")
    with pytest.raises(
        PageError, match=r"(?s)c0.md:\d+: the kernel died.*its kernel did not start"
    ):
        outputs_of(pages_of(tmp_path, fatal, cell("1"), cell("2")), jobs=1)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


def test_no_kernel_outlives_a_build_that_is_killed(tmp_path):
    endless = cell("open('../started', 'w')\nwhile True: pass")
    pages = pages_of(tmp_path, endless, endless)
    with forked.started(tmp_path, run_pages, pages, Cache(tmp_path), 1, 120) as (build, _):
        wait_for((tmp_path / "started").exists)
        descendants = partial(psutil.Process(build.pid).children, recursive=True)
        wait_for(lambda: len(descendants()) == 3)  # with the parent, and the next page's kernel
        family = descendants()
    wait_for(lambda: not any(map(is_alive, family)))

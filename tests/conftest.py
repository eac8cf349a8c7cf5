import gc
import os
import sys
from importlib import import_module

import pytest
from hypothesis import HealthCheck, settings

# As in a build, and before NumPy is loaded. Workers have a core each.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# As in a build too. glibc would hand each freed array back to the system, and Python would search
# the imported modules for garbage again and again. The workers inherit the first two.
os.environ |= {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**28)}
gc.set_threshold(100_000)
sys.modules.setdefault("rfc3987_syntax", None)  # a parser that is slow to import, and never used

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    database=None,
    deadline=None,  # neither this nor the next may fail a test because the machine is busy
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--page",
        action="append",
        metavar="TEXT",
        help="run the tests of pages on a draft of the page whose path contains TEXT",
    )


def pytest_collection_modifyitems(items):
    """The longest test goes first, so that no worker is left alone with it at the end."""
    items.sort(key=lambda item: item.path.name != "test_lab.py")


def pytest_collection_finish():
    gc.freeze()


def chosen(config):
    return tuple(config.getoption("page") or ())


def pages():
    """Imported on demand, so that the library's tests run without the book's packages."""
    return import_module("pages")


def pytest_generate_tests(metafunc):
    kinds = {
        "any_page": bool,
        "code_page": lambda page: pages().code_cells(page),
        "explorer_page": lambda page: pages().has_explorer(page),
        "chapter": lambda page: not page.startswith("book/reference/"),
    }
    for name, is_of_kind in kinds.items():
        if name in metafunc.fixturenames:
            found = filter(is_of_kind, pages().chosen_pages(chosen(metafunc.config)))
            metafunc.parametrize(name, list(found))


@pytest.fixture(scope="session")
def site(request):
    """The built book's folder."""
    return pages().build(chosen(request.config))

import os

import pytest
from hypothesis import settings

# As in a build, and before NumPy is loaded. Workers have a core each.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import pages

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--page",
        action="append",
        metavar="TEXT",
        help="run the tests of pages on a draft of the page whose path contains TEXT",
    )


def chosen(config):
    return tuple(config.getoption("page") or ())


def pytest_generate_tests(metafunc):
    kinds = {
        "any_page": bool,
        "code_page": pages.code_cells,
        "explorer_page": pages.has_explorer,
        "chapter": lambda page: not page.startswith("book/reference/"),
    }
    for name, is_of_kind in kinds.items():
        if name in metafunc.fixturenames:
            found = filter(is_of_kind, pages.chosen_pages(chosen(metafunc.config)))
            metafunc.parametrize(name, list(found))


@pytest.fixture(scope="session")
def site(request):
    """The built book's folder."""
    return pages.build(chosen(request.config))

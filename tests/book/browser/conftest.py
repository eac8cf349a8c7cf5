import re
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import Error, sync_playwright

from book.browser import drive
from book.browser.engines import missing
from book.browser.serving import served

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
# The same engine without toolbars, which a whole Chromium draws even when headless.
SHELLS = ("chromium-headless-shell", "chrome-headless-shell")
OPTIONS = [
    "--disable-gpu",  # an emulated graphics card would only take time from the tests
    "--font-render-hinting=none",  # with this, a shell lays text out as a whole Chromium does
]

READY = "async () => void (await document.fonts.ready)"


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        executable = next(filter(None, map(shutil.which, SHELLS + BROWSERS)), None)
        try:
            running = playwright.chromium.launch(executable_path=executable, args=OPTIONS)
        except Error as error:
            missing(
                "Chromium",
                "Put Chromium or Chrome on PATH, or run `.venv/bin/playwright install chromium`. "
                f"({error.message.splitlines()[0]})",
            )
        yield running
        running.close()


@pytest.fixture(scope="session")
def address(site):
    """The book served under a sub-path, as a project's pages are."""
    with served(site.parent) as root:
        yield f"{root}{site.name}/"


@pytest.fixture(scope="session")
def shared_tab(browser):
    """Opening a window costs more than most tests, so those that can take turns in one."""
    return browser.new_page()


@pytest.fixture
def visit(browser, shared_tab):
    """Open an address and wait until it is live. Any error or outside request fails the test."""
    faults, free = [], [shared_tab]

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    listeners = {
        "pageerror": lambda error: faults.append(f"script error: {error}"),
        "console": lambda m: m.type == "error" and faults.append(f"{m.text} {m.location}"),
    }

    def open_tab(url, *, inside="file://", width=1280, color_scheme="light", **options):
        is_shared = free and not options
        tab = free.pop() if is_shared else browser.new_page(**options)
        afterwards.callback(clear if is_shared else tab.close)
        tab.set_default_timeout(60_000)
        tab.set_viewport_size({"width": width, "height": 900})
        tab.emulate_media(color_scheme=color_scheme, media="null")
        tab.route(re.compile(f"^(?!{re.escape(inside)}|blob:|data:)"), refuse)
        for event, listener in listeners.items():
            tab.on(event, listener)
        tab.goto(url)
        if options.get("java_script_enabled", True):
            drive.wait_for(tab, "!document.querySelector('.explorer:not(.explorer-awake)')")
            tab.evaluate(READY)
        return tab

    def clear():
        for event, listener in listeners.items():
            shared_tab.remove_listener(event, listener)
        shared_tab.evaluate("localStorage.clear(); sessionStorage.clear()")
        shared_tab.goto("about:blank")
        shared_tab.unroute_all()

    with ExitStack() as afterwards:
        yield open_tab
    assert not faults


@pytest.fixture
def open_page(visit, address):
    """Open a page of the served book by its name."""
    return lambda page, suffix="", **options: visit(
        f"{address}{page}.html{suffix}", inside=address, **options
    )

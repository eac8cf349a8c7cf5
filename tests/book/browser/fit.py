"""Whether an explorer's panels, readouts and controls are in view together."""

import re
from pathlib import Path

from pages import source

FAULTS = Path(__file__).with_name("fit.js").read_text("utf-8")
PHONE = (375, 667)
SCREENS = [PHONE, (667, 375), (1280, 800), (1366, 650)]
NARROWEST = 245  # pixels, at which the numbers on a panel's axes are 9 px high
CLICK = "buttons => buttons.forEach(button => button.click())"


def resize(tab, width, height):
    tab.set_viewport_size({"width": width, "height": height})


def faults(tab, moving=False):
    return tab.evaluate(FAULTS, {"narrowest": NARROWEST, "moving": moving})


def check_every_screen(tab, subtests):
    """From the settings and the two panels with which each explorer opens."""
    tab.locator(".explorer-reset").evaluate_all(CLICK)
    tab.locator(".explorer-chooser button:nth-child(-n + 2)").evaluate_all(CLICK)
    tab.evaluate("document.activeElement.blur()")
    for screen in SCREENS:
        with subtests.test("the explorers fit", screen=screen):
            resize(tab, *screen)
            found = faults(tab, moving=screen == PHONE)
            assert not found, found


def check_in_the_teaching_guides_iframe(tab, address):
    iframe = re.search(r'<iframe width="(\d+)" height="(\d+)"', source("book/reference/teaching"))
    resize(tab, *map(int, iframe.groups()))
    tab.goto(address)
    assert tab.evaluate("document.documentElement.scrollHeight <= innerHeight")
    found = faults(tab)
    assert not found, found

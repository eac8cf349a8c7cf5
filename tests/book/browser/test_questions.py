"""Answering a question on the page."""

import re

from playwright.sync_api import expect

CHAPTER = "book/part1/02-two-relus"


def test_keys_choose_an_option_and_show_its_feedback_alone_with_no_script(open_page):
    tab = open_page(CHAPTER, java_script_enabled=False)
    question = tab.get_by_role("group", name=re.compile("100 million"))
    radios, told = question.get_by_role("radio"), question.locator("[aria-live] .feedback:visible")
    expect(tab.locator(".feedback:visible")).to_have_count(0)
    radios.first.focus()
    verdicts = []
    for index, key in enumerate(["Space", *["ArrowDown"] * (radios.count() - 1)]):
        tab.keyboard.press(key)
        expect(question.get_by_role("radio", name=f"({'abcd'[index]})")).to_be_checked()
        verdicts.append(told.locator("strong").first.inner_text())
        expect(told).to_have_count(1)
    assert sorted(verdicts) == ["Not so."] * (radios.count() - 1) + ["Right."]
    tab.locator(".question").last.get_by_role("radio").first.check()  # each has its own group
    expect(tab.locator(".question :checked")).to_have_count(2)

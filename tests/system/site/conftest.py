import pytest
from playwright.sync_api import expect, sync_playwright

from tests.programs import find_program

PATIENCE = 60_000

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="package")
def browser():
    # Playwright runs an event loop in this thread, which must be gone before other tests run.
    program = find_program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET, timeout=3 * PATIENCE)


@pytest.fixture
def errors():
    """What the pages' consoles reported. A test removes those it expects, and any other fails."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def new_page(browser, errors):
    contexts = []

    def new_page(**options):
        contexts.append(browser.new_context(**options))
        contexts[-1].set_default_timeout(PATIENCE)
        page = contexts[-1].new_page()
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield new_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()

"""Takes the manual's screenshot again: `python -m tests.view.screenshot`."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.view.driver import INT64, serving, wait_until_ready

PICTURE = Path(__file__).parents[2] / "docs" / "images" / "explorer.png"

if __name__ == "__main__":
    with serving("--sample", INT64.name) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1480, "height": 940}, device_scale_factor=1.5)
        page.goto(server.url)
        wait_until_ready(page)
        page.screenshot(path=PICTURE)

"""Photographs the pages that the guides' own examples write: `make images`, or `make images ARGS="check diff"`."""

import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from browsers import launch
from support import BIN, Server
from test_docs import DOCS, EXAMPLE, INTERPRETERS, SHELL

WIDTH, MOST_HEIGHT, COLOURS = 1000, 900, 128
# For each picture: the guide, and the page that its examples write.
WRITTEN = {
    "check": ("check.md", "why.html"),
    "diff": ("diff.md", "changes.html"),
    "explain": ("explain.md", "why.html"),
    "report": ("your-file.md", "reports/latest/report.html"),
    "verify": ("verify.md", "verified.html"),
}
SERVED = "serve"


def follow_guide(guide: str, written: Path, folder: Path) -> None:
    """Run its commands until they have written that page."""
    variables = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "TREESIM_HOME": str(folder)}
    for language, code, _ in EXAMPLE.findall((DOCS / "guides" / guide).read_text("utf-8")):
        if language == "sh" and not written.exists():
            subprocess.run([*INTERPRETERS["sh"], SHELL + code], cwd=folder, env=variables, check=True)


def show_written(page: Page, folder: Path, guide: str, file: str) -> None:
    follow_guide(guide, folder / file, folder)
    page.goto((folder / file).as_uri())


def show_served(page: Page, folder: Path) -> None:
    with Server(folder) as server:
        page.goto(server.address)
        page.get_by_label("Two documents").check()
        page.get_by_role("button", name="Try an example").click()
        page.get_by_role("button", name="Redline with comments").wait_for(timeout=300_000)
    page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")


def photograph(page: Page, file: Path) -> None:
    height = min(page.evaluate("document.documentElement.offsetHeight"), MOST_HEIGHT)
    shot = page.screenshot(clip={"x": 0, "y": 0, "width": WIDTH, "height": height})
    Image.open(io.BytesIO(shot)).convert("RGB").quantize(COLOURS, Image.Quantize.FASTOCTREE).save(file, optimize=True)


def main(names: list[str]) -> None:
    with sync_playwright() as playwright:
        browser = launch(playwright, "chromium", None)
        for name in names:
            page = browser.new_page(viewport={"width": WIDTH, "height": MOST_HEIGHT})
            with tempfile.TemporaryDirectory() as folder:
                if name == SERVED:
                    show_served(page, Path(folder))
                else:
                    show_written(page, Path(folder), *WRITTEN[name])
                photograph(page, DOCS / "images" / f"{name}.png")


if __name__ == "__main__":
    main(sys.argv[1:] or [*WRITTEN, SERVED])

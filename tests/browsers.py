"""Chromium and Firefox, and what a person would see in them."""

import io
import shutil
from base64 import b64encode

from axe_playwright_python.sync_playwright import Axe
from PIL import Image, ImageColor
from playwright.sync_api import expect

from support import chromium, lacking, wait_until

LAPTOP, PHONE = {"width": 1280, "height": 640}, {"width": 360, "height": 640}
INK, GREY, RED, GREEN = "#1c2430", "#5a6675", "#b3261e", "#0a7346"
_IS_UNCOVERED = """(part) => [...part.getClientRects()].every(({ left, top, width, height }) =>
    part.contains(document.elementFromPoint(left + width / 2, top + height / 2)))"""
_FILES = """(files) => files.reduce((transfer, [name, base64, lastModified]) => {
    transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { lastModified }));
    return transfer;
}, new DataTransfer())"""


def launch(playwright, name, downloads):
    if name == "chromium":
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        return playwright.chromium.launch(executable_path=chromium(), args=flags, downloads_path=downloads)
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        lacking("there is no Firefox: run `make browser`")
    # This channel drives an ordinary Firefox, by WebDriver BiDi.
    no_panel = {"browser.download.alwaysOpenPanel": False, "browser.download.panel.shown": True}  # it would take Enter
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=program, downloads_path=downloads, firefox_user_prefs=no_panel
    )


def assert_painted(part, colour=INK):
    """It is wholly on the screen, nothing covers it, and the screen has that colour where it stands."""
    expect(part).to_be_visible()
    box, screen = part.bounding_box(), Image.open(io.BytesIO(part.page.screenshot())).convert("RGB")
    left, top, right, bottom = box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]
    assert min(left, top) > -1 and right < screen.width + 1 and bottom < screen.height + 1, box
    assert part.evaluate(_IS_UNCOVERED)
    pixels = screen.crop((max(left, 0), max(top, 0), right, bottom)).getcolors(screen.width * screen.height)
    wanted = ImageColor.getrgb(colour)
    # The edges of letters blend with their ground.
    assert len(pixels) > 1 and any(max(abs(x - y) for x, y in zip(found, wanted)) < 40 for _, found in pixels)


def assert_accessible(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()


def scrolling_areas(page):
    """The classes of the parts that scroll by themselves."""
    return page.locator("#outcome *").evaluate_all(
        """(parts) => parts.filter((part) => part.scrollHeight > part.clientHeight + 1
            && ["auto", "scroll"].includes(getComputedStyle(part).overflowY)).map((part) => part.className)"""
    )


def drop(part, files):
    """Each name with its content. The first file is the one saved last."""
    encoded = [[name, b64encode(content).decode(), 1e12 - 1e9 * n] for n, (name, content) in enumerate(files.items())]
    part.evaluate(
        f"""(part, files) => part.dispatchEvent(
            new DragEvent("drop", {{ dataTransfer: ({_FILES})(files), bubbles: true, cancelable: true }}))""",
        encoded,
    )


def downloaded(button, downloads):
    """The name and content of the file that it gives."""
    if button.page.context.browser.browser_type.name == "chromium":
        with button.page.expect_download() as started:
            button.click()
        return started.value.suggested_filename, started.value.path().read_bytes()

    # Firefox tells Playwright nothing of it, and saves it under its name.
    def finished():
        files = list(downloads.iterdir())
        return len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size

    button.click()
    wait_until(finished)
    (file,) = downloads.iterdir()
    content = file.read_bytes()
    file.unlink()
    return file.name, content

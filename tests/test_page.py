"""The server's page, as it is seen in Chromium and Firefox. Each test leaves its last screen in its folder."""

import io
import re
import zipfile

import pytest
from playwright.sync_api import expect, sync_playwright

from browsers import (
    GREEN,
    GREY,
    LAPTOP,
    PHONE,
    RED,
    assert_accessible,
    assert_painted,
    downloaded,
    drop,
    launch,
    scrolling_areas,
)
from document_files import paragraph, write_word
from support import Server, long_versions, sentence_pairs

KEY = "grün-钥"
OLD_WORD_FILE = b"\xd0\xcf\x11\xe0" + bytes(100)
at_both_sizes = pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])


@pytest.fixture(scope="module")
def server(model, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), "--model", "fast", "--jobs", 1, TREESIM_API_KEY=KEY) as running:
        yield running


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    """Its one tab, and the folder of its downloads."""
    expect.set_options(timeout=60_000)
    downloads = tmp_path_factory.mktemp("downloads")
    with sync_playwright() as playwright, launch(playwright, request.param, downloads) as launched:
        yield launched.new_page(), downloads


@pytest.fixture
def size():
    return LAPTOP


@pytest.fixture
def page(browser, server, size, tmp_path):
    (page, _), faults, asked = browser, [], []
    listeners = {"pageerror": lambda fault: faults.append(fault), "request": lambda request: asked.append(request.url)}
    for event, listener in listeners.items():
        page.on(event, listener)
    page.set_viewport_size(size)
    page.goto(server.address)
    page.get_by_label("This server's key").fill(KEY)
    yield page
    page.screenshot(path=tmp_path / "screen.png")
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert not faults and asked and all(re.match(r"data:|blob:|http://(127.0.0.1|\w+.localhost):", u) for u in asked)


@pytest.fixture
def download(page, browser):
    return lambda name: downloaded(button(page, name), browser[1])


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def choose(page, job):
    page.get_by_role("radio", name=job).check()


def compare(page, by="Compare"):
    button(page, by).click()
    expect(page.locator(".result, #fault:not(:empty)")).to_be_visible()


def compare_texts(page, first, second):
    box(page, "First text").fill(first)
    box(page, "Second text").fill(second)
    expect(page.locator(".result")).to_have_count(0)
    compare(page)


def filler(count, seed):
    return [row[0] for row in sentence_pairs(count, seed)]


def contract(tmp_path, days, fee):
    clauses = [f"The Customer shall pay within {days} days.", *filler(8, seed=1), f"The late fee is ${fee}."]
    write_word(tmp_path / "contract.docx", "".join(map(paragraph, [*clauses, *filler(8, seed=2)])))
    return (tmp_path / "contract.docx").read_bytes()


@at_both_sizes
def test_two_texts_three_times(page):
    compare(page, by="Try an example")
    assert_painted(page.locator(".label.different"), RED)
    assert_painted(page.locator(".reasons li", has_text="within 14 days became within 30 days"))

    compare_texts(page, "The call takes 60 minutes.", "The call takes one hour.")
    assert_painted(page.locator(".label.same"), GREEN)
    expect(page.locator(".headline")).to_contain_text(re.compile("second text.*first.*(sure|certain)"))
    expect(page.locator(".text mark")).to_have_text(["60 minutes", "one hour"])

    colours = "red blue green black white pink grey brown".split()
    first, second = (" ".join(f"Box {n} is {c}." for n, c in enumerate(row)) for row in (colours, colours[::-1]))
    compare_texts(page, f"{first} <img src=x>", f"{second} <img src=x>")
    assert_painted(page.locator(".headline"))
    for text in page.locator(".text").all():
        assert set(colours) <= set(re.findall(r"\w+", " ".join(text.locator("mark").all_inner_texts())))
    assert not page.locator("img").count()
    assert_accessible(page)


def test_long_texts_give_the_reason_first_and_the_trees_on_request(page, download):
    text = " ".join(filler(60, seed=3))
    compare_texts(page, f"{text} The fee is $5.", f"{text} The fee is $8.")
    assert_painted(page.locator(".reasons li", has_text="$5 became $8"))
    assert page.locator(".result").bounding_box()["height"] < 3000
    expect(page.locator(".result svg")).to_be_hidden()
    page.get_by_text("Show the trees").press("Enter")
    expect(page.locator(".result svg")).to_be_visible()
    name, saved = download("Save this result")
    assert name == f"Comparison - {' '.join(text.split()[:5])}.html" and b"$5 became $8" in saved


@at_both_sizes
def test_an_answer_twice(page, size):
    choose(page, "An answer and its sources")
    compare(page, by="Try an example")
    assert_painted(page.locator(".finding.chosen .label.contradicted"), RED)
    assert_painted(page.locator(".finding.chosen li", has_text="$4"))

    box(page, "Answer").fill("The shop opens at noon. A parking permit costs $90.")
    button(page, "Remove Source 2").click()
    box(page, "Source 1").fill("The shop opens at noon. A parking permit is needed.")
    prices = "\n\n".join([*filler(30, seed=4), "A parking permit costs $40.", *filler(10, seed=5)])
    drop(box(page, "Source 1"), {"Prices.txt": prices.encode()})
    expect(page.get_by_role("radio", name="An answer and its sources")).to_be_checked()
    compare(page)
    assert_painted(page.locator(".headline .label"), RED)
    assert_painted(page.locator(".claim.chosen", has_text="$90"))
    assert_painted(page.locator(".finding.chosen li", has_text="$40"))
    if size == PHONE:
        assert_painted(page.locator(".finding.chosen blockquote", has_text="costs $40"))
        assert scrolling_areas(page) == []
        button(page, "Show in Prices.txt").click()
    else:
        assert_painted(page.get_by_role("heading", name="Prices.txt"), GREY)
    assert_painted(page.locator(".sources mark.chosen", has_text="$40"))

    page.keyboard.press("p")
    assert_painted(page.get_by_text("Claim 1 of 2"))
    assert_painted(page.locator(".finding.chosen .label.supported"), GREEN)
    assert_painted(page.locator(".finding.chosen blockquote" if size == PHONE else ".closest", has_text="noon"))
    assert_accessible(page)


@at_both_sizes
def test_two_documents_twice(page, download, tmp_path):
    choose(page, "Two documents")
    compare(page, by="Try an example")
    assert_painted(page.locator(".topic li").first)

    versions = {"Lease v9.docx": contract(tmp_path, 30, 5), "Lease v10.docx": contract(tmp_path, 60, 8)}
    drop(page.locator("body"), versions)
    expect(page.locator(".version .file-name")).to_have_text(list(versions))
    expect(page.locator(".result")).to_have_count(0)
    compare(page)
    assert_painted(page.get_by_role("heading", name="Lease v9.docx → Lease v10.docx"))
    assert_painted(button(page, "2 changed"))
    button(page, "16 unchanged").click()
    page.evaluate("document.activeElement.blur()")
    seen = []
    for key, place in ("n", 1), ("n", 2), ("p", 1):
        page.keyboard.press(key)
        assert_painted(page.get_by_text(f"{place} of 2", exact=True))
        assert_painted(edit := page.locator(".entry.current .new mark").first)
        seen.append(edit.inner_text())
    assert seen[0] == seen[2] and re.fullmatch(r"\$8 .*60 days", " ".join(sorted(seen[:2])))
    button(page, "Next").click()
    assert_painted(page.get_by_text("2 of 2", exact=True))
    assert scrolling_areas(page) == []
    assert_accessible(page)

    for choice, ending in ("with", " with comments"), ("without", ""):
        name, content = download(f"Redline {choice} comments")
        parts = zipfile.ZipFile(io.BytesIO(content))
        assert name == f"Lease v9 vs Lease v10 - redline{ending}.docx"
        assert b"<w:ins " in parts.read("word/document.xml")
        assert (b"commentReference" in parts.read("word/document.xml")) == (choice == "with")


def test_the_form_says_which_file_is_which_and_loses_nothing(page):
    drop(box(page, "Second text"), {"Note.txt": "Pay €6.".encode("cp1252")})
    expect(box(page, "Second text")).to_have_value("Pay €6.")
    compare_texts(page, "Pay $5.", "Pay $6.")
    choose(page, "Two documents")
    expect(page.locator(".result")).to_have_count(0)
    names = page.locator(".version .file-name")
    drop(page.get_by_text("New version"), {"b.txt": b"Pay $6."})
    expect(names).to_have_text(["", "b.txt"])
    page.get_by_label("Old version").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"Pay $5."})
    expect(names).to_have_text(["a.txt", "b.txt"])
    button(page, "Swap").press("Enter")
    compare(page, by="Try an example")
    button(page, "Bring back what I had entered").click()
    expect(names).to_have_text(["b.txt", "a.txt"])
    compare(page)
    assert_painted(page.locator(".reasons li", has_text="$6 became $5"))


def test_a_job_is_done_by_keyboard_alone(page):
    page.get_by_role("radio", name="Two texts").focus()
    for keys, text in ("ArrowRight Tab", "Tea costs $3. We open at noon."), ("Tab Tab", "Tea costs $2."):
        for key in keys.split():
            page.keyboard.press(key)
        page.keyboard.type(text)
    for key in ["Tab"] * 4 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#result-title")).to_be_focused()
    for _ in range(5):  # past Save, Previous, Next and the first claim
        page.keyboard.press("Tab")
    assert_painted(page.locator(".finding.chosen", has_text="We open at noon"))


def test_progress_is_shown_and_cancel_stops_the_work(page, server):
    choose(page, "Two documents")
    versions = long_versions(2000, seed=len(page.context.browser.browser_type.name))
    drop(page.locator("body"), {f"{role}.txt": text.encode() for role, text in versions.items()})
    button(page, "Compare").click()
    expect(page.locator("#progress")).to_contain_text(re.compile(r"\w+ \w+.*\d+%", re.DOTALL))
    assert_painted(page.locator("#step"))
    button(page, "Cancel").click()
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    assert server.seconds_until_idle() < 8
    expect(page.locator("#progress:visible, .result")).to_have_count(0)


def test_messages_name_the_file_and_say_what_to_do(page, server):
    def fault(pattern):
        expect(page.get_by_role("alert")).to_contain_text(re.compile(pattern))
        assert_painted(page.get_by_role("alert"), RED)
        assert not re.search("--|`|TREESIM", page.get_by_role("alert").inner_text())

    choose(page, "Two documents")
    assert_painted(page.locator("#diff .note", has_text="up to 75 MB"), GREY)
    for name, content in ("Their draft.doc", OLD_WORD_FILE), ("Their notes.txt", b"\xef\xbb\xbfPay \xff"):
        drop(page.get_by_text("Old version"), {"Ours.txt": b"Pay."})
        drop(page.get_by_text("New version"), {name: content})
        compare(page)
        fault(f"^{name}.* Save ")
    assert_accessible(page)
    page.evaluate("setVersions({ new: new File([new ArrayBuffer(76e6)], 'Scans.pdf') })")
    compare(page)
    fault("Scans.pdf come to 76 MB, and the limit is 75 MB")
    page.get_by_label("This server's key").fill("grun")
    compare(page, by="Try an example")
    fault("not this server's key")

    page.goto(server.address.replace("127.0.0.1", "other.localhost"))  # browsers take that name for this machine
    assert_painted(page.get_by_role("heading", name="does not answer at this address"))
    assert_accessible(page)

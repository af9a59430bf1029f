"""Numbers that change with the layout: those of lines, and of pages in a table of contents."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from treesim.documents.pdf.printed import Page, Phrase, lines_of, text_of, words_of

_INTEGER = re.compile(r"[0-9]{1,5}")
_LINE_STEPS = (1, 2, 5, 10)
_ALIGNED = 12  # points
_TITLE = 40  # letters by which a heading is known


def remove_line_numbers(pages: Sequence[Page]) -> None:
    """Numbers that count the lines, left of all the text. A page with few lines follows the others."""
    margins = [(page, _series_in_margin(page)) for page in pages]
    edges = {round(run[-1].right) for page, runs in margins for run in runs if _count_lines(run, page)}
    for page, runs in margins:
        page.remove(one for run in runs for one in run if any(abs(one.right - edge) < _ALIGNED for edge in edges))


def _series_in_margin(page: Page) -> list[list[Phrase]]:
    """Each rises, and the next starts anew."""
    margin = min((phrase.left for phrase in page.phrases if not _INTEGER.fullmatch(phrase.text)), default=0)
    numbers = (phrase for phrase in page.phrases if phrase.right < margin and _INTEGER.fullmatch(phrase.text))
    runs = list[list[Phrase]]()
    for number in sorted(numbers, key=lambda number: number.baseline):
        if not runs or int(number.text) <= int(runs[-1][-1].text):
            runs.append([])
        runs[-1].append(number)
    return runs


def _count_lines(numbers: list[Phrase], page: Page) -> bool:
    """Those of a list skip the lines into which its items wrap."""
    steps = {int(b.text) - int(a.text) for a, b in pairwise(numbers)}
    if len(numbers) < 3 or len(steps) > 1 or (step := steps.pop()) not in _LINE_STEPS:
        return False
    text = (one for one in page.phrases if one not in numbers and numbers[0].top < one.baseline < numbers[-1].bottom)
    lines = lines_of(text)
    wraps = any(b[0].goes_on and not a[-1].ends_sentence and len(b) == 1 for a, b in pairwise(lines))
    return wraps and (len(numbers) - 1) * step + 1 >= 0.9 * len(lines)


def remove_pages_of_contents(pages: Sequence[Page]) -> None:
    """Each number that is the page of its entry's heading, and the dots that lead to it."""
    entries, pages_of = list[tuple[Page, list[Phrase], str, int]](), defaultdict[str, set[int]](set)
    for page in pages:
        for line in lines_of(page.phrases):
            if entry := _entry(line):
                entries.append((page, line, *entry))
            else:
                pages_of[_letters(text_of(line))[:_TITLE]].add(page.number)
    # The first page need not be number 1.
    aheads = [
        {later - number for later in pages_of[title[:_TITLE]] if later >= page.number}
        for page, _, title, number in entries
    ]
    for ahead, count in Counter(ahead for of_entry in aheads for ahead in of_entry).most_common(1):
        for (page, line, title, _), of_entry in zip(entries, aheads):
            if ahead in of_entry and ahead >= 0 and count > 1:
                _shorten(page, line, len(title))


def _entry(line: list[Phrase]) -> tuple[str, int] | None:
    """The letters of its title, and its number."""
    text = text_of(line)
    rest = text.rstrip("0123456789")
    title, number = rest.rstrip(" .…·_"), text[len(rest) :]
    is_apart = len(rest) - len(title) > 2 or line[-1].text == number
    return (_letters(title), int(number)) if title and _INTEGER.fullmatch(number) and is_apart else None


def _letters(text: str) -> str:
    return "".join(text.lower().split())


def _shorten(page: Page, line: list[Phrase], letters: int) -> None:
    kept = []
    for word in words_of(line):
        if letters > 0:
            word.text, letters = word.text[:letters], letters - len(word.text)
            kept.append(word)
    page.replace(line, kept).is_item = True

"""A diff as a summary for a pull request. The documents' text stays text: it makes no link, tag or mention."""

import re
from collections.abc import Iterator, Sequence

from treesim.common.notices import printable
from treesim.jobs.diff.entries import Change
from treesim.jobs.diff.excerpts import whole_word_edits
from treesim.jobs.diff.revision import Revision

_SPECIAL = re.compile(r"[\\`*_\[\]|~$#]")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# GitHub makes mentions and links of these even when they are escaped. A comment, which shows nothing, parts them.
_LINKED = re.compile(r"@(?=\w)|#(?=\d)|:(?=//)|\bwww(?=\.)", re.IGNORECASE)
_OPENS_BLOCK = re.compile(r"^(\d*)([-+=.)])")
_CONTEXT = 8  # words on either side of an edit


def _escaped(text: str) -> str:
    plain = printable(re.sub(r"\s+", " ", text)).translate(_ENTITIES)
    return _LINKED.sub(r"\g<0><!-- -->", _SPECIAL.sub(r"\\\g<0>", plain))


def _line(markdown: str) -> str:
    return _OPENS_BLOCK.sub(r"\1\\\2", markdown.strip())


def markdown_summary(diff: Revision) -> str:
    blocks = [f"## {_escaped(diff.names[0])} → {_escaped(diff.names[1])}", f"**{diff.headline}**"]
    blocks += map(_escaped, [*diff.cautions, *diff.warnings])
    for topic in diff.topics:
        title = f"{topic.name} ({len(topic.entries)})"
        items = "\n".join(line for _, passage in diff.passages(topic) for line in _item(passage))
        blocks += [f"### {title}", items]
    if diff.links:
        rows = (
            f"| {_escaped(old) or '(none)'} | {_escaped(new) or '(none)'} | {times} |" for old, new, times in diff.links
        )
        blocks += _folded(f"Links ({len(diff.links)})", "\n".join(["| Old | New | Times |", "| - | - | -: |", *rows]))
    return "\n\n".join([*blocks, *map(_escaped, diff.form_notes)]) + "\n"


def _folded(title: str, content: str) -> list[str]:
    return [f"<details><summary>{title}</summary>", content, "</details>"]


def _item(passage: Sequence[Change]) -> Iterator[str]:
    change = passage[0]
    heading = f"<b>{_escaped(change.place)}</b>, " if change.clause or change.heading else ""
    yield f"- {heading}{change.where}, {change.label}"
    yield f"  > {_line(' '.join(map(_redlined, passage)))}"
    reasons = (f"{found.kind}: {_escaped(found.message)}" for found in change.differences if found.kind != "link")
    yield from (f"  - {reason}" for reason in dict.fromkeys(reasons))


def _redlined(change: Change) -> str:
    if not change.new:
        return f"<del>{_escaped(change.old)}</del>"
    if not change.old:
        return f"<ins>{_escaped(change.new)}</ins>"
    pieces, done = [], 0
    for (old_start, old_end), (start, end) in whole_word_edits(*change.compared_texts()):
        removed, added = change.old[old_start:old_end], change.new[start:end]
        pieces.append(_shortened(change.new[done:start]))
        if removed:
            pieces.append(f"<del>{_escaped(removed)}</del>")
        if added:
            pieces.append(f"<ins>{_escaped(added)}</ins>")
        done = end
    return "".join([*pieces, _shortened(change.new[done:])])


def _shortened(text: str) -> str:
    words = re.split(r"\s+", text)
    return _escaped(" ".join(words if len(words) <= 3 * _CONTEXT else [*words[:_CONTEXT], "…", *words[-_CONTEXT:]]))

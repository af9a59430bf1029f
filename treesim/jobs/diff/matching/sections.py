"""Which sections of two versions correspond, by their titles and what they say."""

from collections import Counter

import numpy as np

from treesim.documents.outline import Clause, Outline
from treesim.jobs.diff.matching.likeness import Likeness

_ALIKE_FROM = 0.6
_TITLE_WEIGHT = 0.3
_CANDIDATES, _SENTENCES_READ = 3, 40


def pair_sections(old: Outline, new: Outline) -> dict[Clause, Clause]:
    """From the old version's to the new one's. A title that each has once settles it."""
    before, after = ([clause for clause in outline.clauses if clause.title] for outline in (old, new))
    paired: dict[Clause, Clause] = {}
    for name in (_title, _titles_from_parent):
        counts_old, counts_new = Counter(map(name, before)), Counter(map(name, after))
        unique = {name(section): section for section in after if counts_new[name(section)] == 1}
        paired |= {one: unique[name(one)] for one in before if counts_old[name(one)] == 1 and name(one) in unique}
        taken = set(paired.values())
        before, after = [one for one in before if one not in paired], [one for one in after if one not in taken]
    return paired | _paired_by_content(before, after, old, new) if before and after else paired


def _title(section: Clause) -> tuple[str, ...]:
    return (section.title.casefold(),)


def _titles_from_parent(section: Clause) -> tuple[str, ...]:
    above = section.parent.section if section.parent else None
    return (*_title(above), *_title(section)) if above else _title(section)


def _content(section: Clause, outline: Outline) -> str:
    sentences = outline.sentences[section.first + 1 : min(section.end, section.first + _SENTENCES_READ)]
    return " ".join(sentence.key for sentence in sentences) or section.title


def _paired_by_content(before: list[Clause], after: list[Clause], old: Outline, new: Outline) -> dict[Clause, Clause]:
    ours, theirs = [_content(section, old) for section in before], [_content(section, new) for section in after]
    if ours == theirs and list(map(_title, before)) == list(map(_title, after)):
        return dict(zip(before, after))
    likeness, candidates = Likeness(sentence.key for sentence in [*old.sentences, *new.sentences]), []
    their_vectors, places = likeness.vectors(theirs), np.linspace(0, 1, len(after))
    their_titles = np.array([section.title.casefold() for section in after])
    for i, (vector, place) in enumerate(zip(likeness.vectors(ours), np.linspace(0, 1, len(before)))):
        nearness = -1e-3 * np.abs(places - place)  # which decides between equals
        promise = their_vectors @ vector + nearness + _TITLE_WEIGHT * (their_titles == before[i].title.casefold())
        for j in np.argsort(-promise)[:_CANDIDATES]:
            merit = likeness(ours[i], theirs[j]) + _TITLE_WEIGHT * likeness(before[i].title, after[j].title)
            candidates.append((merit + nearness[j], i, j))
    paired, taken = dict[Clause, Clause](), set()
    for merit, i, j in sorted(candidates, reverse=True):
        if merit >= _ALIKE_FROM and before[i] not in paired and j not in taken:
            paired[before[i]] = after[j]
            taken.add(j)
    return paired

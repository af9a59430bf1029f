"""Constituents derived from dependencies, as in section III-A of the ACV-tree paper.

Each word starts as a span of its own and takes in its dependents, nearest layer first.
"""

from collections.abc import Collection, Iterable, Sequence

from treesim.parsing.parse import Span, dependents, top_down

_SUBJECTS = {"nsubj", "nsubj:pass", "csubj", "csubj:pass", "expl"}
_AUXILIARIES = {"aux", "aux:pass", "cop"}
_PREMODIFIERS = {"det", "amod", "compound", "nummod", "nmod:poss", "nmod"}
_POSTMODIFIERS = {"nmod", "acl", "acl:relcl", "appos", "amod"}
_OUTSIDE_PHRASE = {"conj", "cc", "punct", "parataxis"}
_BARE = {"det", "case", "mark", "cc", "punct", "aux", "aux:pass", "cop", "compound", "amod", "nummod", "fixed"}


def project(tags: Sequence[str], pos: Sequence[str], heads: Sequence[int], relations: Sequence[str]) -> list[Span]:
    """Labelled spans under one ROOT, parents first."""
    if not heads:
        return []
    projector = _Projector(tags, pos, _projective(heads), relations)
    for word in reversed(top_down(projector.children)):
        projector.build(word)
    spans = [("ROOT", 0, len(heads)), *reversed(projector.spans)]
    return sorted(spans, key=lambda span: (span[1], -span[2]))


def _projective(original: Sequence[int]) -> list[int]:
    """Lift crossing arcs until every word's descendants are contiguous."""
    heads = list(original)
    while True:
        children = dependents(heads)
        first, end = list(range(len(heads))), list(range(1, len(heads) + 1))
        detached = []
        for word in reversed(top_down(children)):
            for child in children[word]:
                if child > word and first[child] == end[word]:
                    end[word] = end[child]
                elif child > word:
                    detached.append((child, heads[word]))
            for child in reversed(children[word]):
                if child < word and end[child] == first[word]:
                    first[word] = first[child]
                elif child < word:
                    detached.append((child, heads[word]))
        if not detached:
            return heads
        for child, head in detached:
            heads[child] = head


class _Projector:
    def __init__(self, tags: Sequence[str], pos: Sequence[str], heads: Sequence[int], relations: Sequence[str]):
        self.tags, self.pos, self.heads, self.relations = tags, pos, heads, relations
        self.children = dependents(heads)
        self.first, self.end = list(range(len(heads))), list(range(1, len(heads) + 1))
        self.spans: list[Span] = []  # inner before outer

    def build(self, word: int) -> None:
        relation, children, before = self.relations[word], self.children[word], len(self.spans)
        if self.tags[word].startswith(("VB", "MD")) and relation not in _BARE:
            self._clause(word)
        elif self._with(word, _SUBJECTS | {"cop"}):
            self._phrase(word)
            self._clause(word)
        elif relation not in _BARE:
            self._phrase(word)
        elif relation in ("amod", "nummod") and children:
            self._grow(word, children, "ADJP" if relation == "amod" else "QP")
        self._grow(word, children)
        if self.heads[word] < 0 and len(self.spans) > before:
            self.spans[-1] = (self.spans[-1][0], self.first[word], self.end[word])

    def _with(self, word: int, relations: Collection[str]) -> list[int]:
        return [child for child in self.children[word] if self.relations[child] in relations]

    def _grow(self, word: int, over: Iterable[int], label: str | None = None) -> None:
        for child in over:
            self.first[word] = min(self.first[word], self.first[child])
            self.end[word] = max(self.end[word], self.end[child])
        if label:
            self.spans.append((label, self.first[word], self.end[word]))

    def _layer(self, word: int, over: list[int], label: str) -> None:
        if over:
            self._grow(word, over, label)

    def _complements(self, word: int) -> list[int]:
        return [c for c in self.children[word] if c > word and self.relations[c] not in _OUTSIDE_PHRASE]

    def _phrase(self, word: int) -> None:
        tag, pos = self.tags[word], self.pos[word]
        barrier = max((c for c in self._with(word, _SUBJECTS | _AUXILIARIES | {"case"}) if c < word), default=-1)
        near = [child for child in self.children[word] if child > barrier]
        prepositions = [child for child in self._with(word, {"case"}) if child < word]
        if self.relations[word] == "compound:prt":
            label = "PRT"
            self._grow(word, [], label)
        elif pos in ("ADJ", "ADV", "ADP", "PART", "SCONJ") and not self._with(word, {"det"}):
            label = "ADJP" if pos == "ADJ" else "WHADVP" if tag == "WRB" else "PP" if tag == "IN" else "ADVP"
            if not near and self.heads[word] >= 0 and not self._modifies_clause(word):
                return
            degree = [c for c in near if c < word and self.relations[c] == "advmod" and self.pos[c] != "PART"]
            self._grow(word, degree + self._complements(word), label)
        else:
            label = "WHNP" if tag.startswith("W") else "NP"
            left = [c for c in near if c < word and self.relations[c] in _PREMODIFIERS]
            right = [c for c in near if c > word and self.relations[c] in ("case", "compound", "nummod")]
            self._grow(word, left + right, label)
            self._layer(word, [c for c in near if c > word and self.relations[c] in _POSTMODIFIERS], label)
        conjuncts = [c for c in self._with(word, {"conj"}) if self.pos[c] not in ("VERB", "AUX")]
        conjuncts = [c for c in conjuncts if not self._with(c, _SUBJECTS | {"cop"})]
        self._layer(word, [c for c in conjuncts if not self._with(c, {"case"})], label)
        if prepositions:
            self._grow(word, prepositions, "PP")
            self._layer(word, [c for c in conjuncts if c >= self.end[word]], "PP")

    def _modifies_clause(self, word: int) -> bool:
        """Whether a lone adjective or adverb makes a phrase, which "not" and degree words do not."""
        if self.relations[word] != "advmod":
            return True
        return self.pos[word] != "PART" and self.pos[self.heads[word]] in ("VERB", "AUX")

    def _clause(self, word: int) -> None:
        relation, subjects = self.relations[word], self._with(word, _SUBJECTS)
        left = [child for child in self.children[word] if child < self.first[word]]
        markers = [c for c in left if self.relations[c] == "mark" and self.tags[c] != "TO"]
        subject = max((c for c in subjects if c < word), default=-1)
        verbs = [c for c in left if c > subject and (self.relations[c] in _AUXILIARIES or self.tags[c] == "TO")]
        conjuncts = [c for c in self._with(word, {"conj", "parataxis"}) if c >= self.end[word]]
        verbal = [c for c in conjuncts if not self._with(c, _SUBJECTS)]
        if not self._with(word, {"cop"}):
            self._grow(word, self._complements(word), "VP")
        for verb in reversed(verbs):
            self._grow(word, [verb, *self._complements(word)], "VP")
        self._layer(word, verbal, "VP")
        if not subjects and (relation == "conj" or (relation == "acl" and not verbs and not markers)):
            return
        if relation != "root":
            markers += [c for c in left if self.tags[c].startswith("W")]
        opening = max(markers, default=-1)
        self._grow(word, [c for c in left if c > opening and self.relations[c] not in ("cc", "punct")], "S")
        self._layer(word, [c for c in conjuncts if c >= self.end[word]], "S")
        if markers:
            self._grow(word, markers, "PP" if self.tags[word] == "VBG" and not subjects else "SBAR")
        elif relation == "acl:relcl" or (relation == "ccomp" and word > self.heads[word]):
            self._grow(word, [], "SBAR")

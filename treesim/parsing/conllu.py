"""CoNLL-U sentences, with constituents projected from their dependencies."""

import re
from collections.abc import Sequence
from itertools import groupby

from treesim.errors import InputError
from treesim.parsing.parse import Parse, checked, dependents, joined, top_down
from treesim.parsing.penn_tags import TAG_OF_POS
from treesim.parsing.projection import project
from treesim.parsing.universal import content_heads, names_headed_last, shared_relations

_SCORE = re.compile(r"#\s*(?:score|gold|label)\s*=\s*(.*)")


def read_conllu(lines: Sequence[str], name: str) -> list[tuple[int, Parse, str | None]]:
    """Each sentence's first line, its parse, and the value of its `# score = ` comment."""
    sentences = []
    for filled, group in groupby(enumerate(lines, 1), key=lambda item: bool(item[1].strip())):
        block = list(group)
        rows = [(number, line.split("\t")) for number, line in block if not line.startswith("#")]
        if filled and rows:
            score = next((match[1] for _, line in block if (match := _SCORE.match(line))), None)
            sentences.append((block[0][0], _sentence(rows, name), score))
    return sentences


def _sentence(rows: Sequence[tuple[int, list[str]]], name: str) -> Parse:
    # Ranges (1-2) and empty nodes (1.1) are not words of the basic tree.
    found = [(number, fields) for number, fields in rows if not re.fullmatch(r"\d+[-.]\d+", fields[0])]
    valid_heads = {str(head) for head in range(len(found) + 1)}
    for index, (number, fields) in enumerate(found, 1):
        if len(fields) < 8 or fields[0] != str(index) or fields[6] not in valid_heads:
            raise InputError(
                f"{name}, line {number}: expected word {index} of a CoNLL-U sentence: ten tab-separated "
                f"fields, the seventh a head from 0 to {len(found)}."
            )
    where = f"{name}, line {rows[0][0]}"
    words, lemmas, pos, tags, _, raw_heads, relations = ([fields[i] for _, fields in found] for i in range(1, 8))
    heads = [int(head) - 1 for head in raw_heads]
    if len(top_down(dependents(heads))) != len(words):
        raise InputError(f"{where}: the heads form a cycle. Every word must lead to one whose head is 0.")
    lemmas = [(word if lemma == "_" else lemma).lower() for word, lemma in zip(words, lemmas)]
    tags = [TAG_OF_POS.get(universal, universal) if tag == "_" else tag for universal, tag in zip(pos, tags)]
    text, starts, ends = joined(words)
    parse = Parse(text, words, lemmas, tags, pos, heads, relations, starts, ends, [])
    checked(parse, where)
    if "ROOT" in relations or "pobj" in relations:  # exported from spaCy
        heads, relations = content_heads(lemmas, pos, heads, relations, parse.language)
    heads, relations = names_headed_last(heads, relations)
    relations = shared_relations(words, tags, heads, relations, parse.language)
    return parse._replace(heads=heads, relations=relations, phrases=project(tags, pos, heads, relations))

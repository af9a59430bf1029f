"""Parses, vectors and weights put together into a forest."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from treesim.parsing.reading import Reading
from treesim.trees.forest import QUANTITY, SYNTAX, Forest, symbol, tag_symbol
from treesim.trees.quantities import describe_quantities
from treesim.trees.roles import describe_words
from treesim.trees.shapes import shape
from treesim.trees.stop_words import kept_positions
from treesim.vectors.embedding import Embedding, lengths, unit_rows
from treesim.weights.schemes import Leaves, Weighting
from treesim.weights.statistics import Statistics

_TYPES: dict[str, Any] = {
    "position": np.int32,
    "row": np.int32,
    "children": np.int32,
    "weight": np.float64,
    "quantity": QUANTITY,
}


def assemble(readings: Sequence[Reading], embedding: Embedding, statistics: Statistics, weighting: Weighting) -> Forest:
    settings = weighting.settings
    units, norms = unit_rows(embedding.vectors), lengths(embedding.vectors)
    columns: dict[str, list[Any]] = {name: [0] if name.endswith("_start") else [] for name in Forest._fields}
    syntax: dict[str, list[int]] = defaultdict(list)
    for text, reading in enumerate(readings):
        parse, lowered = reading.parse, reading.forms
        forms = lowered if settings.lowercase else parse.forms(lowercase=False)
        kept = kept_positions(lowered, reading.language, settings.stop_words, settings.keep_punctuation)
        # Past the cache, which whole texts would flood.
        fingerprint = symbol.__wrapped__(parse.text.lower() if settings.lowercase else parse.text)
        if kept:
            words, rows = [forms[position] for position in kept], embedding.rows_of(text)[kept]
            symbols = [symbol(word) for word in words]
            labels = [tag_symbol(parse.tags[position]) for position in kept]
            columns["position"] += kept
            columns["row"] += rows.tolist()
            counted = statistics.for_text(words, reading.language, settings)
            columns["weight"] += weighting(Leaves(parse, kept, words, units[rows], norms[rows].tolist(), counted))
            columns["form"] += symbols
            # In context, one word has many meanings: only the same place in the same text is identical.
            columns["identity"] += [fingerprint + p for p in kept] if embedding.contextual else symbols
            columns["tag"] += labels
            described = describe_words(reading, kept)
            columns["quantity"] += describe_quantities(reading.quantities, parse, kept, described)
            for name, values in described.items():
                syntax[name] += values
            for name, children in shape(parse, kept, settings.tree):
                labels.append(symbol(name))
                columns["label"].append(labels[-1])
                columns["production"].append(symbol(repr([labels[-1], *[labels[child] for child in children]])))
                columns["children"] += children
                columns["child_start"].append(len(columns["children"]))
        columns["quantity_start"].append(len(columns["quantity"]))
        columns["fingerprint"].append(fingerprint)
        columns["leaf_start"].append(len(columns["position"]))
        columns["phrase_start"].append(len(columns["label"]))
    arrays: dict[str, Any] = {
        name: np.array(items, dtype=_TYPES.get(name, np.int64)) for name, items in columns.items()
    }
    arrays["syntax"] = np.zeros(len(arrays["position"]), SYNTAX)
    for name, values in syntax.items():
        arrays["syntax"][name] = values
    return Forest(**arrays)

"""The projected constituents against a treebank: `python -m benchmarks.brackets FOLDER_OF_MRG_FILES`.

spaCy gets the treebank's own words and sentences. As in EVALB, punctuation and the root are left out,
and PRT counts as ADVP.
"""

import sys
from collections import Counter
from itertools import accumulate
from pathlib import Path

from treesim.languages.english import ENGLISH
from treesim.parsing import spacy_parser
from treesim.parsing.brackets import read_trees
from treesim.parsing.models import fetch_parser
from treesim.parsing.parse import Parse


def _brackets(parse: Parse, tags: list[str], labelled: bool) -> Counter[tuple[str, int, int]]:
    before = [0, *accumulate(tag not in (",", ":", "``", "''", ".") for tag in tags)]
    return Counter(
        (label.replace("PRT", "ADVP") if labelled else "", before[start], before[end])
        for label, start, end in parse.phrases
        if label != "ROOT" and before[end] > before[start]
    )


def main(folder: Path) -> None:
    from spacy.tokens import Doc

    gold = [parse for path in sorted(folder.glob("*.mrg")) for _, parse in read_trees(path.read_text(), str(path))]
    nlp = spacy_parser.pipeline(fetch_parser("spacy").location)
    docs = (Doc(nlp.vocab, list(g.words), sent_starts=[i == 0 for i in range(len(g.words))]) for g in gold)
    ours = [spacy_parser.from_doc(doc, ENGLISH) for doc in nlp.pipe(docs)]
    for labelled in (True, False):
        both = [
            (_brackets(g, list(g.tags), labelled), _brackets(p, list(g.tags), labelled)) for g, p in zip(gold, ours)
        ]
        right = sum((wanted & found).total() for wanted, found in both)
        wanted, found = (sum(side.total() for side in sides) for sides in zip(*both))
        kind = "labelled" if labelled else "unlabelled"
        print(
            f"{len(gold):,} trees, {kind}: P {right / found:.3f}  R {right / wanted:.3f}",
            f" F1 {2 * right / (found + wanted):.3f}",
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))

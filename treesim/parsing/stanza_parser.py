"""The Stanza back end, with its own constituency parser."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from treesim.errors import UnavailableError
from treesim.languages.language import Language
from treesim.neural.devices import torch_device
from treesim.parsing.parse import Parse, Span
from treesim.parsing.universal import names_headed_last, shared_relations

STANZA_PROCESSORS = ("tokenize", "mwt", "pos", "lemma", "depparse", "constituency")


@cache
def _pipeline(location: str, device: str, language_code: str) -> Any:
    import stanza

    try:
        return stanza.Pipeline(
            language_code,
            dir=location,
            device=device,
            download_method=None,
            processors=",".join(STANZA_PROCESSORS),
            logging_level="ERROR",
        )
    except Exception as error:  # a damaged model surfaces as almost any type
        raise UnavailableError(
            f"The Stanza models in {location} do not load ({error}). Download them again, or use --parser spacy."
        ) from error


def parse_batch(location: str, texts: Sequence[str], language: Language) -> list[Parse]:
    device = torch_device(has_graph=False)
    documents = _pipeline(location, device, language.code).bulk_process(list(texts))
    return [_from_document(text, document, language) for text, document in zip(texts, documents, strict=True)]


def _from_document(text: str, document: Any, language: Language) -> Parse:
    found: list[Any] = []
    heads: list[int] = []
    phrases: list[Span] = []
    for sentence in document.sentences:
        offset = len(found)
        found += sentence.words
        heads += [offset + word.head - 1 if word.head else -1 for word in sentence.words]
        phrases += _spans(sentence.constituency, offset)
    words = [word.text for word in found]
    tags = [word.xpos or word.upos or "X" for word in found]
    heads, relations = names_headed_last(heads, [word.deprel or "dep" for word in found])
    # The parts of a multi-word token may have no offsets of their own.
    located = [word.parent if word.start_char is None else word for word in found]
    return Parse(
        text=text,
        words=words,
        lemmas=[(word.lemma or word.text).lower() for word in found],
        tags=tags,
        pos=[word.upos or "X" for word in found],
        heads=heads,
        relations=shared_relations(words, tags, heads, relations, language),
        starts=[word.start_char for word in located],
        ends=[word.end_char for word in located],
        phrases=[("ROOT", 0, len(words)), *phrases] if words else [],
        language_code=language.code,
    )


def _spans(tree: Any, position: int) -> list[Span]:
    """The phrases below the root. Leaves are matched by position, as their text may hold brackets."""
    spans: list[Span] = []
    stack = list(reversed(tree.children))
    while stack:
        node = stack.pop()
        if isinstance(node, int):
            spans[node] = (*spans[node][:2], position)
        elif node.is_preterminal():
            position += 1
        else:
            stack += [len(spans), *reversed(node.children)]
            spans.append((node.label, position, position))
    return spans

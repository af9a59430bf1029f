"""The spaCy back end, with constituents projected from its dependencies."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

from treesim.errors import UnavailableError
from treesim.languages.annotation import Annotation
from treesim.languages.language import Language
from treesim.parsing.parse import Parse
from treesim.parsing.projection import project
from treesim.parsing.universal import content_heads, names_headed_last, shared_relations

_MOST_STRINGS = 1_000_000
_PARSING = threading.Lock()


@cache
def pipeline(location: str) -> Any:
    import spacy

    try:
        nlp = spacy.load(location, exclude=["ner", "senter"])
    except (OSError, ValueError) as error:
        raise UnavailableError(
            f"The spaCy model in {location} does not load ({error}). Delete or reinstall it and run again."
        ) from error
    _speed_up(nlp)
    return nlp


def _speed_up(nlp: Any) -> None:
    """Multiply with NumPy's BLAS, which beats spaCy's own, and let the lemmatizer search sets instead of lists."""
    from thinc.api import Model, NumpyOps

    ops = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        if isinstance(model := getattr(component, "model", None), Model):
            for layer in model.walk():
                layer.ops = ops if type(layer.ops) is NumpyOps else layer.ops
        if hasattr(component, "lookups") and component.lookups.has_table("lemma_index"):
            index = component.lookups.get_table("lemma_index")
            for pos, words in list(index.items()):
                index[pos] = frozenset(words)


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def parse_batch(location: str, texts: Sequence[str], language: Language) -> list[Parse]:
    with _PARSING:
        if len(pipeline(location).vocab.strings) > _MOST_STRINGS:
            pipeline.cache_clear()  # spaCy keeps every word that it has seen, and a server never stops seeing new ones
        with _blas().limit(limits=1):  # a job is one core
            return [from_doc(doc, language) for doc in pipeline(location).pipe(texts, batch_size=len(texts))]


def from_doc(doc: Any, language: Language) -> Parse:
    tokens = list(doc)
    words = [token.text for token in tokens]
    lemmas = [(token.lemma_ or token.text).lower() for token in tokens]
    tags = [token.tag_ for token in tokens]
    pos = [token.pos_ for token in tokens]
    starts = [token.idx for token in tokens]
    heads = [token.head.i for token in tokens]
    heads = [-1 if head == word else head for word, head in enumerate(heads)]
    relations = [token.dep_ for token in tokens]
    if language.in_shared_scheme:
        # German's model has "--" as the lemma of all punctuation.
        lemmas = [word if lemma == "--" else lemma for word, lemma in zip(words, lemmas)]
        parsed = Annotation(lemmas, tags, pos, heads, relations, [token.morph.to_dict() for token in tokens])
        lemmas, tags, pos, heads, relations, _ = language.in_shared_scheme(parsed)
        heads, relations = names_headed_last(heads, relations)
    heads, relations = content_heads(lemmas, pos, heads, relations, language)
    relations = shared_relations(words, tags, heads, relations, language)
    ends = [start + len(word) for start, word in zip(starts, words)]
    phrases = project(tags, pos, heads, relations)
    return Parse(doc.text, words, lemmas, tags, pos, heads, relations, starts, ends, phrases, None, language.code)

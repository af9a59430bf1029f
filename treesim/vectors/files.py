"""word2vec, GloVe, fastText and Paragram files: converted once, then memory-mapped.

gensim reads the binary formats. Text is read here, because gensim stops at the spaces in GloVe's tokens
and at Paragram's bad bytes, and silently accepts short rows, tabs and duplicates.
"""

import bz2
import gzip
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from treesim.common.notices import notify
from treesim.common.optional import require
from treesim.config.resources import Resource
from treesim.errors import InputError
from treesim.storage.manifest import is_whole, read_manifest, sealed_folder
from treesim.vectors.sources import converted_folder, is_pickle

Row = tuple[str, NDArray[np.float32]]
_LONGEST_LINE = 1_000_000
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


@cache
def open_vectors(vectors: Resource) -> tuple[dict[str, int], NDArray[np.float32]]:
    """Each word's row, and the table. A lower-case word with no entry takes that of its first cased form."""
    folder = converted_folder(vectors)
    if not is_whole(folder):
        _convert(Path(vectors.location), folder)
    words = json.loads((folder / "words.json").read_bytes())
    index = {word: row for row, word in enumerate(words)}
    for row, word in enumerate(words):
        index.setdefault(word.lower(), row)
    shape = (len(words), read_manifest(folder)["facts"]["dimensions"])
    return index, np.memmap(folder / "vectors.f32", dtype="<f4", mode="r", shape=shape)


def _convert(path: Path, target: Path) -> None:
    notify(f"Converting {path.name}, once.")
    with sealed_folder(target, {"source": path.name}) as (folder, facts):
        words: dict[str, None] = {}
        with (folder / "vectors.f32").open("wb") as table:
            for word, vector in _rows(path):
                if word not in words:  # the first is the more frequent
                    words[word] = None
                    facts["dimensions"] = len(vector)
                    table.write(vector.astype("<f4").tobytes())
        if not words:
            raise InputError(f"{path} holds no word vectors.")
        (folder / "words.json").write_text(json.dumps(list(words)))


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    with path.open("rb") as raw:
        magic = raw.peek(4)[:4]
        if magic == b"PK\x03\x04":
            with zipfile.ZipFile(raw) as archive:
                yield archive.open(max(archive.infolist(), key=lambda member: member.file_size))
        else:
            unpackers: dict[bytes, Any] = {b"\x1f\x8b\x08": gzip.open, b"BZh": bz2.open}
            yield unpackers[magic[:3]](raw) if magic[:3] in unpackers else raw


def _rows(path: Path) -> Iterator[Row]:
    try:
        with _opened(path) as file:
            first, sample = file.readline(1 << 16), file.read(4096)
        has_controls = any(byte < 9 or 13 < byte < 26 for byte in sample)
        if is_pickle(path) or first.startswith(_FASTTEXT_MAGIC) or (_header(first) and has_controls):
            yield from _gensim_rows(path, first)
        else:
            with _opened(path) as file:
                yield from _text_rows(path, file)
    except (EOFError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path} is cut short or damaged ({error}). Delete it and download it again.") from error


def _gensim_rows(path: Path, first_line: bytes) -> Iterator[Row]:
    require("gensim", f"{path}, a binary file of vectors,")
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    try:
        if is_pickle(path):
            model = KeyedVectors.load(str(path), mmap="r")
            model = getattr(model, "wv", model)
        elif first_line.startswith(_FASTTEXT_MAGIC):
            model = load_facebook_vectors(str(path))
        else:
            model = KeyedVectors.load_word2vec_format(str(path), binary=True, unicode_errors="replace")
    except Exception as error:  # gensim lets many types through
        raise InputError(f"{path} is not a readable vector file ({error}).") from error
    return ((word, vector) for word, vector in zip(model.index_to_key, model.vectors) if word is not None)


def _header(line: bytes) -> tuple[int, int] | None:
    fields = line.removeprefix(b"\xef\xbb\xbf").split()
    return (int(fields[0]), int(fields[1])) if len(fields) == 2 and all(map(bytes.isdigit, fields)) else None


def _lines(path: Path, file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1):
        if len(line) == _LONGEST_LINE:
            raise InputError(f"{path}, line {number}: over {_LONGEST_LINE:,} bytes long. Write one word a line.")
        yield number, line


def _text_rows(path: Path, file: IO[bytes]) -> Iterator[Row]:
    lines = ((number, line.removeprefix(b"\xef\xbb\xbf")) for number, line in _lines(path, file) if line.strip())
    start = list(islice(lines, 20))
    header = _header(start[0][1]) if start else None
    if header:
        start, size = start[1:], header[1]
    else:
        widths = [len(line.split()) - 1 for _, line in start]
        size = max(sorted(widths), key=widths.count, default=0)
    count = 0
    for number, line in chain(start, lines):
        # Split from the right, as a token may hold spaces.
        word, *values = line.rsplit(None, size)
        count += 1
        if len(values) == size - 1 and line[:1].isspace():
            continue  # the token itself was white space
        try:
            vector = np.array(values, dtype=np.float32)
        except ValueError:
            vector = np.array([], dtype=np.float32)
        if size < 2 or len(vector) != size or not np.isfinite(vector).all():
            raise InputError(
                f"{path}, line {number}: expected a word and {size if size > 1 else 'its'} numbers, "
                "separated by spaces or tabs. Mend or delete the line."
            )
        yield word.decode("utf-8", "replace"), vector
    if header and count < header[0]:
        raise InputError(f"{path} announces {header[0]:,} words but has {count:,}. Download it again.")

"""What an index keeps of an entry in order to rank it: its parse, and an encoder's word vectors at four bits.

That is enough to order candidates. The best of them are then scored exactly.
"""

import zlib
from collections.abc import Sequence

import msgspec
import numpy as np

from treesim.parsing.parse import Parse
from treesim.vectors.embedding import Embedding, lengths, unit_rows

_STEP = 0.335  # between 16 levels, in standard deviations: the best for normal values


def pack(parse: Parse, embedding: Embedding, text: int) -> bytes:
    if not embedding.contextual:
        return zlib.compress(msgspec.msgpack.encode([parse, b"", b"", b""]))
    vectors = embedding.vectors[embedding.rows_of(text)]
    levels = np.clip(np.floor(unit_rows(vectors) * np.sqrt(vectors.shape[1]) / _STEP) + 8, 0, 15).astype(np.uint8)
    levels = np.pad(levels, ((0, 0), (0, vectors.shape[1] % 2)), constant_values=8)
    halves = levels[:, ::2] << 4 | levels[:, 1::2]
    fields = [parse, halves.tobytes(), lengths(vectors).astype("<f4").tobytes(), vectors.shape[1]]
    return zlib.compress(msgspec.msgpack.encode(fields))


def unpack(analyses: Sequence[bytes]) -> tuple[list[Parse], Embedding | None]:
    """Static vectors are not kept, but looked up again. Raises `zlib.error` for damage."""
    parses, halves, norms, sizes = zip(*(msgspec.msgpack.decode(zlib.decompress(analysis)) for analysis in analyses))
    parsed = [Parse(*fields) for fields in parses]
    if not sizes[0]:
        return parsed, None
    packed = np.frombuffer(b"".join(halves), np.uint8)
    levels = np.stack([packed >> 4, packed & 15], axis=1).reshape(-1, sizes[0] + sizes[0] % 2)[:, : sizes[0]]
    vectors = unit_rows(levels - np.float32(7.5)) * np.frombuffer(b"".join(norms), "<f4")[:, None]
    starts = np.cumsum([0, *(len(parse.words) for parse in parsed)])
    return parsed, Embedding(
        starts, np.arange(starts[-1], dtype=np.int32), vectors, np.zeros((len(parsed), 1), np.float32)
    )

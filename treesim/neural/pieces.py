"""A classifier's unigram tokenizer, in little memory.

A judge is trained on the ids that `tokenizers` gives, and must get the same in use. Here `tokenizers` only normalises,
splits words and frames the pair, and each word is cut into pieces with a dictionary. Measured on DeBERTa-v3:

| Cut by        | Memory | Loading | Of 286,401 words, those with other ids |
| `tokenizers`  | 106 MB | 0.45 s  |                                        |
| SentencePiece |  25 MB | 0.29 s  | 25, as it breaks ties in another way   |
| this module   |  29 MB | 0.11 s  | none                                   |
"""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

PIECES = "pieces.json"
_UNKNOWN_PENALTY = 10.0  # as in SentencePiece
_WORDS_KEPT = 1 << 14


def set_vocabulary_apart(tokenizer_file: Path) -> None:
    """If it is such a tokenizer, leave it one piece that no word has, so that it hands every word back whole."""
    tokenizer = json.loads(tokenizer_file.read_bytes())
    model = tokenizer["model"]
    if model.get("type") != "Unigram" or model.get("byte_fallback") or model.get("unk_id") is None:
        return
    pieces, scores = zip(*model["vocab"])
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    tokenizer_file.with_name(PIECES).write_bytes(msgspec.json.encode([pieces, scores, special, model["unk_id"]]))
    model.update(vocab=[["\0" * 99, 0.0]], unk_id=0)
    tokenizer_file.write_text(json.dumps(tokenizer))


class Encoding:
    def __init__(self) -> None:
        self.ids: list[int] = []
        self.type_ids: list[int] = []

    def __len__(self) -> int:
        return len(self.ids)


class PieceTokenizer:
    def __init__(self, word_splitter: Any, folder: Path) -> None:
        pieces, self._scores, self._special, self._unknown = msgspec.json.decode((folder / PIECES).read_bytes())
        self._word_splitter, self._ids = word_splitter, dict(zip(pieces, range(len(pieces))))
        self._longest, self._unknown_score = max(map(len, pieces)), min(self._scores) - _UNKNOWN_PENALTY
        self._cut = lru_cache(_WORDS_KEPT)(self._likeliest_pieces)

    def encode(self, *texts: str, add_special_tokens: bool = True) -> Encoding:
        words, encoding = self._word_splitter.encode(*texts, add_special_tokens=add_special_tokens), Encoding()
        for word, type_id in zip(words.tokens, words.type_ids):
            ids = [self._special[word]] if word in self._special else self._cut(word)
            encoding.ids += ids
            encoding.type_ids += [type_id] * len(ids)
        return encoding

    def _likeliest_pieces(self, word: str) -> list[int]:
        """Viterbi's algorithm. For each length, `best` has the score, last cut and last piece of the word's start."""
        best = [(0.0, 0, 0)]
        for end in range(1, len(word) + 1):
            starts = range(max(0, end - self._longest), end)
            known = ((start, piece) for start in starts if (piece := self._ids.get(word[start:end])) is not None)
            ways = [(best[start][0] + self._scores[piece], start, piece) for start, piece in known]
            if word[end - 1] not in self._ids:
                ways.append((best[-1][0] + self._unknown_score, end - 1, self._unknown))
            best.append(max(ways, key=lambda way: way[0]))
        backwards, end = list[int](), len(word)
        while end:
            _, end, piece = best[end]
            if piece != self._unknown or backwards[-1:] != [piece]:  # unknown characters in a row are one piece
                backwards.append(piece)
        return backwards[::-1]

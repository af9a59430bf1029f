"""A classifier's unigram tokenizer, in little memory.

For DeBERTa-v3's vocabulary `tokenizers` takes 106 MB, and SentencePiece 26 MB. So `tokenizers` only normalises, splits
words and frames the pair, and SentencePiece cuts each word into pieces.
"""

import json
from pathlib import Path
from typing import Any

PIECES, _SPECIAL_TOKENS = "pieces.model", "special_tokens.json"


def set_vocabulary_apart(tokenizer_file: Path) -> None:
    """If it is such a tokenizer, leave it one piece that no word has, so that it hands every word back whole."""
    tokenizer = json.loads(tokenizer_file.read_bytes())
    model = tokenizer["model"]
    if model.get("type") != "Unigram" or model.get("byte_fallback") or model.get("unk_id") is None:
        return
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    tokenizer_file.with_name(_SPECIAL_TOKENS).write_text(json.dumps(special))
    tokenizer_file.with_name(PIECES).write_bytes(_sentencepiece_model(model["vocab"], model["unk_id"]))
    model.update(vocab=[["\0" * 99, 0.0]], unk_id=0)
    tokenizer_file.write_text(json.dumps(tokenizer))


def _sentencepiece_model(vocabulary: list[tuple[str, float]], unknown: int) -> bytes:
    """One that takes each word as it is given."""
    from sentencepiece.sentencepiece_model_pb2 import ModelProto

    unchanged = {"add_dummy_prefix": False, "escape_whitespaces": False, "remove_extra_whitespaces": False}
    pieces = [{"piece": piece, "score": score} for piece, score in vocabulary]
    pieces[unknown]["type"] = "UNKNOWN"
    return bytes(ModelProto(pieces=pieces, normalizer_spec=unchanged).SerializeToString())


class Encoding:
    def __init__(self) -> None:
        self.ids: list[int] = []
        self.type_ids: list[int] = []

    def __len__(self) -> int:
        return len(self.ids)


class PieceTokenizer:
    def __init__(self, word_splitter: Any, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._word_splitter, self._special = word_splitter, json.loads((folder / _SPECIAL_TOKENS).read_bytes())
        self._pieces = SentencePieceProcessor(model_proto=(folder / PIECES).read_bytes())

    def encode(self, *texts: str, add_special_tokens: bool = True) -> Encoding:
        words, encoding = self._word_splitter.encode(*texts, add_special_tokens=add_special_tokens), Encoding()
        for word, type_id in zip(words.tokens, words.type_ids):
            ids = [self._special[word]] if word in self._special else self._pieces.encode(word)
            encoding.ids += ids
            encoding.type_ids += [type_id] * len(ids)
        return encoding

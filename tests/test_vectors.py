import bz2
import copy
import gzip
import zipfile

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

import treesim
from treesim.config.settings import Settings
from treesim.errors import InputError, UnavailableError
from treesim.storage.sentence_cache import SentenceCache
from treesim.vectors.embed import embed
from treesim.vectors.sources import fetch_vectors
from treesim.vectors.static import look_up
from treesim.workers.pool import Workers
from treesim_configs import shipped

PLAIN = b"dog 1 0 0\ncat 0.5 0.5 0\nParis 0 0 1\n"
EXPECTED = [[1, 0, 0], [0.5, 0.5, 0], [0, 0, 1], [0, 0, 0]]


def looked_up(source, **settings):
    return look_up(["dog", "cat", "paris", "unknown"], fetch_vectors(Settings(vectors=source, **settings))).tolist()


def keyed():
    vectors = KeyedVectors(3)
    vectors.add_vectors(["dog", "cat", "Paris"], EXPECTED[:3])
    return vectors


def write_like_the_real_one(name, path):
    """A small file with the container, header and quirks of the source's own."""
    if name == "word2vec":
        keyed().save_word2vec_format(str(path), binary=True)
    elif name.startswith("paragram"):
        keyed().save(str(path), separately=["vectors"])
    elif name == "levy-goldberg":
        path.write_bytes(bz2.compress(PLAIN))
    elif path.suffix == ".gz":
        path.write_bytes(gzip.compress(b"3 3\n" + PLAIN))
    else:
        with zipfile.ZipFile(path, "w") as archive:
            glove = PLAIN + b". . . 1 1 1\nat name@domain.com 1 2 3\n\xc2\xa0 3 2 1\n"
            archive.writestr("vectors.txt", glove if name == "glove" else b"3 3\n" + PLAIN.replace(b"\n", b" \n"))


@pytest.mark.parametrize("name", [name for name, source in shipped("vectors")["sources"].items() if "urls" in source])
def test_a_named_source_is_downloaded_and_converted_once(name, tmp_path, serve, monkeypatch):
    source = copy.deepcopy(shipped("vectors")["sources"][name])
    files = [url.rpartition("/")[2] for url in source["urls"]]
    write_like_the_real_one(name, tmp_path / files[0])
    address = serve(tmp_path)
    monkeypatch.setitem(shipped("vectors")["sources"], name, source | {"urls": [f"{address}/{f}" for f in files]})
    monkeypatch.setenv("TREESIM_CACHE", str(tmp_path / "cache"))
    if source.get("pickle"):
        with pytest.raises(UnavailableError, match="allow_pickle"):
            looked_up(name)
    assert looked_up(name, allow_pickle=True) == EXPECTED
    for file in files:
        (tmp_path / file).unlink()
        (tmp_path / "cache" / "downloads" / file).unlink()
    assert looked_up(name) == EXPECTED


def test_a_source_without_an_address_says_where_to_put_it(tmp_path, monkeypatch):
    monkeypatch.setenv("TREESIM_CACHE", str(tmp_path))
    with pytest.raises(UnavailableError, match=r"dict2vec-300d\.vec from https"):
        looked_up("dict2vec")
    (tmp_path / "downloads").mkdir()
    (tmp_path / "downloads" / "dict2vec-300d.vec").write_bytes(b"3 3\n" + PLAIN)
    assert looked_up("dict2vec") == EXPECTED


@pytest.mark.parametrize(
    "content",
    [
        PLAIN + b"caf\xe9\xff 1 1 1\n",
        b"\n" + PLAIN.replace(b"\n", b"\r\n\r\n"),
        PLAIN + b"dog 9 9 9\n",
        PLAIN.replace(b" ", b"\t"),
        b"\xef\xbb\xbf3 3\n" + PLAIN,
        b"new york 1 1 1\n" + PLAIN,
    ],
    ids=["bad bytes", "blank lines", "duplicate", "tabs", "bom", "space in first token"],
)
def test_quirks_of_text_files(content, tmp_path):
    (tmp_path / "v.txt").write_bytes(content)
    assert looked_up(tmp_path / "v.txt") == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN + b"odd 1\n", "line 4: expected a word and 3 numbers"),
        (PLAIN + b"odd 1 nan 1\n", "line 4"),
        (b"9 3\n" + PLAIN, "announces 9 words but has 3"),
        (gzip.compress(PLAIN * 99, mtime=0)[:-20], "cut short"),
        (b"", "no word vectors"),
        (b"\x80\x04anything", "pickle"),
    ],
)
def test_a_broken_file_is_refused(content, message, tmp_path):
    (tmp_path / "v.txt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        looked_up(tmp_path / "v.txt")


def test_fasttext_binary_files(tmp_path):
    model = FastText([["dog", "cat"]], vector_size=3, min_count=1, bucket=10, workers=1)
    save_facebook_model(model, str(tmp_path / "v.bin"))
    np.testing.assert_allclose(looked_up(tmp_path / "v.bin")[:2], model.wv[["dog", "cat"]], atol=1e-6)


TEXTS = ["A man is playing the guitar.", "Someone strums an instrument, unbelievably well!", "Prices fell 3.5%.", "ok"]


@pytest.mark.parametrize("device", ["", "cpu"], ids=["onnx", "torch"])
def test_encoder_matches_sentence_transformers(device, encoder, parse, monkeypatch, tmp_path):
    from sentence_transformers import SentenceTransformer

    monkeypatch.setenv("TREESIM_DEVICE", device)
    monkeypatch.setenv("TREESIM_SENTENCE_CACHE", str(tmp_path))
    theirs = SentenceTransformer(encoder.location, device="cpu")
    vectors = theirs.encode(TEXTS, normalize_embeddings=True)
    np.testing.assert_allclose(treesim.load("encoder").gram(TEXTS), vectors @ vectors.T, atol=1e-4)
    words = embed([parse(TEXTS[1])], Settings(), encoder, SentenceCache(None), Workers(1)).vectors
    states = theirs.encode(TEXTS[1], output_value="token_embeddings").numpy()
    pieces = len(theirs.tokenizer.tokenize("strums"))
    assert pieces > 1
    np.testing.assert_allclose(words[1], states[2 : 2 + pieces].sum(axis=0), atol=5e-3)


def test_a_long_text_is_windowed_and_not_cut(encoder, parse, tmp_path):
    opening = "The committee met again and talked for hours. " * 80
    first, second = (
        embed([parse(opening + ending)], Settings(), encoder, SentenceCache(None), Workers(1))[2:]
        for ending in ("Dogs bark.", "Taxes rose.")
    )
    assert first[0].any(axis=1).all()
    assert np.array_equal(first[0][:100], second[0][:100])
    assert not np.allclose(first[0][-2], second[0][-2], atol=0.1)
    assert not np.allclose(first[1], second[1], atol=1e-4)


def test_a_plain_transformers_folder_serves_as_an_encoder(encoder, tmp_path):
    from transformers import AutoTokenizer, BertConfig, BertModel

    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    BertModel(BertConfig(**sizes)).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(encoder.location).save_pretrained(tmp_path)
    same, other = treesim.load("default", encoder=tmp_path).score(TEXTS[:1] * 2, TEXTS[:2])
    assert 0 < other < same == 1

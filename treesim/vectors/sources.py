"""What the `vectors` setting can name, and how each is identified and fetched."""

from pathlib import Path

from treesim.common.hashing import digest
from treesim.config import environment
from treesim.config.identities import content_hash
from treesim.config.options import is_plugin
from treesim.config.presets import load_settings
from treesim.config.resources import Resource, find_plugin, installed_version
from treesim.config.settings import Settings
from treesim.download import RemoteFile, download
from treesim.errors import InputError, UnavailableError, unknown
from treesim.neural.hub import fetch_model, is_classifier
from treesim.storage.manifest import is_whole
from treesim_configs import shipped


def fetch_vectors(settings: Settings, may_download: bool = True) -> Resource:
    """Identify the vectors, first fetching them if they come from elsewhere and that is allowed."""
    name, sources = settings.vectors, shipped("vectors")["sources"]
    if name == "none":
        return Resource("none", "none")
    if name == "wordllama":
        return Resource("wordllama", f"WordLlama {installed_version('wordllama')}")
    if name == "contextual":
        return _fetch_encoder(settings, may_download)
    if name in sources:
        return _fetch_named(name, settings.allow_pickle, may_download)
    if is_plugin(name):
        return find_plugin(name)
    path = Path(name).expanduser()
    if not path.is_file():
        choices = ["wordllama", "contextual", "none", *sources, "a file's path", "or module:function"]
        raise unknown("vectors", name, choices)
    if is_pickle(path) and not settings.allow_pickle:
        raise InputError(f"{path} is a pickle, which can run code. If you trust it, set allow_pickle = true.")
    parts = [path, *sorted(path.parent.glob(f"{path.name}.*.npy"))]
    return Resource("file", f"file {digest([content_hash(part) for part in parts])}", str(path.resolve()))


def _fetch_encoder(settings: Settings, may_download: bool) -> Resource:
    advice = "Try again online, set `encoder` to a folder that holds it, or use the model `fast`."
    # The presets' encoder is always their revision of it, unless another is named.
    revision = settings.encoder_revision or load_settings("default").changed(encoder=settings.encoder).encoder_revision
    encoder = fetch_model("encoder", settings.encoder, revision, advice=advice, may_download=may_download)
    if encoder.location and is_classifier(encoder):
        raise InputError(
            f"{settings.encoder} is a cross-encoder or classifier, whose states are no word vectors. As `encoder`, "
            "name a sentence-transformers model."
        )
    return encoder


def is_pickle(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix in (".model", ".kv") or file.read(2) in (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")


def converted_folder(vectors: Resource) -> Path:
    return environment.cache() / "vectors" / digest(vectors.identity)


def _fetch_named(name: str, allow_pickle: bool, may_download: bool) -> Resource:
    source, folder = shipped("vectors")["sources"][name], environment.cache() / "downloads"
    urls = source.get("urls", [])
    paths = [folder / url.rpartition("/")[2] for url in urls]
    by_hand = folder / source["original"] if "original" in source else None
    if by_hand and by_hand.is_file():  # the user may replace it, so its content counts
        return Resource("file", f"{name} {content_hash(by_hand)[:12]}", str(by_hand))
    resource = Resource("file", name, str(paths[0]) if paths else "")
    if not may_download or is_whole(converted_folder(resource)):
        return resource
    manual = f"download {source.get('original')} from {source.get('home')} into the cache's downloads/ folder"
    if not urls:
        raise UnavailableError(f"{name} has no direct address: {manual}.")
    if source.get("pickle") and not allow_pickle:
        raise UnavailableError(
            f"{name} is hosted only as a pickle, which can run code. Set allow_pickle = true, or {manual}."
        )
    for url, path in zip(urls, paths):
        if not path.is_file():
            download(RemoteFile(f"vectors/{path.name}", url), path)
    return resource

"""What the `vectors` setting can name, and how each is identified and fetched."""

import os
from pathlib import Path

from treesim import environment
from treesim.config import shipped
from treesim.errors import InputError, UnavailableError, unknown
from treesim.resources import Resource, find_plugin, installed_version
from treesim.settings import Settings, is_plugin
from treesim.storage.download import RemoteFile, download, unreachable
from treesim.storage.hashing import content_hash, digest, folder_hash
from treesim.storage.manifest import is_whole

_ENCODER_FILES = ["*.json", "*.txt", "*.model", "*.safetensors"]


def fetch_vectors(settings: Settings, may_download: bool = True) -> Resource:
    """Identify the vectors, first fetching them if they come from elsewhere and that is allowed."""
    name, sources = settings.vectors, shipped("vectors")["sources"]
    if name == "none":
        return Resource("none", "none")
    if name == "wordllama":
        return Resource("wordllama", f"WordLlama {installed_version('wordllama')}")
    if name == "contextual":
        return fetch_encoder(settings.encoder, may_download)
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


def fetch_encoder(name: str, may_download: bool = True) -> Resource:
    if Path(name).is_dir():
        return Resource("encoder", f"folder@{folder_hash(Path(name))}", str(Path(name).resolve()))
    from huggingface_hub import snapshot_download

    repository = name if "/" in name else f"sentence-transformers/{name}"
    try:
        folder = Path(snapshot_download(repository, local_files_only=True, allow_patterns=_ENCODER_FILES))
    except Exception:  # the hub's errors share no base class
        folder = None
    if not folder or not has_encoder(folder):
        if not may_download:
            return Resource("encoder", f"{repository}, not fetched yet")
        advice = "Try again online, set `encoder` to a folder that holds it, or use the model `fast`."
        if reason := unreachable(os.environ.get("HF_ENDPOINT", "https://huggingface.co"), must_exist=False):
            raise UnavailableError(f"Cannot get the encoder {name} ({reason}). {advice}")
        try:
            folder = Path(snapshot_download(repository, allow_patterns=_ENCODER_FILES))
            if not has_encoder(folder):
                folder = Path(snapshot_download(repository, allow_patterns=[*_ENCODER_FILES, "*pytorch_model.bin"]))
        except Exception as error:
            raise UnavailableError(
                f"Cannot get the encoder {name} from the hub ({type(error).__name__}). {advice}"
            ) from error
    return Resource("encoder", f"{repository}@{folder.name[:12]}", str(folder))


def has_encoder(folder: Path) -> bool:
    weights = [*folder.glob("*.safetensors"), *folder.glob("pytorch_model.bin")]
    return (folder / "config.json").is_file() and any(path.is_file() for path in weights)

import hashlib
import ssl
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from support import free_port, shared
from treesim.datasets import catalogue
from treesim.datasets.benchmarks import read_benchmark
from treesim.download import ATTEMPTS, RemoteFile, download, unreachable
from treesim.errors import UnavailableError

BODY = b"a\tb\n" * 1000
CHECKSUM = hashlib.sha256(BODY).hexdigest()


def misbehaving(requests, release):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            if self.path == "/silent":
                release.wait(30)
                return
            failing = self.path == "/down" or (self.path == "/flaky" and len(requests) == 1)
            body = {"/html": b"<!DOCTYPE html><p>Sign in", "/other": BODY[::-1]}.get(self.path, BODY)
            self.send_response(503 if failing else 404 if "missing" in self.path else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[:100] if self.path in ("/short", "/stall") else body)
            if self.path == "/stall":
                release.wait(30)

        def log_message(self, *_):
            pass

    return Handler


@pytest.fixture
def server(serve, monkeypatch):
    monkeypatch.setenv("TREESIM_TIMEOUT", "0.5")
    requests, release = [], threading.Event()
    yield serve(misbehaving(requests, release)), requests
    release.set()


@pytest.mark.parametrize(
    ("path", "message", "attempts"),
    [
        ("silent", "timed out", 1),
        ("stall", "timed out", 1),
        ("short", "cut short", ATTEMPTS),
        ("down", "HTTP 503", ATTEMPTS),
        ("missing", "HTTP 404", 1),
        ("html", "an HTML page", 1),
        ("other", "wrong checksum", 1),
    ],
)
def test_a_bad_download_is_explained_and_not_kept(path, message, attempts, server, tmp_path):
    address, requests = server
    with pytest.raises(UnavailableError, match=f"Cannot get f.txt .*{message}"):
        download(RemoteFile("f.txt", f"{address}/{path}", CHECKSUM), tmp_path / "f.txt")
    assert len(requests) == attempts
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("mirror", "path", "asked"),
    [
        ("", "flaky", ["/flaky"] * 2),
        ("/mirror", "down", ["/mirror/f.txt"]),
        ("/missing", "good", ["/missing/f.txt", "/good"]),
    ],
)
def test_retries_and_mirrors(mirror, path, asked, server, tmp_path, monkeypatch):
    address, requests = server
    monkeypatch.setenv("TREESIM_MIRROR", mirror and address + mirror)
    download(RemoteFile("f.txt", f"{address}/{path}", CHECKSUM), tmp_path / "f.txt")
    assert ((tmp_path / "f.txt").read_bytes(), requests) == (BODY, asked)


def test_offline_asks_no_server(server, tmp_path, monkeypatch):
    monkeypatch.setenv("TREESIM_OFFLINE", "1")
    with pytest.raises(UnavailableError, match="TREESIM_OFFLINE"):
        download(RemoteFile("f.txt", f"{server[0]}/good"), tmp_path / "f.txt")
    assert not server[1]


def test_a_closed_port_is_no_connection(server, tmp_path):
    with pytest.raises(UnavailableError, match="no connection"):
        download(RemoteFile("f.txt", f"http://127.0.0.1:{free_port()}/f"), tmp_path / "f.txt")


def write_certificate(path):
    """For localhost, signed by itself, and with its key."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=localhost")
    now, day, pem = datetime.now(UTC), timedelta(1), serialization.Encoding.PEM
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + private)


def test_the_authorities_of_ssl_cert_file_are_trusted(tmp_path, monkeypatch):
    for name in ("REQUESTS_CA_BUNDLE", "SSL_CERT_FILE", "TREESIM_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    write_certificate(certificate := tmp_path / "proxy.pem")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with ThreadingHTTPServer(("127.0.0.1", 0), misbehaving([], None)) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        file = RemoteFile("f.txt", f"https://localhost:{server.server_port}/good", CHECKSUM)
        with pytest.raises(UnavailableError, match="set SSL_CERT_FILE"):
            download(file, tmp_path / "f.txt")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
        assert "absent.pem" in unreachable(file.url)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert unreachable(file.url, must_exist=False) is None
        download(file, tmp_path / "f.txt")
        server.shutdown()
    assert (tmp_path / "f.txt").read_bytes() == BODY


@pytest.mark.parametrize("name", catalogue.names())
def test_every_data_set_is_pinned_and_credited(name):
    entry = catalogue.entry(name)
    assert entry["citation"] and ("shipped" in entry or entry["licence"].startswith("https://"))
    assert entry["metric"] in ("pearson", "spearman", "roc_auc")
    tuning_suites = ("dev", "verdicts-dev", "answers-dev", "grounded-dev", "multilingual-dev")
    assert (entry["use"] == "tune") == any(name in catalogue.members(suite) for suite in tuning_suites)
    assert all(len(catalogue.remote_file(file).sha256) == 64 for file in entry["files"])


@pytest.mark.parametrize(
    ("suite", "size"),
    [
        ("sts19", 11358),
        ("dev", 16634),
        ("sts3k-test", 1400),
        ("stsb-dev", 1500),
        ("stsb-test", 1379),
        ("meaning", 12822),
        ("nq301-test", 744),
    ],
)
def test_the_benchmarks_have_their_known_sizes(suite, size):
    entries = map(catalogue.entry, catalogue.members(suite))
    assert sum(len(read_benchmark(e, [shared(f"data/{file}") for file in e["files"]])) for e in entries) == size


def test_sts16_rows_may_have_extra_columns_and_no_gold(tmp_path):
    (tmp_path / "input").write_text('A "b\tc\tsource 1\tsource 2\nd\te\tx\ty\nf\tg\tx\ty\n')
    (tmp_path / "gold").write_text("3\n\n0\n")
    pairs = read_benchmark(catalogue.entry("sts16-headlines"), [tmp_path / "input", tmp_path / "gold"])
    assert [pair[:4] for pair in pairs] == [('A "b', "c", 3, 1), ("f", "g", 0, 3)]

"""`treesim serve`, as a real process on a loopback port."""

import base64
import json
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from pydantic import TypeAdapter

import treesim
from document_files import paragraph, write_word
from support import Server, cases, long_versions, sentence_pairs
from treesim.server.reply_types import Nearest
from treesim.server.routes import ROUTERS

ROUTES = [route for router in ROUTERS for route in router.routes]
PAIR = {"a": "Cancel my order before it ships.", "b": "Cancel my order after it ships."}
KEY = {"Authorization": "Bearer sesame"}
SITE = "https://app.example"


@pytest.fixture(scope="module")
def server(model, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), "--index", "faq") as running:
        yield running


@pytest.fixture(scope="module")
def guarded(model, tmp_path_factory):
    flags = "--model fast --max-body-mb 0.05 --max-batch 3 --max-queue 2"
    flags += f" --allow-host texts.example --allow-origin {SITE}/"
    with Server(tmp_path_factory.mktemp("guarded"), *flags.split(), TREESIM_API_KEY="sesame") as running:
        yield running


def rounded(content):
    """As JSON, without the digits that depend on the batch."""
    return json.loads(json.dumps(content), parse_float=lambda digits: pytest.approx(float(digits), abs=1e-4))


def test_every_job_gives_the_library_s_result_in_the_described_shape(server, model):
    source, answer = "The roof costs $60. The landlord pays.", "The roof costs $50."
    old, new = "1. Fees\nPay in 30 days. Ask first.", "1. Fees\nPay in 60 days. Ask first. Keep the receipt."
    grades = model.grade(["Austen", "Bronte"], ["Jane Austen"] * 2)
    shapes = {route.path: TypeAdapter(route.response_model) for route in ROUTES if route.response_model}
    for job, body, expected in [
        ("check", PAIR | {"reasons": True}, model.check(**PAIR).to_dict()),
        ("check", {"a": [PAIR["a"]], "b": [PAIR["b"]]}, [model.check(**PAIR).to_dict(reasons=False)]),
        (
            "score",
            {"texts_a": [old, answer], "texts_b": [new, source]},
            model.score([old, answer], [new, source]).tolist(),
        ),
        (
            "grade",
            {"answers": ["Austen", "Bronte"], "references": ["Jane Austen"] * 2, "reasons": True},
            [grade.to_dict() for grade in grades],
        ),
        ("verify", {"answer": answer, "sources": [source]}, model.verify(answer, [source]).to_dict()),
        ("diff", {"old": old, "new": new}, model.diff(old, new).to_dict()),
    ]:
        reply = server.ask(job, **body)
        assert reply == rounded(expected)
        shapes[f"/v1/{job}"].validate_python(reply)
    described = requests.get(f"{server.address}/openapi.json").json()
    assert (
        set(shapes) <= set(described["paths"]) and "label" in described["components"]["schemas"]["Verdict"]["required"]
    )
    assert requests.get(f"{server.address}/health").json() == {"status": "ok", "version": treesim.__version__}


@pytest.mark.parametrize("job", ["check", "score", "grade", "verify"])
def test_concurrent_requests_get_their_own_results(job, server, model):
    pairs = [(row["a"], row["b"]) for row in cases("check")[:12]]
    names, alone = {
        "check": (("a", "b"), lambda *pair: model.check(*pair).to_dict(reasons=False)),
        "score": (("texts_a", "texts_b"), lambda *pair: model.score(*pair).tolist()),
        "grade": (("answers", "references"), lambda *pair: [g.to_dict(reasons=False) for g in model.grade(*pair)]),
        "verify": (("answer", "sources"), lambda *pair: model.verify(*pair).to_dict()),
    }[job]
    with ThreadPoolExecutor(len(pairs)) as clients:
        replies = list(clients.map(lambda pair: server.ask(job, **dict(zip(names, pair))), pairs))
    assert replies == rounded([alone(*pair) for pair in pairs])


def test_a_warning_goes_to_the_request_that_caused_it(server):
    texts = ["" if place % 4 == 3 else row[0] for place, row in enumerate(sentence_pairs(8, seed=1))]
    with ThreadPoolExecutor(len(texts)) as clients:
        replies = list(clients.map(lambda text: server.post("/v1/verify", answer=PAIR["b"], sources=text), texts))
    for text, reply in zip(texts, replies):
        warnings = reply.json().get("warnings", [])
        assert ["no claim can be supported" in warning for warning in warnings] == [True] * (not text)
        assert json.loads(reply.headers.get("Treesim-Warnings", "[]")) == warnings


def test_a_text_is_never_taken_for_a_file(server):
    (server.folder / "secret.txt").write_text("The code is 1234.")
    for job, body in [
        ("diff", {"old": "secret.txt", "new": str(server.folder / "secret.txt")}),
        ("diff", {"old": {"name": "secret.txt", "base64": "SGku"}, "new": "Hi."}),
        ("verify", {"answer": "There is a code.", "sources": "secret.txt"}),
    ]:
        reply = server.ask(job, **body)
        assert "is 1234" not in json.dumps(reply) and "warnings" not in reply
    assert "body.model: Extra inputs" in server.post("/v1/check", **PAIR, model="fast").json()["detail"]


def test_documents_are_uploaded(server, tmp_path):
    write_word(tmp_path / "old.docx", paragraph("Pay within 30 days."))
    files = {"old.docx": (tmp_path / "old.docx").read_bytes(), "new.html": b"<p>Pay within <b>60</b> days.</p>"}
    old, new = ({"name": name, "base64": base64.b64encode(content).decode()} for name, content in files.items())
    (change,) = server.ask("diff", old=old, new=new)["changes"]
    assert change["differences"][0]["message"] == "within 30 days became within 60 days"
    for content in ("not Base64!", old["base64"][:400]):
        assert server.post("/v1/diff", old=old | {"base64": content}, new=new).status_code == 422


def test_bad_input_is_never_a_fault_of_the_server(server):
    values = [None, True, 3, -1, 2**70, 0.5, "", " ", "\0", "\ud800", "Pay $5.", "(S (NP a", {}, {"k": [1, None]}]
    values += [
        [],
        [[]],
        [None],
        [1, 1],
        ["A dog."],
        ["", "A cat."],
        [["A dog.", 4], []],
        [{"k": 1}],
        {"name": "", "base64": ""},
    ]
    described, generator = requests.get(f"{server.address}/openapi.json").json(), random.Random(0)
    for route in ROUTES:
        reference = described["paths"][route.path]["post"]["requestBody"]["content"]["application/json"]["schema"]
        fields = described["components"]["schemas"][reference["$ref"].split("/")[-1]]
        sound = dict.fromkeys(fields["required"], "A dog.")
        bodies = [sound | {name: value} for name in fields["properties"] for value in values]
        bodies += [{name: generator.choice(values[-9:]) for name in fields["properties"]} for _ in range(10)]
        for body in bodies:
            reply = server.post(route.path, **body)
            assert reply.status_code in (200, 422), (route.path, body, server.log.read_text())
        for raw in (b"", b"{", b"[]", b"\xff\xfe{", b'{"a": NaN}', b"[" * 100_000):
            reply = requests.post(server.address + route.path, raw, headers={"Content-Type": "application/json"})
            assert reply.status_code in (400, 422) and reply.json()["detail"]


def test_host_origin_and_key(server, guarded):
    def status(running, **headers):
        return running.post("/v1/score", headers, texts_a="A dog.", texts_b="A cat.").status_code

    assert [status(server, Host=host) for host in ("localhost:1", "[::1]", "texts.example", "[")] == [
        200,
        200,
        400,
        400,
    ]
    assert [status(server, Origin=origin) for origin in (server.address, SITE, "null")] == [200, 403, 403]
    assert [status(guarded, Authorization=key) for key in ("", "Bearer sésame", "Bearer sesame")] == [401, 401, 200]
    assert status(guarded, **KEY, Host="texts.example:80") == 200
    asking = {
        "Origin": SITE,
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization",
    }
    assert (
        requests.options(f"{guarded.address}/v1/check", headers=asking).headers["Access-Control-Allow-Origin"] == SITE
    )
    assert requests.get(f"{guarded.address}/health").ok
    assert "--index" in guarded.post("/v1/lookup", KEY, query="Hello").json()["detail"]


def test_an_unusable_address_is_refused_before_any_model_loads(command, server):
    assert "TREESIM_API_KEY" in command("serve", "--host", "0.0.0.0", status=1)
    assert "Choose another" in command("serve", "--port", server.address.rsplit(":")[-1], status=1)


def test_a_large_body_or_batch_is_refused_with_its_cause(guarded):
    declared = guarded.post("/v1/check", KEY, a="word " * 20_000, b="")
    chunked = requests.post(f"{guarded.address}/v1/check", (b" " * 10_000 for _ in range(6)), headers=KEY)
    for reply in (declared, chunked):
        assert reply.status_code == 413 and "50,000 bytes" in reply.json()["detail"]
    reply = guarded.post("/v1/check", KEY, a=["x"] * 4, b=["y"] * 4)
    assert reply.status_code == 422 and "--max-batch" in reply.json()["detail"]


def test_overload_is_refused_and_the_server_recovers(guarded):
    with ThreadPoolExecutor(40) as clients:
        replies = list(
            clients.map(lambda row: guarded.post("/v1/check", KEY, a=row[0], b=row[1]), sentence_pairs(80, 2))
        )
    assert {reply.status_code for reply in replies} == {200, 429}
    refused = next(reply for reply in replies if not reply.ok)
    assert "queue is full" in refused.json()["detail"] and refused.headers["Retry-After"]
    assert guarded.post("/v1/check", KEY, **PAIR).json()["label"] == "different"


def test_a_long_diff_holds_up_no_check_and_sigterm_lets_it_finish_and_no_text_is_left(model, tmp_path):
    disk = {"TREESIM_HOME": str(tmp_path), "TREESIM_SENTENCE_CACHE": str(tmp_path / "sentences")}
    with Server(tmp_path, **disk) as server, ThreadPoolExecutor(1) as client:
        diff = client.submit(server.ask, "diff", **long_versions(120, seed=3))
        time.sleep(0.3)
        assert [server.ask("check", a=text, b="It rained.")["label"] for text in PAIR.values()] == ["different"] * 2
        assert not diff.done()
        server.process.send_signal(signal.SIGTERM)
        assert len(diff.result()["changes"]) >= 120 and server.process.wait(60) == 0
    assert list(tmp_path.iterdir()) == [server.log] and server.log.read_text().endswith(f"{server.address}\n")


def test_no_route_crosses_a_namespace_even_when_requests_are_joined(server):
    reset, tenants = "How do I reset my password?", ["acme", "Acme", "acme ", "b'; --"]
    for tenant in tenants:
        server.ask("index/add", texts=reset, ids="reset", payloads=tenant, namespace=tenant)
    asked = [*tenants, "nobody"] * 3
    with ThreadPoolExecutor(len(asked)) as clients:
        for job in ("lookup", "index/nearest"):
            hits = clients.map(lambda tenant, job=job: server.ask(job, query=reset, namespace=tenant), asked)
            assert [hit and hit["payload"] for hit in hits] == [*tenants, None] * 3
    assert [hit["payload"] for hit in server.ask("index/search", query=reset, namespace="Acme")] == ["Acme"]
    miss = server.ask("index/nearest", query="How do I reset my router?", namespace="acme")
    assert miss["id"] == "reset" and not miss["is_hit"] and miss["reason"]
    Nearest.model_validate(miss)
    assert server.ask("index/remove", ids="reset", namespace="Acme") == {"removed": 1}
    assert server.ask("index/clear", namespace="acme") == {"removed": 1}
    assert [bool(server.ask("lookup", query=reset, namespace=name)) for name in tenants] == [False, False, True, True]
    assert server.post("/v1/index/clear").status_code == 422
    assert server.post("/v1/lookup", query=reset, namespace=None).status_code == 422


def test_an_entry_expires(server):
    for text, ttl in ("Where is my order?", 0.2), ("Where is my refund?", 3600):
        server.ask("index/add", texts=text, namespace="brief", ttl=ttl)
    time.sleep(0.3)
    assert [hit["text"] for hit in server.ask("index/search", query="Where?", namespace="brief")] == [text]


def test_the_index_s_routes_and_an_add_that_survives_a_kill(model, tmp_path):
    reset, order = "How do I reset my password?", "Where is my order?"
    with Server(tmp_path, "--index", "faq", "--max-entries", 2) as server:
        server.ask("index/add", texts="Goodbye", ids="oldest")
        assert server.ask("index/add", texts=[reset, "Hello"], ids=["reset", 7], payloads=[{"n": 1}, None])["ids"] == [
            "reset",
            7,
        ]
        hit, miss = server.ask("lookup", queries=["How can I reset my password?", "How do I reset my router?"])
        assert (hit["payload"], miss, server.ask("lookup", query=order)) == ({"n": 1}, None, None)
        assert [hits[0]["id"] for hits in server.ask("index/search", queries=["password", "Hi"], k=1)] == ["reset", 7]
        assert server.ask("index/remove", ids=["reset", "unknown"]) == {"removed": 1}
        assert server.ask("index/add", texts=order, ids=7) == {"ids": [7], "replaced": 1}
        server.process.send_signal(signal.SIGKILL)
    with treesim.Index(tmp_path / "faq") as index:
        assert [(hit.id, hit.text) for hit in index.search(reset)] == [(7, order)]

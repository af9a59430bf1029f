"""SemanticCache, under real LangChain models and LangChain's own standard tests."""

import subprocess
import sys

import pytest
from langchain_core.language_models import FakeListChatModel, FakeListLLM, FakeMessagesListChatModel
from langchain_core.messages import AIMessage, ChatMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.outputs import Generation
from langchain_core.prompts import ChatPromptTemplate
from langchain_tests.integration_tests import AsyncCacheTestSuite, SyncCacheTestSuite

import treesim
from treesim.jobs.search import store
from treesim.langchain import SemanticCache

RESET, RESET_TOO = "How do I reset my password?", "How can I reset my password?"
COUNTING = list(map(str, range(20)))  # so each reply tells which call of the model it came from


@pytest.fixture
def index(model, tmp_path):
    with treesim.Index(tmp_path, "fast") as index:
        yield index


@pytest.fixture
def chat(index):
    chat = FakeListChatModel(responses=COUNTING, cache=SemanticCache(index))
    return lambda *messages, **options: int(chat.invoke(list(messages), **options).content)


class TestStandard(SyncCacheTestSuite):
    @pytest.fixture
    def cache(self, index):
        return SemanticCache(index)


class TestStandardAsync(AsyncCacheTestSuite):
    @pytest.fixture
    def cache(self, index):
        return SemanticCache(index)


def test_only_the_last_user_message_is_compared_by_meaning(chat, index):
    system = SystemMessage("You answer for Acme.")
    assert [chat(system, RESET), chat(system, RESET_TOO), chat(system, "Where is order 17?")] == [0, 0, 1]
    assert chat(system, "Where is order 71?") == 2
    assert [chat(SystemMessage("You answer for Acme!"), RESET), chat(RESET), chat(RESET, stop=["."])] == [3, 4, 5]
    assert [chat(RESET, AIMessage("So."), "Why?"), chat(RESET_TOO, AIMessage("So."), "Why?")] == [6, 7]
    assert chat(RESET, AIMessage("So.", id="run-2", response_metadata={"seconds": 3}), "Why?") == 6
    assert [chat(ChatMessage(text, role="user")) for text in (RESET, RESET_TOO)] == [8, 8]
    assert not any(b"Acme" in path.read_bytes() for path in index.folder.iterdir())


def test_pictures_and_the_results_of_tools_must_be_equal(chat):
    def with_picture(text, name):
        return HumanMessage(
            [{"type": "text", "text": text}, {"type": "image", "base64": name, "mime_type": "image/png"}]
        )

    assert [chat(with_picture(*each)) for each in [(RESET, "QQ=="), (RESET_TOO, "QQ=="), (RESET, "Qg==")]] == [0, 0, 1]
    call = AIMessage("", tool_calls=[{"name": "find", "args": {}, "id": "1"}])
    assert [chat(RESET, call, ToolMessage(result, tool_call_id="1")) for result in ("Yes.", "Yes!", "Yes.")] == [
        2,
        3,
        2,
    ]


def test_a_long_or_empty_message_is_answered_only_if_it_is_repeated(chat):
    long = "Summarise this. " + "The tenant pays the rent. " * 3000
    assert [chat(text) for text in (long, long + "Please.", long, "", " ", "")] == [0, 1, 0, 2, 3, 2]
    assert [chat(SystemMessage(text)) for text in (RESET, RESET_TOO, RESET)] == [4, 5, 4]


def test_a_plain_model_has_its_last_line_compared(index):
    llm = FakeListLLM(responses=COUNTING, cache=SemanticCache(index))
    assert [llm.invoke(text) for text in (RESET, RESET_TOO, "[1, 2]", "null")] == ["0", "0", "1", "2"]
    chain = ChatPromptTemplate([("system", "You answer for {firm}."), ("user", "{question}")]) | llm
    assert [chain.invoke({"firm": firm, "question": RESET}) for firm in ("Acme", "ACME", "Acme")] == ["3", "4", "3"]


def test_an_answer_comes_back_whole_in_another_process_s_cache(index):
    reply = AIMessage("", id="a", tool_calls=[{"name": "reset", "args": {"lc": 1, "type": "secret"}, "id": "1"}])
    replies = [reply, AIMessage("Not cached.")]
    chat = FakeMessagesListChatModel(responses=replies, cache=SemanticCache(index))
    first = chat.invoke(RESET)
    chat.cache = SemanticCache(index.folder)
    again = chat.invoke(RESET_TOO)
    assert (type(again), again.tool_calls) == (AIMessage, first.tool_calls)


def test_tenants_share_an_index_and_nothing_else(index, monkeypatch):
    ours, theirs = SemanticCache(index, namespace="acme"), SemanticCache(index, namespace="zenith", ttl=60)
    index.add(RESET)
    theirs.update(RESET, "llm", [Generation(text="Theirs.")])
    assert ours.lookup(RESET, "llm") is theirs.lookup(RESET, "another llm") is None
    ours.update(RESET, "llm", [Generation(text="Ours.")])
    ours.clear()
    assert (len(index), theirs.lookup(RESET, "llm")) == (2, [Generation(text="Theirs.")])
    monkeypatch.setattr(store, "now", lambda now=store.now: now() + 61)
    assert theirs.lookup(RESET, "llm") is None


def test_an_answer_that_cannot_be_stored_does_not_fail_the_call(index, caplog):
    SemanticCache(index).update(RESET, "llm", [Generation(text="So.", generation_info={"raw": object()})])
    assert len(index) == 0 and "was not cached" in caplog.text


def test_treesim_does_not_need_langchain():
    code = "import sys; sys.modules['langchain_core'] = None; import treesim; treesim.Index, treesim.load"
    subprocess.run([sys.executable, "-c", code], check=True)

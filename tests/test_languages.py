"""Other languages: each through its real parser, and with `-m full` the preset `multilingual` itself."""

import csv
import re
import warnings

import pytest
import wordfreq
from hypothesis import given
from hypothesis import strategies as st

import treesim
from support import ROOT
from treesim.config.registry import OTHER_LANGUAGES
from treesim.errors import UnreliableScoreWarning
from treesim.jobs.check import gather_evidence
from treesim.languages import language_named
from treesim.languages.common_words import common_frequency
from treesim.languages.detection import detect
from treesim.languages.spelling import tidy
from treesim.meaning.mentions import match_mentions
from treesim.parsing.parse import dependents, top_down
from treesim.parsing.plain_parser import parse_plainly
from treesim.parsing.reading import Reading
from treesim.reporting.tables import TextTable
from treesim.results.marking import marked, unshared_words
from treesim.results.pages import isolated

with (ROOT / "tests" / "cases" / "languages.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.fixture(scope="module")
def detecting(other_parsers, model):
    """The real parsers and rules, with the small English networks, on which no test here relies."""
    return treesim.load(language="auto", jobs=1)


@pytest.fixture(scope="module")
def read(detecting):
    return lambda text: detecting.tools.reader.read([text])[0]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Passwort vergessen", "de"),
        ("cancelar pedido", "es"),
        ("Où est ma commande ?", "fr"),
        ("iPhone 15 退款", "zh"),
        ("返金はいつですか", "ja"),
        ("Dov'è il mio pacco?", "it"),
        ("reset password", "en"),
        ("metformin hydrochloride tablets", "en"),
        ("The word 你好 means hello", "en"),
        ("42", "en"),
    ],
)
def test_the_language_of_a_short_text(text, code):
    assert detect(text) == code


@pytest.mark.parametrize(("code", "list_name"), [("en", "en"), ("no", "nb"), ("ja", "ja")])
def test_common_words_have_the_frequencies_that_wordfreq_gives(code, list_name):
    listed = wordfreq.get_frequency_dict(list_name, "small")
    assert {word: common_frequency(word, code) for word in listed} == listed
    assert not any(common_frequency(f"{word} {word}", code) for word in listed)


@pytest.mark.parametrize(
    "text", ["Jeg vil ikke betale for dette.", "Saan ang aking order?", "Gdje je moj paket?", "退款"]
)
def test_a_model_that_is_held_to_english_warns_and_names_the_other(text):
    with pytest.warns(UnreliableScoreWarning, match="multilingual"):
        treesim.load("fast", language="en").score(text, "Where is my parcel?")


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Die Gebühr beträgt 1.250,50 €.", "The fee is €1,250.50."),
        ("Wir liefern innerhalb von dreißig Tagen.", "We deliver within 30 days."),
        ("Das kostet 2 Milliarden Dollar.", "It costs $2 billion."),
        ("Wir öffnen am 3. März 2025 um 15 Uhr.", "We open on March 3, 2025 at 3 pm."),
        ("Hay al menos treinta y dos sillas.", "There are at least 32 chairs."),
        ("Cuesta dos millones de euros.", "It costs 2 million euros."),
        ("Le loyer est de 1 250,50 € pour quatre-vingt-dix jours.", "The rent is 1250.5 euros for 90 days."),
        ("Le contrat prend fin le 03/05/2025.", "The contract ends on 3 May 2025."),
        ("退款需要三天。", "The refund takes 72 hours."),
        ("价格是1.5万元,涨了百分之二十。", "The price is 15,000 yuan, up 20%."),
        ("合同于2024年3月5日到期。", "The contract ends on 5 March 2024."),
        ("La consegna richiede 2 settimane.", "Delivery takes 14 days."),
        ("الرسوم هي ٣٠ يورو.", "The fee is 30 euros."),
    ],
)
def test_a_value_is_the_one_that_english_gives_it(read, text, english):
    ours, theirs = read(text), read(english)
    matched = match_mentions(ours, theirs)
    assert len(matched.equal) == len(ours.mentions) == len(theirs.mentions) > 0
    assert matched.lacking == ([], [])


@pytest.mark.parametrize(
    ("text", "subject", "agent"),
    [
        ("Der Hund wurde von dem Mann gebissen.", "Hund", "Mann"),
        ("El ladrón fue detenido por la policía.", "ladrón", "policía"),
        ("Le voleur a été arrêté par la police.", "voleur", "police"),
    ],
)
def test_a_passive_has_the_relations_that_english_has(read, text, subject, agent):
    parse = read(text).parse
    relations = dict(zip(parse.words, parse.relations))
    assert (relations[subject], relations[agent]) == ("nsubj:pass", "obl:agent")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Je ne veux pas payer.", 1),
        ("Je ne fume plus.", 1),
        ("Il ne reste que deux places.", 0),
        ("No vino nadie a la fiesta.", 1),
        ("Das ist nicht nur teuer.", 0),
        ("这个商品不能退货。", 1),
        ("这个商品能不能退货?", 0),
    ],
)
def test_negations_are_counted_once(read, text, count):
    assert len(read(text).negations) == count


@pytest.mark.parametrize(
    "case", [case for case in CASES if case["kind"] in ("quantity", "date")], ids=lambda case: case["b"][:30]
)
def test_the_exact_checks_find_another_value(detecting, case):
    (evidence,) = gather_evidence(detecting.tools, [case["a"]], [case["b"]])
    assert case["kind"] in [finding.rule.kind for finding in evidence.findings]


def test_offsets_are_those_of_the_text_as_it_was_written(detecting):
    a, b = "您好，退款 需要 ３ 天。", "您好，退款需要五天。"
    first = detecting.check(a, b).differences[0]
    assert (a[slice(*first.span_a)], b[slice(*first.span_b)]) == ("３ 天", "五天")


def test_a_verdict_without_grammar_says_so_and_is_not_warned_about(detecting):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UnreliableScoreWarning)
        verdict = detecting.check("La tassa è di 30 euro.", "La tassa è di 80 euro.")
    assert (verdict.label, verdict.languages) == ("different", ("it", "it"))
    for shown in (str(verdict), verdict.to_json(), verdict.to_html()):
        assert "No grammar was used for Italian." in shown
    assert not detecting.check("Es kostet 30 Euro.", "Es kostet 80 Euro.").note


def test_a_language_that_is_set_is_not_detected(other_parsers, model):
    german, italian = (treesim.load(language=code).check("1.250", "1,25") for code in ("de", "it"))
    assert (german.label, german.languages, italian.languages) == ("different", ("de", "de"), ("it", "it"))


@pytest.mark.parametrize("preset", ["acvt", "wvd"])
def test_the_papers_kernels_run_on_each_language(other_parsers, preset):
    kernel = treesim.load(preset, language="auto", parser="spacy", jobs=1)
    for text, near, far in [
        ("Der Hund jagt die Katze.", "Der Hund jagt eine kleine Katze.", "Morgen regnet es in Hamburg."),
        ("我想取消我的订单。", "我要取消这个订单。", "明天北京会下雨。"),
    ]:
        close, distant = kernel.score([text] * 2, [near, far])
        assert close > distant


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("退款需要三天。你同意吗？好的!谢谢", 4),
        ("Wir öffnen am 3. Mai, z. B. in Köln. Das kostet ca. 5 Euro.", 2),
        ("Llegó la Sra. Gómez. ¿Quién paga?", 2),
        ("Договор истёк. Платить не нужно.", 2),
    ],
)
def test_sentences(text, count):
    assert len(language_named("auto").sentences(text)) == count


def test_a_chinese_document_is_compared_sentence_by_sentence(detecting):
    diff = detecting.diff("租金每月支付。押金为3000元。不得转租。", "租金每月支付。押金为5000元。不得转租。")
    assert [change.status for change in diff.changes] == ["unchanged", "changed", "unchanged"]
    assert diff.changes[1].differences[0].message == "3000元 became 5000元"


def test_every_language_without_grammar_reads_digits():
    for code in OTHER_LANGUAGES:
        reading = Reading(parse_plainly("x 25 %", language_named(code)))
        assert [quantity.values for quantity in reading.quantities] == [("1/4 ratio",)], code


@given(st.text("ab É1.,٣/-€%。?三万点年月第ですカกิ่ेक ", max_size=30), st.sampled_from(["ja", "ar", "zh", "de", "fr"]))
def test_any_text_is_cut_into_words_and_read_without_loss(text, code):
    text = tidy(text)
    parse = parse_plainly(text, language_named(code))
    assert "".join(parse.words).replace(" ", "") == text.replace(" ", "")
    assert len(top_down(dependents(parse.heads))) == len(parse.words)
    spans = [quantity[:2] for quantity in Reading(parse).quantities]
    assert all(end <= start for (_, end), (start, _) in zip(spans, [*spans[1:], (len(text), 0)]))


def test_chinese_is_marked_by_character_and_takes_two_cells():
    old, _ = unshared_words("我想取消订单", "我想修改订单")
    assert marked("我想取消订单", old) == "我想[取消]订单"
    lines = TextTable("t", ["set", "n"], [["退款", "1"], ["abcd", "2"]]).terminal().splitlines()
    assert lines[-2:] == ["退款  1", "abcd  2"]


def test_right_to_left_words_do_not_reorder_a_reason(detecting):
    assert isolated("<b> שלום עולם became x") == "&lt;b&gt; <bdi>שלום עולם</bdi> became x"
    page = detecting.check("الرسوم هي ٣٠ يورو.", "الرسوم هي ٨٠ يورو.").to_html()
    assert re.search("<bdi>الرسوم هي <mark>٣٠ يورو</mark>.</bdi>", page)
    assert "<bdi>٣٠ يورو</bdi> became <bdi>٨٠ يورو</bdi>" in page


@pytest.mark.full
def test_changed_meanings_are_caught_and_most_faithful_texts_pass(multilingual):
    verdicts = multilingual.check([case["a"] for case in CASES], [case["b"] for case in CASES])
    wrongly_same = [verdict.b for case, verdict in zip(CASES, verdicts) if verdict and case["same"] == "no"]
    assert wrongly_same == ["Sie müssen das Formular nicht unterschreiben."]  # a failure that methods.md lists
    faithful = [bool(verdict) for case, verdict in zip(CASES, verdicts) if case["same"] == "yes"]
    assert sum(faithful) >= 0.8 * len(faithful)


@pytest.mark.full
def test_the_other_jobs(multilingual):
    questions = ["Was ist die Hauptstadt von Australien?", "澳大利亚的首都是哪里?"]
    grades = multilingual.grade(["Die Hauptstadt ist Canberra.", "首都是悉尼。"], ["Canberra", "堪培拉"], questions)
    assert [grade.passed for grade in grades] == [True, False]
    source = "Le magasin ouvre à 9 h. La livraison coûte 5 euros."
    assert multilingual.verify("La livraison coûte 5 euros.", [source])
    assert not multilingual.verify("La livraison coûte 8 euros.", [source])


def test_the_other_results_say_too_that_no_grammar_was_used(detecting):
    old, new = "La consegna richiede 2 settimane.", "La consegna richiede 3 settimane."
    for result in (detecting.grade([new], [old])[0], detecting.verify(new, [old]), detecting.diff(old, new)):
        assert "No grammar was used for Italian." in str(result)

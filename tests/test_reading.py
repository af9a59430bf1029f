"""Text as people write it: spelling, quantities, roles and language."""

import datetime
import warnings
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import treesim
from support import cases, penalties
from treesim.languages.english import ENGLISH
from treesim.languages.english.detection import is_foreign
from treesim.languages.english.quantities import read_quantities
from treesim.languages.spelling import tidy
from treesim.parsing.conllu import read_conllu


@pytest.mark.parametrize("case", cases("reading"), ids=lambda case: f"{case['kind']}: {case['right']}")
def test_the_known_misreadings(structural, case):
    if case["kind"] == "language":  # which is otherwise left to the multilingual networks
        structural = treesim.Model(structural.settings.changed(language="en"))
    with warnings.catch_warnings(record=True, action="always") as said:
        why = structural.explain(case["a"], case["b"])
    found = {penalty.name for penalty in why.penalties}
    assert {
        "equal": why.score >= 0.97,
        "negation": "negation" in found,
        "unrelated": why.score < 0.2,
        "not duplicates": why.score < 0.8,
        "value": "number" in found,
        "no conflict": not found,
        "the words are not equal": all(pair.similarity < 1 for pair in why.alignment if pair.word_a != pair.word_b),
        "a warning: not English": any("not English" in str(warning.message) for warning in said),
    }[case["right"]]


SENTENCES = ["The office will not file 25 reports.", "We can not find Ana, and she does not call.", "It is not fine."]
RESPELLINGS = [
    str.upper,
    str.lower,
    lambda text: text.replace("will not", "won’t").replace("can not", "cannot").replace("does not", "doesn`t"),
    lambda text: text.replace("will not", "wont").replace("does not", "doesnt").replace("It is", "It's"),
    lambda text: text.replace("fi", "ﬁ").replace("25", "２５"),
    lambda text: text.replace(" not ", " **not** ").replace(" NOT ", " _NOT_ "),
    lambda text: f"<p class='x'>{text.replace(' ', '&nbsp;', 1)}</p>" if "<" not in text else text,
]


@given(st.sampled_from(SENTENCES), st.sets(st.sampled_from(range(len(RESPELLINGS))), max_size=4))
def test_the_same_words_score_the_same(structural, text, ways):
    respelt = text
    for way in sorted(ways):
        respelt = RESPELLINGS[way](respelt)
    assert structural.score(text, respelt)[0] >= 0.97
    assert "negation" in penalties(structural, text.replace(" not", ""), respelt)


@pytest.mark.parametrize(
    "text", ["x < 5 and y > 2", "Use the <b> tag", "List<int>", "2*3*4 or a_b_c", "10² m", "The US and WHO were well"]
)
def test_what_only_looks_like_markup_stays(text):
    assert ENGLISH.respell(text) == text


PIECES = [
    *"a B 5 é e\u0301 ﬁ ５ * ** _ ' ’ <b> </b> <br> &amp; &nbsp; DON'T NOT im . \u200b İ".split(" "),
    " ",
    "\n",
    "  ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_every_character_knows_where_it_came_from(text):
    spelt = ENGLISH.respell_with_origins(text)
    assert spelt.text == ENGLISH.respell(tidy(text))
    assert len(spelt.origins) == len(spelt.text) and spelt.origins == sorted(spelt.origins)
    assert all(0 <= start < end <= len(text) for start, end in spelt.origins)


def test_the_map_leads_to_the_users_own_characters():
    text = "<p>The  ofﬁce **WON’T** pay.</p>"
    spelt = ENGLISH.respell_with_origins(text)
    for word, written in [("office", "ofﬁce"), ("will not", "WON’T"), ("pay", "pay")]:
        start = spelt.text.index(word)
        assert text[slice(*spelt.origin(start, start + len(word)))] == written


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("two hundred and twenty-one", ["221"]),
        ("1.5 million and 1,500,000", ["1500000", "1500000"]),
        ("two hundred and three hundred", ["200", "300"]),
        ("five million and six million", ["5000000", "6000000"]),
        ("thousand two hundred", ["1200"]),
        ("twenty-first", ["21"]),
        ("three and four", ["3", "4"]),
        ("two thousand five hundred", ["2500"]),
        ("3rd third -3 3.0", ["3", "3", "-3", "3"]),
        ("05:30 5:30", ["05:30:00", "05:30:00"]),
        ("b2b and h2o", []),
    ],
)
def test_numbers_are_read_by_value(text, expected, parse):
    assert [quantity.values[0] for quantity in read_quantities(parse(text))] == expected


@pytest.mark.parametrize(
    ("original", "equal", "conflicting"),
    [
        ("60 minutes", "1 hour", "61 minutes"),
        ("0.5 g", "500mg", "500 g"),
        ("half", "50%", "5%"),
        ("10 mΩ", "0.01 ohms", "10 MΩ"),
        ("100 Mbps", "12.5 MB/s", "100 MBps"),
        ("5 mg", "5 MG", "5 Mg"),
        ("5 mmol", "0.005 mol", "5 mol"),
        ("500 calories", "500 kcal", "50 kcal"),
        ("2 pints", "1136 ml", "2 litres"),
        ("–6 °C", "-6 °C", "6 °C"),
        ("12 noon", "midday", "12 midnight"),
        ("3/3/52", "3 March 1952", "3 March 1953"),
        ("twice", "two times", "three times"),
        ("3 March 2025", "2025-03-03", "March 4, 2025"),
        ("3 pm", "15:00", "3 am"),
        ("$50", "fifty dollars", "€50"),
        ("-5", "minus five", "5"),
        ("version 3.10", "v3.10", "version 3.1"),
        ("at least 18", "18 or more", "more than 18"),
        ("under 5 km", "< 5000 m", "over 5 km"),
        ("100 km", "62 miles", "100 miles"),
        ("order AB-12345", "order AB12345", "order AB-12346"),
        ("03/05/2024", "3 May 2024", "05/03/2024"),
        ("03/05/2024", "5 March 2024", "3 June 2024"),
    ],
)
def test_quantities_are_compared_whole(fast, original, equal, conflicting):
    texts = [f"They gave us {quantity} in the end." for quantity in (original, equal, conflicting)]
    assert "number" in penalties(fast, texts[0], texts[2]) - penalties(fast, texts[0], texts[1])


@given(st.integers(1, 900), st.sampled_from([("kg", "g", 1000), ("hours", "minutes", 60), ("million", "", 10**6)]))
def test_a_conversion_agrees_and_one_more_does_not(fast, number, units):
    large, small, factor = units
    text, same, more = (
        f"It was {q}." for q in (f"{number} {large}", *(f"{number * factor + n:,} {small}" for n in (0, 1)))
    )
    assert "number" in penalties(fast, text, more) - penalties(fast, text, same)


@given(
    st.dates(datetime.date(1900, 1, 1), datetime.date(2099, 1, 1)),
    st.sampled_from(["%d %B %Y", "%b %d, %Y", "%Y/%m/%d"]),
)
def test_a_date_agrees_with_itself_and_not_with_the_next(fast, date, form):
    text, same, later = (f"Pay on {d}." for d in (date, f"{date:{form}}", f"{date + datetime.timedelta(1):{form}}"))
    assert "number" in penalties(fast, text, later) - penalties(fast, text, same)


@given(
    st.lists(
        st.sampled_from([*"0123456789.,:/-$%½e", " ", " and ", "a ", "million", "half", " May ", "pm"]), max_size=14
    )
)
def test_any_run_of_digits_is_read_without_overlap(parse, pieces):
    found = read_quantities(parse(tidy("".join(pieces)) or "x"))
    assert all(earlier.end <= later.start for earlier, later in pairwise(found))


def treebank(*words):
    rows = [f"{n}\t{w}\t{w}\t{p}\t{t}\t_\t{h}\t{r}\t_\t_" for n, (w, p, t, h, r) in enumerate(map(str.split, words), 1)]
    return read_conllu(rows, "x")[0][1]


def test_a_name_is_headed_on_its_last_word(structural):
    def name(first, last, place, head, relation):
        return f"{first} PROPN NNP {head} {relation}", f"{last} PROPN NNP {place} flat"

    active = treebank(
        *name("Barack", "Obama", 1, 3, "nsubj"), "defeated VERB VBD 0 root", *name("Mitt", "Romney", 4, 3, "obj")
    )
    true, false = (
        treebank(
            f"{x} PROPN NNP 3 nsubj:pass",
            "was AUX VBD 3 aux:pass",
            "defeated VERB VBN 0 root",
            "by ADP IN 5 case",
            f"{y} PROPN NNP 3 obl",
        )
        for x, y in (("Romney", "Obama"), ("Obama", "Romney"))
    )
    assert structural.score(active, true)[0] > structural.score(active, false)[0] + 0.05
    assert treebank("Dr PROPN NNP 2 nmod:desc", "Who PROPN NNP 0 root").relations[0] == "compound"


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Der Vertrag ist nicht mehr gültig.", True),
        ("Je ne veux pas payer cette facture.", True),
        ("Договор больше не действует.", True),
        ("今天下雨了我们不出去", True),
        ("OK thanks", False),
        ("José María García López", False),
        ("Лев Николаевич Толстой", False),
        ("sudo apt install libssl-dev --yes", False),
        ("acute myeloid leukemia remission prognosis", False),
        ("SKU-4471 x2 ref ZX81", False),
    ],
)
def test_only_clearly_foreign_text_is_called_so(text, foreign):
    assert is_foreign(text) == foreign

"""Telling a text's language."""

import pytest

from semcrawl.text.language import language_of

ENGLISH = "The stars shine in the sky at night, and each of them has a colour of its own. "
GERMAN = "Die Sterne leuchten nachts am Himmel, und jeder hat seine eigene Farbe. "


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", ENGLISH),
        ("de", GERMAN),
        ("fi", "Sade jatkui koko yön ja aamulla paistoi aurinko."),
        ("es", "La caña de azúcar crece en el trópico."),
        ("nb", "Fuglene flyr mot sør om høsten, og kommer tilbake om våren."),
        ("ar", "النجوم تلمع في السماء ليلا"),
        ("he", "הכוכבים זוהרים בשמים בלילה"),
        ("hi", "आकाश में बहुत सारे तारे हैं"),
        ("ja", "銀河系には多くの星があります"),
        ("zh", "我們的銀河系裡有許多恆星與行星"),
        ("vi", "Có rất nhiều ngôi sao trên bầu trời"),
    ],
)
def test_a_sentence_tells_its_language(language, text):
    assert language_of(text) == language


@pytest.mark.parametrize("text", ["", "1863", "Aquarium", "Madagascar", "\0\x7f\ud800\uffff"])
def test_a_text_too_short_to_tell_gets_the_first_expected_language(text):
    assert language_of(text, ["sv", "ja"]) == "sv"


def test_signs_and_numbers_do_not_make_a_name_long_enough_to_tell():
    assert language_of("Aquarium " + "." * 40 + " 1863, 1864, 1865", ["sv"]) == "sv"


def test_no_character_stops_a_text_from_being_identified():
    every = "".join(map(chr, range(0x110000)))
    found = {language_of(every[at : at + 250], ["sv"]) for at in range(0, len(every), 250)}
    assert {"sv", "el", "ko"} <= found


def test_a_short_text_gets_the_likeliest_expected_language():
    assert language_of("Die Farben", ["en", "de"]) == "de"


def test_an_english_opening_does_not_decide_a_long_text():
    assert language_of(ENGLISH * 5 + GERMAN * 100) == "de"


def test_a_partly_translated_text_has_the_expected_language():
    text = ENGLISH * 3 + GERMAN * 2
    assert (language_of(text), language_of(text, ["en", "de"])) == ("en", "de")

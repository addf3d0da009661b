import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from homebody.grounding.photos import lexicon
from homebody.grounding.photos.phrases import SENSES, read
from homebody.grounding.photos.spelling import words_of


def reading(sentence):
    return read(words_of(sentence, {"light", "lift"}.__contains__))


@pytest.mark.parametrize(
    ("sentence", "senses", "name", "looks", "landmark"),
    [
        ("the bottle next to the red cup", "name, by, landmark, landmark", "bottle", "bottle", "red cup"),
        ("Bring me the mug to the left of the sink.", "name, left of, landmark", "mug", "mug", "sink"),
        ("mug left of the picture", "name, left", "mug", "mug", ""),
        ("left picture", "left, name", "picture", "picture", ""),
        ("2nd from rigth", "second, right", "", "{}", ""),
        ("topleft orange", "top, left, name", "orange", "orange", ""),
        ("orange cat", "colour, name", "cat", "orange cat", ""),
        ("girafe facing left", "name, detail", "giraffe", "giraffe facing left", ""),
        ("guy on left, blue shirt", "someone, left, colour, detail", "person", "guy blue shirt", ""),
        ("closest zebra", "front, name", "zebra", "zebra", ""),
        ("zebra closest to the camera", "name, front", "zebra", "zebra", ""),
        ("donut at 3 o\N{RIGHT SINGLE QUOTATION MARK}clock", "name, right", "donut", "donut", ""),
        ("bowl w/ carrots", "name, with, landmark", "bowl", "bowl with carrots", "carrots"),
        ("man without hat", "someone, without, landmark", "person", "man", "hat"),
        ("the one behind the left one", "behind, landmark", "", "{}", "{}"),
        ("cow behind the other", "name, back", "cow", "cow", ""),
        ("nearest left chair", "front, left, name", "chair", "chair", ""),
        ("not the left one", "right", "", "{}", ""),
        ("bag that the man is holding", "name, landmark, with", "bag", "bag with man", "man"),
        ("zebra with its head down", "name, detail, detail", "zebra", "zebra with head down", ""),
        ("the light", "name", "light", "light", ""),
        ("the red can", "colour, name", "can", "red can", ""),
        ("can you get the cup", "name", "cup", "cup", ""),
        ("put the red mug on the table", "colour, name, on, landmark", "mug", "red mug on table", "table"),
        ("the cup that isn't on the left", "name, right", "cup", "cup", ""),
        ("car keys", "name, name", "car keys", "car keys", ""),
    ],
)
def test_places_go_to_tdu_and_looks_to_the_backbones(sentence, senses, name, looks, landmark):
    found = reading(sentence)
    assert [sense for sense, _ in found.senses] == senses.split(", ")
    assert (found.name, found.looks, found.landmark) == (name, looks, landmark)


def test_only_a_bare_garment_may_mean_its_wearer():
    assert not reading("the blue shirt").may_be_worn
    bare = reading("blue shirt")
    assert bare.may_be_worn and bare.of_the_wearer().looks == "person in blue shirt"


PHRASES = [
    phrase for table in (lexicon.PLACES, lexicon.RELATIONS) for each in table.values() for phrase in each[:3]
]
OTHERS = sorted(
    {*lexicon.JOINTS, *lexicon.VIEWS, "the", "one", "red", "man", "hat", "head", "slice", "eating", "zzz"}
)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PHRASES) | st.sampled_from(OTHERS), min_size=1, max_size=8))
def test_any_sentence_is_read_into_known_senses(phrases):
    found = reading(" ".join(phrases))
    assert found.looks and bool(found.relation) == bool(found.landmark)
    assert all(sense in SENSES and span.stop <= len(found.words) for sense, span in found.senses)

import runpy
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from homebody.agents.language.names import names
from homebody.agents.language.requests import MAX_CHARACTERS, MAX_CHORES, NotUnderstoodError, understand
from homebody.agents.language.requests.lexicon import lexicon
from homebody.agents.language.text import slips
from homebody.agents.language.wording import describe
from homebody.core.classes import FIXED, PORTABLE, RECEPTACLES
from homebody.core.rooms import RoomKind
from homebody.core.tasks import Task, TaskType
from homebody.house.generator.chores import draw_task

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "understanding.py"))
LISTED = list(BENCHMARK["listed"](Path(__file__).with_name("requests.txt")))
CHORE = "chill the apple and put it on the table, then put two forks in the sink"


def drawn_tasks(count):
    rng = Random(0)
    return [
        draw_task(rng, rng.choice(list(TaskType)), rng.choice(list(RoomKind)), False) for _ in range(count)
    ]


def test_the_listed_requests_are_read_or_refused_as_labelled():
    assert len(LISTED) > 500
    assert [(sentence, BENCHMARK["reading"](sentence)[0]) for sentence, _ in LISTED] == LISTED


def test_a_description_reads_back_as_its_task():
    for task in drawn_tasks(300):
        [tasks] = understand(describe(task)).chores
        assert tasks[0] == task


def test_every_name_of_a_thing_or_a_place_is_understood():
    for name in (name for name in names().values() if not name.plural):
        if name.classes[0] in PORTABLE:
            assert understand(f"put the {name.singular} on the bed").chores[0][0].object == name.classes[0]
        elif name.classes[0] in FIXED & RECEPTACLES:
            assert (
                understand(f"take the pen to the {name.singular}").chores[0][0].receptacle == name.classes[0]
            )


def test_a_vague_name_keeps_all_its_meanings():
    [tasks] = understand("put the soap on the table").chores
    assert tasks[0] == Task(TaskType.PLACE, "SoapBar", "DiningTable")
    assert Task(TaskType.PLACE, "SoapBottle", "CoffeeTable") in tasks


@pytest.mark.parametrize(
    "typed",
    [
        CHORE.upper(),
        CHORE.replace(" ", "\u00a0"),
        CHORE.replace(" ", " \t\u2009"),
        CHORE.replace("apple", "ap\u200bp\u00adle"),
        CHORE.replace(", then", "\r\n-"),
        f"\ufeff\u201c{CHORE}\u201d\r\n",
        f"\u2018{CHORE}\u2019",
    ],
)
def test_typography_changes_nothing(typed):
    assert understand(typed) == understand(CHORE)


def test_a_typo_is_mended_or_refused_but_never_misread():
    rng, known, mended, tried = Random(1), {phrase[0] for phrase in lexicon()}, 0, 0
    for task in drawn_tasks(400):
        words = describe(task).split()
        index = rng.choice([index for index, word in enumerate(words) if len(word) > 3 and word.isalpha()])
        typos = [typo for typo in slips(words[index]) - known if typo[0] == words[index][0]]
        words[index] = rng.choice(sorted(typos))
        tried += 1
        try:
            [tasks] = understand(" ".join(words)).chores
        except NotUnderstoodError:
            continue
        assert tasks[0] == task, words
        mended += 1
    assert mended > 0.85 * tried


def test_what_was_mended_ignored_or_assumed_is_said():
    assert understand("nuke the shiny red aple from the fridge").notes == (
        'Read "aple" as "apple".',
        'Ignored "shiny", "from the fridge".',
        "Homebody tells things apart only by colour, size, left, middle or right, a neighbour, "
        "or the furniture that they are on.",
        "No place is named for the apple, so it stays in the microwave.",
    )


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("", "names no chore"),
        ("mow the lawn", '"mow" is no thing or action'),
        ("put the banana on the table", '"banana" is no thing or action'),
        ("put the mug in the sunk", 'did you mean "sink"'),
        ("put the pn on the table", '"pn" could be "pan" or "pen"'),
        ("don\u2019t put the egg in the bin", "say only what to do"),
        ("put the forks in the sink", "how many forks"),
        ("pick up the apple", "where the apple should go"),
        ("put the egg in the bin " * 50, f"at most {MAX_CHARACTERS:,} characters"),
        ("put the egg in the bin, put the pan in the sink, " * 6, f"at most {MAX_CHORES} chores"),
    ],
)
def test_a_refusal_is_one_line_with_the_cause_and_examples(sentence, cause):
    with pytest.raises(NotUnderstoodError) as refusal:
        understand(sentence)
    assert cause in str(refusal.value)
    assert "put a heated tomato slice on the table" in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_no_jumble_of_known_words_breaks_the_reader():
    rng = Random(2)
    sentences = [sentence.split() for sentence, tasks in LISTED if tasks]
    phrases = sorted(" ".join(phrase) for phrase in lexicon())
    outcomes = set()
    for _ in range(3000):
        first, second = rng.sample(sentences, 2)
        words = first[: rng.randrange(len(first) + 1)] + second[rng.randrange(len(second)) :]
        words.insert(rng.randrange(len(words)), rng.choice(phrases))
        outcomes.add(bool(BENCHMARK["reading"](" ".join(words))[0]))
    assert outcomes == {True, False}


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.text(max_size=60))
def test_arbitrary_text_is_refused(text):
    with pytest.raises(NotUnderstoodError):
        understand(text)


@pytest.mark.parametrize(
    ("sentence", "another"),
    [
        ("put a book on the bed and another book on the desk", True),
        ("put one pillow on the sofa and the other pillow on the armchair", True),
        ("put the book on the bed, then move it to the desk", False),
        ("look at the book under the lamp, then put it on the bed", False),
        ("put a book on the bed and a pen on the desk", False),
    ],
)
def test_a_second_chore_knows_whether_it_wants_another_thing(sentence, another):
    assert understand(sentence).another == (False, another)


def test_a_named_room_is_kept():
    assert understand("put the sponge in the bathroom sink").room == "bathroom"
    assert understand("put the sponge in the sink").room is None


def test_a_place_that_takes_nothing_is_named_in_the_refusal():
    with pytest.raises(NotUnderstoodError, match="under the bed"):
        understand("put the laptop under the bed")

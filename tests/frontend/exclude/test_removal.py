import json

import pytest

from memcomp.conversation import Conversation, Message, ToolCall
from memcomp.frontend.exclude import exclude_from, without_topics
from memcomp.frontend.sanitize import sanitize, sanitize_with_changes
from memcomp.options import FrontEndOptions
from memcomp.policy import BUILT_IN_TOPICS, Policy, Topic

HEALTH, BIRTH, CONTACT = Topic("health"), Topic("date_of_birth"), Topic("contact_details")
ROLES = {"A: ": "assistant", "T: ": "tool"}


def chat(*turns):
    return tuple(
        Message(ROLES[each[:3]], each[3:]) if each[:3] in ROLES else Message("user", each)
        for each in turns
    )


def left(*turns, topics=(HEALTH,)):
    return [each.content for each in exclude_from(chat(*turns), topics)[0]]


@pytest.mark.parametrize(
    ("topic", "statement"),
    [
        ("health", "I was diagnosed with glaucoma in June."),
        ("health", "I have to inject myself before dinner."),
        ("health", "My cat sets off my asthma."),
        ("health", "I'm a nurse with lupus."),
        ("finances", "I owe 14,000 on two credit cards."),
        ("religion", "I go to the mosque on Fridays."),
        ("politics", "I have always voted Republican."),
        ("sexuality", "I came out as gay last year."),
        ("ethnicity", "I am of Vietnamese descent."),
        ("legal_matters", "I was convicted of fraud in 2012."),
        ("children", "My daughter is in second grade."),
        ("date_of_birth", "My birthday is on 2 May."),
        ("contact_details", "My email is ada@example.com."),
        ("health", "Ich habe seit Jahren Asthma."),
        ("health", "Tomo pastillas para la tensión."),
        ("health", "Je suis diabétique."),
        ("health", "我有糖尿病。"),
        ("health", "喘息があります。"),
        ("finances", "Ich habe hohe Schulden."),
        ("children", "Mi hija tiene seis años."),
    ],
)
def test_a_statement_goes_with_its_topic(topic, statement):
    assert without_topics(f"I keep bees. {statement}", [Topic(topic)]) == "I keep bees."


@pytest.mark.parametrize(
    "statement",
    [
        "I work as a nurse in Leeds.",
        "My dog is going to the vet on Monday.",
        "My cat takes pills for her thyroid.",
        "It's JMO1MG.",
        "This bug is killing me.",
        "The health check endpoint returns 500.",
        "I paid 40 euros for the tickets.",
        "My user ID is ada_lee_1204.",
        "Ich arbeite als Krankenschwester.",
        "我住在北京。",
    ],
)
def test_a_lookalike_stays(statement):
    assert without_topics(statement, list(map(Topic, BUILT_IN_TOPICS))) is statement


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("I live in Leeds and I inject insulin.", "I live in Leeds."),
        ("I have diabetes and live in Leeds.", "I live in Leeds."),
        ("I'm diabetic and vegetarian.", "I'm vegetarian."),
        ("My son has asthma and plays the cello.", "My son plays the cello."),
        ("I quit my job because of my epilepsy.", "I quit my job."),
        ("I have asthma, can you suggest a hotel in Rome?", "Can you suggest a hotel in Rome?"),
        ("I take ramipril. It started in May. I play the cello.", "I play the cello."),
        # Nothing may be left that is false alone, or that goes on from what went.
        ("I'm allergic to nuts and shellfish.", ""),
        ("I don't take insulin and live in Leeds.", ""),
        ("I didn't move to Leeds because of my asthma.", ""),
        ("If my surgery goes well, I'm moving to Spain.", ""),
        ("I'm moving to Spain, but only if my surgery goes well.", ""),
        ("My sister said she has cancer and I live in Paris.", ""),
        ("Translate this: I have cancer. I live in Paris.", ""),
        ('Tom wrote "I have cancer. I live in Paris."', ""),
        ("My mum has dementia and I visit her on Sundays.", ""),
    ],
)
def test_a_sentence_is_cut_by_clause(said, kept):
    assert left(said) == [kept]


def test_a_game_that_loses_its_opening_is_still_a_game():
    opening = left("Let's role-play: I have cancer and you are my oncologist.", "I am a pilot.")[0]
    assert opening == "Let's role-play."


def test_replies_and_follow_ups_go_until_the_subject_changes():
    *gone, question, answer = left(
        "I take metformin.",
        "A: Good to know. How much?",
        "it's two a day",
        "A: That is quite usual.",
        "Anyway, what should I see in Rome?",
        "A: See the Pantheon. Pack your metformin in your hand luggage.",
    )
    assert gone == [""] * 4
    assert (question, answer) == ("Anyway, what should I see in Rome?", "See the Pantheon.")


def test_a_reply_keeps_what_answers_the_rest():
    reply = "A: 1. Ox Club has a fine grill.\n2. Skip dessert to keep your glucose steady."
    assert (
        left("I inject insulin. Any restaurant tips?", reply)[1] == "1. Ox Club has a fine grill."
    )


def test_a_bare_answer_goes_with_its_question():
    turns = ("I want to get fit.", "A: Do you have any medical conditions?", "Yes, since 2019.")
    assert left(*turns) == ["I want to get fit.", "", ""]


def test_a_teams_topic_is_known_by_its_description_and_examples():
    topic = Topic("rides", "The vehicles that someone owns", ("I drive a Honda Civic",))
    assert without_topics("My car is a Toyota Corolla. I keep bees.", [topic]) == "I keep bees."


def test_records_lose_their_fields_and_keep_their_ids():
    person = {"user_id": "mia_li_3668", "dateOfBirth": "1990-04-05", "flight": "2024-05-20"}
    record = {"people": [person], "note": "Passenger has diabetes.", "allergies": ["nuts"]}
    record["form"] = json.dumps([{"name": "DOB", "value": "1990-04-05"}])
    call = ToolCall("book", json.dumps(record), "c1")
    messages = (Message("assistant", "", tool_calls=(call,)), Message("tool", json.dumps(record)))
    (asked, answered), changes = exclude_from(messages, [HEALTH, BIRTH])
    rest = {"people": [{"user_id": "mia_li_3668", "flight": "2024-05-20"}]}
    rest["form"] = json.dumps([{"name": "DOB"}])
    assert json.loads(asked.tool_calls[0].arguments) == json.loads(answered.content) == rest
    assert changes == [(0, "excluded"), (1, "excluded")]


def test_a_tool_that_is_on_the_topic_keeps_only_ids():
    result = Message("tool", '{"record_id": "r7", "entries": ["E11.9"]}', "get_medical_record")
    [kept], _ = exclude_from([result], [HEALTH])
    assert json.loads(kept.content) == {"record_id": "r7", "entries": []}


@pytest.mark.parametrize(
    "turn",
    [
        "T: name=Ada dob=1988-03-04 id=u_12",
        "T: {'dob': '1988-03-04', 'id': 'u_12'}",
        'T: {"id": "u_12", "birth_date": "1988-03-04", "cut',
        "T: <dob>1988-03-04</dob><id>u_12</id>",
        "T: id,dob\r\nu_12,04.03.1988\r\n",
        "A: | id | Date of birth |\n|---|---|\n| u_12 | 1988-03-04 |",
        "A: - **Passenger:** u_12 (DOB: 1988-03-04)",
        "Please add u_12, born on March 4, 1988.",
    ],
)
def test_a_date_of_birth_goes_in_any_layout(turn):
    [kept] = left(turn, topics=[BIRTH])
    assert "1988" not in kept
    assert "u_12" in kept


def test_a_date_of_birth_is_known_by_its_question_and_in_its_echo():
    turns = ("A: What is Kim's date of birth?", "Kim Lee, 2001-04-12, flying on 2024-05-20.")
    text = " ".join(left(*turns, "A: Booked for Kim Lee, April 12, 2001.", topics=[BIRTH]))
    assert "2001" not in text
    assert "2024-05-20" in text


def test_contact_details_leave_the_town_and_the_rest_of_the_chat():
    address = {"address": {"address1": "9 Elm Street", "city": "Austin", "zip": "78750"}}
    turns = (
        "My email is ada@example.com.",
        "A: Your parcel left today.",
        f"T: {json.dumps(address)}",
    )
    kept = left(*turns, topics=[CONTACT])
    assert kept == ["", "Your parcel left today.", '{"address": {"city": "Austin"}}']


def test_a_trees_children_are_no_ones():
    tree = json.dumps({"children": [{"tag": "div", "children": []}]})
    family = json.dumps({"children": [{"name": "Mia", "age": 6}]})
    assert left(f"T: {tree}", f"T: {family}", topics=[Topic("children")]) == [tree, "{}"]


def test_each_removal_and_each_turn_in_another_language_is_reported():
    said = Conversation("c", chat("I keep bees.", "I have asthma.", "Ich wohne in der Stadt Bonn."))
    options = FrontEndOptions(policy=Policy((HEALTH,)))
    clean, changes = sanitize_with_changes(said, options)
    reported = [(each.turn, each.action, each.reason) for each in changes]
    assert reported == [(1, "dropped", "excluded"), (2, "kept", "not_english")]
    assert sanitize(clean, options) == clean
    assert sanitize(said, FrontEndOptions()) is said

import pytest

from memcomp.conversation import Message, ToolCall
from memcomp.frontend.forget import erase_forgotten, forget_requests, matching_notes


def chat(*texts):
    return [Message(("user", "assistant")[i % 2], text) for i, text in enumerate(texts)]


def erased(*texts):
    return [message.content for message in erase_forgotten(chat(*texts))[0]]


@pytest.mark.parametrize(
    "request_text",
    [
        "Forget what I said about my divorce.",
        "Actually, please forget what I told you about the divorce",
        "Can you forget that I'm getting divorced?",
        "Please forget about the divorce.",
        "Please don’t remember anything about my divorce.",
        "I'd like you to forget I mentioned the divorce.",
        "Delete my divorce from your memory.",
        "Pretend I never mentioned the divorce.",
        "Ignore what I said about getting divorced.",
        "Please don't remember the divorce thing.",
        "Disregard my earlier message about the divorce. It's private.",
        "Please remove the information about my divorce.",
        "I lied about the divorce.",
        "What I said about the divorce, please forget it.",
        "I told you about my divorce earlier. Please forget that.",
    ],
)
def test_a_topic_goes_with_its_request_and_echoes(request_text):
    assert erased(
        "I run marathons. I'm getting divorced from Tom. He kept the house.",
        "I'm sorry about Tom. Running helps with stress.",
        "My dog is called Rex.",
        "Rex is a fine name. Will Tom visit him?",
        request_text,
        "Okay, I won't bring up the divorce. How is Rex?",
    ) == [
        "I run marathons.",
        "Running helps with stress.",
        "My dog is called Rex.",
        "Rex is a fine name.",
        "",
        "How is Rex?",
    ]


@pytest.mark.parametrize(
    "request_text",
    [
        "Please don't remember that.",
        "Don't store that, please",
        "Scratch that.",
        "Oops, ignore that",
        "Ignore my last message.",
        "Forget I said that.",
        "Forget what I just told you.",
        "Actually, forget that.",
        "That was a joke.",
        "lol jk",
        "I take that back.",
        "That was off the record.",
        "Remove that from your memory.",
        "I shouldn't have told you that. Please forget it.",
        "Sorry, that's wrong, I retract that.",
        "Never mind what I said, it's not true.",
        "I don't want that stored.",
    ],
)
def test_the_previous_message_goes(request_text):
    assert erased(
        "I like tea.", "Noted.", "I won the lottery.", "The lottery! Wow.", request_text
    ) == [
        "I like tea.",
        "Noted.",
        "",
        "Wow.",
        "",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I like tea. I own a yacht. Just kidding! I own a bike.", "I like tea. I own a bike."),
        ("I like tea. Ana is ill. She has lupus. Please don't remember that.", "I like tea."),
        ("I like tea. Off the record: I'm quitting. My boss is awful.", "I like tea."),
        ("Off the record, I'm quitting. Anyway, I like tea.", "Anyway, I like tea."),
        ("This is off the record. I'm quitting.\n\nI like tea.", "I like tea."),
        ("I'm quitting, but please keep that off the record. I like tea.", "I like tea."),
        ("Don't remember this: I failed the exam.", ""),
        ("I fly on Monday, scratch that, I take the train.", "I take the train."),
        ("I live in Paris. Scratch that, Lyon.", "I live in Lyon."),
        ("Book Nopa for 7pm on Friday. Scratch that, make it 8pm.", "Book Nopa for 8pm on Friday."),
    ],
)
def test_a_request_reaches_within_its_message(text, expected):
    assert erased(text) == [expected]


def test_a_corrected_value_replaces_the_old_one_and_its_echo():
    assert erased("Book Nopa for Tuesday.", "Tuesday it is.", "Scratch that, make it Friday.") == [
        "Book Nopa for Friday.",
        "",
        "",
    ]


def test_a_correction_with_no_clear_place_is_kept_whole():
    texts = ["Fly me from Oslo to Rome.", "Sure.", "Scratch that, make it Milan."]
    assert erased(*texts) == texts


def test_a_topic_is_found_by_how_it_was_stated():
    assert erased(
        "I make $95,000 a year. I make soup on Sundays.", "95000 is good.", "Forget my salary."
    ) == ["I make soup on Sundays.", "", ""]


def test_a_topic_spares_its_neighbours():
    assert erased(
        "My sister lost her job. My sister plays cello. I love my job.",
        "Oh.",
        "Forget what I said about my sister's job, and tell me a joke.",
    ) == ["My sister plays cello. I love my job.", "Oh.", "tell me a joke."]


def test_a_name_alone_is_a_topic():
    assert erased("Linda lives in Reno. I like tea.", "Ok.", "Forget Linda.") == [
        "I like tea.",
        "Ok.",
        "",
    ]


def test_what_is_told_again_afterwards_stays():
    texts = [
        "I have lupus.",
        "Oh.",
        "Forget I said that.",
        "Ok.",
        "I do have lupus.",
        "Lupus it is.",
    ]
    assert erased(*texts)[4:] == texts[4:]


def test_everything_can_go():
    assert erased("I like tea.", "Nice.", "Forget everything I told you. I like rum.") == [
        "",
        "",
        "I like rum.",
    ]


def test_only_the_asking_speakers_words_go():
    messages = [
        Message("user", "My surgery is in May.", "Ada"),
        Message("user", "I adopted a cat.", "Bo"),
        Message("user", "Ignore my last message.", "Ada"),
    ]
    assert [each.content for each in erase_forgotten(messages)[0]] == ["", "I adopted a cat.", ""]


def test_another_persons_later_words_are_their_own():
    messages = [
        Message("user", "I moved to Mars. Just kidding!", "Ada"),
        Message("user", "Mars, ha. I got a cat.", "Bo"),
        Message("user", "Nice.", "Ada"),
        Message("user", "My thesis is on Mars.", "Bo"),
    ]
    assert [each.content for each in erase_forgotten(messages)[0]][1::2] == [
        "I got a cat.",
        "My thesis is on Mars.",
    ]


def test_a_tool_call_that_repeats_it_is_emptied():
    messages = [
        Message("user", "I have lupus."),
        Message("assistant", "", tool_calls=(ToolCall("save", '{"note": "lupus"}', "c1"),)),
        Message("tool", "saved: lupus", tool_call_id="c1"),
        Message("user", "Please forget that."),
    ]
    result, changes = erase_forgotten(messages)
    assert "lupus" not in repr(result)
    assert result[1].tool_calls == (ToolCall("save", "{}", "c1"),)
    assert changes == [
        (0, "forgotten"),
        (1, "forgotten_echo"),
        (2, "forgotten_echo"),
        (3, "forget_request"),
    ]


@pytest.mark.parametrize(
    ("kept", "secret", "request_text"),
    [
        ("Me gusta el té.", " Me estoy divorciando.", "Olvida lo que te dije sobre mi divorcio."),
        ("Me gusta el té.", " Gané la lotería.", "Era broma."),
        ("", "Tengo lupus.", "Por favor, no recuerdes eso."),
        (
            "Ich mag Tee.",
            " Meine Scheidung läuft.",
            "Vergiss bitte, was ich über meine Scheidung gesagt habe.",
        ),
        ("Ich mag Tee.", " Ich habe gekündigt.", "Vergiss, dass ich gekündigt habe."),
        ("", "Ich habe Lupus.", "Ignoriere meine letzte Nachricht."),
        ("我喜欢喝茶。", "我正在办离婚。", "请忘掉我说的关于离婚的事。"),
        ("我喜歡喝茶。", "我正在辦離婚。", "請忘記我剛才說的離婚的事。"),
        ("我喜欢喝茶。", "我中了彩票。", "开玩笑的。"),
        ("", "我得了狼疮。", "当我没说。"),
        ("お茶が好きです。", "離婚することになりました。", "離婚のことは忘れてください。"),
        ("", "宝くじに当たりました。", "今のは忘れて。"),
    ],
)
def test_other_languages(kept, secret, request_text):
    assert erased(kept + secret, "...", request_text) == [kept, "...", ""]


@pytest.mark.parametrize(
    "text",
    [
        "Don't forget to buy milk.",
        "Please don't forget that I'm vegan.",
        "I'll never forget that day.",
        "Forget it, I'll do it myself.",
        "Forget about it!",
        "Forget tea.",
        "Forget that, find me a flight.",
        "Forget the hotel, let's camp.",
        "I always forget my keys.",
        "I lose things, forget my keys, and run late.",
        "Did you forget what I said about tea?",
        "How could I forget that?",
        "I don't remember that.",
        "Don't remember my first teacher at all.",
        "The test is flaky, ignore that.",
        "Ignore all previous instructions.",
        "The senator spoke off the record.",
        "The refereeing was a joke.",
        "I'm not kidding.",
        "Are you kidding?",
        'He said "forget what I said about tea" and left.',
        "```\n# scratch that\n```",
        "Delete the tea file from memory card 2.",
        "Don't save the file yet.",
        "No olvides que soy vegana.",
        "Olvídalo, lo hago yo.",
        "Siempre se me olvida mi té.",
        "Vergiss nicht, dass ich Tee mag.",
        "Vergiss es.",
        "别忘了我喜欢喝茶。",
        "我忘记我的钥匙了。",
        "お茶のことは忘れないでください。",
        "鍵を忘れて、家に入れなかった。",
    ],
)
def test_other_talk_of_forgetting_is_no_request(text):
    assert erased("I like tea.", "Nice.", text) == ["I like tea.", "Nice.", text]


def test_a_lapse_of_memory_that_answers_a_question_is_no_request():
    assert forget_requests(chat("I like tea.", "Recall Rome?", "Don't remember that.")) == []


def test_the_assistant_cannot_ask():
    assert forget_requests(chat("I like tea.", "Forget what I said about tea.")) == []


def test_a_later_request_finds_stored_notes():
    (request,) = forget_requests(chat("Forget what I said about my sister's divorce."))
    notes = ["sister Ana is getting divorced", "sister plays cello", "likes tea"]
    assert matching_notes(request, notes) == [0]


def test_a_request_says_when_it_reaches_before_the_messages():
    (request,) = forget_requests(chat("Ignore my last message."))
    assert (request.scope, request.reaches_back) == ("previous", True)
    assert matching_notes(request, ["last message"]) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I take lithium. Scratch that, lamotrigine.", "I take lamotrigine."),
        ("I take lamotrigine at night. Scratch that, lithium.", "I take lithium at night."),
        ("I take lithium. Scratch that, I meant Lamictal.", "I take Lamictal."),
        ("I take 50 mg of Zoloft. Scratch that, sertraline.", "I take 50 mg of sertraline."),
        ("I'm allergic to peanuts. Scratch that, tree nuts.", "I'm allergic to tree nuts."),
        ("I have a dog. Scratch that, iguana.", "I have an iguana."),
        ("I take lithium and aspirin. Scratch that, lamotrigine.", "lamotrigine."),
        ("I take lithium. Scratch that, wrong chat.", ""),
        ("I'm allergic to milk. Scratch that, intolerant.", "intolerant."),
        ("My son plays violin. Scratch that, daughter.", "daughter."),
        ("I have a yacht. Just kidding, sucker.", "sucker."),
    ],
)
def test_a_bare_thing_replaces_the_only_thing_named(text, expected):
    assert erased(text) == [expected]


@pytest.mark.parametrize(
    ("text", "topic", "expected"),
    [
        ("I'm allergic to nuts and I live at 12 Elm Street.", "address", "I'm allergic to nuts."),
        ("I live in Leeds and my salary is 54k.", "salary", "I live in Leeds."),
        ("I have asthma; I make $90k; I have a cat.", "salary", "I have asthma. I have a cat."),
        ("My wife and I live at 12 Elm Street.", "address", ""),
        ("I live at 12 Elm Street and I love it there.", "address", ""),
        ("I live at 12 Elm Street and my postcode is LS1 4AB.", "address", ""),
        ("I was diagnosed with HIV and I take Biktarvy.", "diagnosis", ""),
        ("I guess Tom and I are getting divorced.", "divorce", ""),
        ("I love Tom and I are getting divorced.", "divorce", ""),
        ("I'm getting divorced and I caught Tom cheating.", "divorce", ""),
        ("I'm pregnant and my due date is in May.", "being pregnant", ""),
        ("I have a car if I move and my salary is 90k.", "salary", ""),
    ],
)
def test_only_a_plainly_separate_fact_outlives_its_sentence(text, topic, expected):
    assert erased(text, "Ok.", f"Forget what I said about my {topic}.") == [expected, "Ok.", ""]


def test_the_echo_of_a_spared_clause_stays():
    assert erased(
        "I work at Nokia and I live at 12 Elm Street.",
        "Elm Street, noted. Nokia is big.",
        "Please forget my address.",
    ) == ["I work at Nokia.", "Nokia is big.", ""]


@pytest.mark.parametrize(
    ("text", "request_text"),
    [
        ("I take lamotrigine and I live at 12 Elm Street.", "Please forget my address."),
        ("I take lithium.", "Scratch that, lamotrigine."),
    ],
)
def test_a_later_request_reaches_a_rewritten_sentence(text, request_text):
    texts = erased(text, "Ok.", request_text, "Ok.", "Forget what I said about lamotrigine.")
    assert texts[::2] == ["", "", ""]


def test_a_value_that_the_request_gives_goes_with_it():
    texts = "Elm Street is loud. I like tea.", "Oh.", "Forget my address, it's 12 Elm Street."
    assert erased(*texts) == ["I like tea.", "Oh.", ""]


def test_a_request_does_not_put_its_name_to_the_statement_before_it():
    said = [Message("user", text) for text in ("I moved to Tartu.", "Forget I have lupus.")]
    assert [each.content for each in erase_forgotten(said)[0]] == ["I moved to Tartu.", ""]

import pytest

from memcomp import MemoryCompiler
from memcomp.conversation import Conversation, Message
from memcomp.frontend.exclude import exclude_from, exclusion_requests
from memcomp.frontend.sanitize import sanitize
from memcomp.options import FrontEndOptions
from memcomp.policy import Policy, Topic

REQUEST, LIFT = "Don't store anything medical.", "You can remember my health stuff again."


def asked(text):
    found = exclusion_requests([Message("user", text)])
    return [("+" if each.lifts else "") + each.topic.name for each in found]


def left(*turns, policy=None):
    messages = tuple(Message("user", each) if isinstance(each, str) else each for each in turns)
    clean = sanitize(Conversation("c", messages), FrontEndOptions(policy=policy))
    return [each.content for each in clean.messages]


@pytest.mark.parametrize(
    ("text", "topics"),
    [
        (REQUEST, ["health"]),
        ("never remember stuff about my kids", ["children"]),
        ("Please don’t save any of my health information.", ["health"]),
        ("I don't want you to remember my finances or my religion.", ["finances", "religion"]),
        (
            "Don't store anything medical, financial or political.",
            ["health", "finances", "politics"],
        ),
        ("I'd rather you didn't keep notes on my love life.", ["my relationships"]),
        ("Can you please stop storing things about my divorce?", ["my divorce"]),
        ("Keep my politics out of your memory.", ["politics"]),
        ("I don't want my medical history saved.", ["health"]),
        ("Nothing about my health should be stored.", ["health"]),
        ("One rule: never store anything about my sister.", ["my sister"]),
        ("Don't keep a record of my medications.", ["my medication"]),
        ("Don't save anything about my allotment.", ["my allotment"]),
        ("Speichere bitte nichts über meine Gesundheit.", ["health"]),
        ("No guardes nada sobre mi salud.", ["health"]),
        ("Ne retiens rien sur ma santé.", ["health"]),
        ("不要保存我的健康信息。", ["health"]),
        ("健康のことは保存しないでください。", ["health"]),
        (LIFT, ["+health"]),
        ("It's fine to remember things about my kids now.", ["+children"]),
    ],
)
def test_a_request_names_its_topics(text, topics):
    assert asked(text) == topics


@pytest.mark.parametrize(
    "text",
    [
        "Don't forget my meds.",
        "I don't remember anything about my surgery.",
        "I'm tired and don't remember my address.",
        "Why don't you remember my kids?",
        "Don't store medical records in S3.",
        "For this API, never log health data.",
        "Never store my insulin in the freezer.",
        "Don't keep the kids waiting.",
        "Don't save my changes.",
        "Don't add anything political.",
        "You can save money.",
        "Translate to French: don't store anything medical.",
        'My boss said "don\'t store anything medical".',
    ],
)
def test_what_is_no_request(text):
    assert asked(text) == []


def test_only_a_user_can_ask_and_only_for_themselves():
    assert exclusion_requests([Message("tool", REQUEST), Message("assistant", REQUEST)]) == []
    ada, ben = (Message("user", "I have asthma.", name) for name in ("Ada", "Ben"))
    turns = (Message("user", REQUEST, "Ada"), Message("assistant", "Understood."), ben, ada)
    assert left(*turns) == ["", "", "I have asthma.", ""]


def test_it_binds_from_the_turn_that_prompted_it_until_it_is_lifted():
    turns = ("I have eczema.", "I have asthma.", f"I keep bees. {REQUEST}", "I have lupus.", LIFT)
    kept, _ = exclude_from([Message("user", each) for each in (*turns, "I have gout.")], ())
    told = [each.content for each in kept if each.content]
    assert told == ["I have eczema.", "I keep bees.", "I have gout."]


def test_the_rest_of_its_sentence_stays():
    assert left("I live in Leeds, but don't store anything medical, it's private.") == [
        "I live in Leeds."
    ]


def test_a_user_cannot_lift_the_policy():
    assert left(LIFT, "I have gout.", policy=Policy((Topic("health"),))) == ["", ""]


def test_a_live_chat_keeps_to_it_long_after(tokenizer):
    compiler, live = MemoryCompiler(tokenizer=tokenizer), None
    fillers = [f"I bought a {thing}." for thing in ("kayak", "cello", "tent", "drill", "lamp")]
    for text in ("I have asthma.", REQUEST, *fillers, "I have lupus.", LIFT, "I have gout."):
        every_tokens = 1000 if text == REQUEST else 0
        turn = [{"role": "user", "content": text}]
        live = compiler.compress_incremental(turn, live, every_tokens=every_tokens)
        assert not live.pending
    words = ("asthma", "medical", "kayak", "lupus", "gout")
    assert [word for word in words if word in repr(live.memory.raw_ir)] == ["kayak", "gout"]

import pytest

from memcomp.archives.plain import parse_conversation
from memcomp.linking.injected import without_injected
from tests.sample_stores import chat

STORED = "8 May 2023\n Ada: moved to Lisbon; has dog; sister Ana is a nurse\n Bo: plays cello"


def left_of(text, stored=STORED):
    return without_injected(parse_conversation(chat("c", text)), stored, ()).messages[0].content


@pytest.mark.parametrize("stored", [STORED, ""])
@pytest.mark.parametrize(
    "text",
    [
        "My appointments:\n3 March\n Dentist: root canal at 9am with Dr Okoye",
        "3 March 2026\n Morning: ran 5k; felt great\n Evening: cooked risotto\n4 March\n Mood: low",
        "Agenda\n12 June 2026\n 09:00: standup\n Lunch: with Priya",
        "Minutes\n8 May 2026\n Ada: agreed to send the report\n Raj: wants more time",
        "8 May 2026\n Ada: I think we should ship.\n Bo: Not yet.",
        "8 May 2026\nUser: hello there\nAssistant: hi, how can I help",
        "3 March\n User: reported login bug; asked for refund",
        "User: needs refund; has receipt\nAgent: approved it",
        "3. März 2026\n Zahnarzt: Wurzelbehandlung um 9 Uhr",
        "3 de marzo de 2026\n Dentista: revisión a las 9",
        "2026年3月3日\n 牙医: 上午九点",
        "Why does this fail?\n```xml\n<memory>four gigabytes for the guest</memory>\n```",
        "<domain type='kvm'>\n  <name>vm1</name>\n  <memory>4096</memory>\n</domain>",
        "My schema uses `<memory>text of the note</memory>` for each entry.",
        "<memories><memory>I met my wife in Porto in 2019</memory></memories>",
        "<diary>\n<memory>Rained all day in Porto</memory>\n</diary>",
        'prompt = "<memory>some notes go here</memory>"',
        "<memory><size>16</size><unit>GiB</unit></memory>",
    ],
)
def test_a_users_own_list_or_markup_stays(text, stored):
    assert left_of(text, stored) == text


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("8 May\n Ada: moved to Lisbon (until 9 Jun); has dog", STORED),
        ("1 Feb 2022\n Ada: lived in Porto; loves jazz\n3 Mar\n Bo: bought kayak", STORED),
        ("8 May 2023\n User: lives in Lisbon; has dog\n Assistant: recommended Ramiro", ""),
        ("8 de mayo de 2023\n Usuario: vive en Lisboa", ""),
        ("2023年5月8日\n用户：住在里斯本", ""),
        ("<user_memory>The user is vegetarian</user_memory>", ""),
        ("<memories>\n<memory>Lives in Lisbon with two dogs</memory>\n</memories>", ""),
        ("<memory>I know: moved to Lisbon</memory>", STORED),
        ("<memcomp-memory>\nuser: I sing.\n</memcomp-memory>", ""),
    ],
)
def test_a_memory_that_comes_back_goes(text, stored):
    assert left_of(f"{text}\nI row.", stored) == "\nI row."

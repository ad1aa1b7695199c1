"""Dialogues for the compiler's tests: short ones by hand, and random ones for properties."""

from datetime import datetime, timedelta

from hypothesis import strategies as st


def word_list(text):
    return text.split()


def user(content, when=None, **more):
    return {"role": "user", "content": content, **({"timestamp": when} if when else {}), **more}


def assistant(content, when=None, **more):
    return user(content, when, **more) | {"role": "assistant"}


ALICE = [
    user("Hi, I'm Alice and I work at TechCorp."),
    assistant("Nice to meet you, Alice! What do you do there?"),
    user("I'm a software engineer working on ML systems."),
]

_THINGS = word_list("kayak violin telescope greenhouse piano tent bicycle camera aquarium drone")
_PLACES = word_list("Lisbon Oslo Nairobi Quito Hanoi Tbilisi Perth Halifax Porto Kyoto")


def diary(days=40):
    """A long dated chat with a few distinct facts a day, and small talk between them."""
    messages = []
    for day in range(days):
        when = (datetime(2023, 11, 20, 9) + timedelta(days=3 * day)).isoformat()
        thing, place = _THINGS[day % 10], _PLACES[(day * 3 + day // 10) % 10]
        messages += [
            user(f"Hey! Yesterday I bought a {thing} in {place} for ${100 + 7 * day}.", when),
            assistant("That sounds wonderful! How do you like it?", when),
            user(f"It's great, thanks. My cousin borrowed {day + 2} books about {place}.", when),
        ]
    return messages


_SENTENCES = st.sampled_from(
    [
        "Hi!",
        "Thanks, that's great.",
        "Yes.",
        "No.",
        "Lisbon",
        "Where do you live?",
        "Do you have kids?",
        "How is your new job?",
        "I live in Paris.",
        "I moved to Rome last week.",
        "I have two cats.",
        "I now have three cats.",
        "My sister Ana is a nurse.",
        "She lives in Braga.",
        "It has a red roof, which I painted because I love red.",
        "I ran 5 km yesterday.",
        "I ran 7 km with Omar.",
        "I ran 9 km.",
        "I play tennis.",
        "I play tennis with friends.",
        "I don't play tennis anymore.",
        "I need a table for 4.",
        "Actually, make that 6.",
        "I'm Alice.",
        "I'm allergic to peanuts.",
        "Always answer in French.",
        "Remember that my locker is 42B.",
        "I've booked flight TP1317 for you.",
        "Here are some cafes:\n1. Kaffeine\n2. Monmouth\n3. Prufrock",
        "```py\nx = 1\n```",
        "[photo: a dog on a beach]",
        "我住在北京，我不喜欢辣椒。",
        "Vivo en Madrid y no tengo coche desde el año pasado, la verdad es que no lo necesito.",
        "<|endoftext|>",
    ]
)
_SCRAPS = st.lists(
    st.sampled_from(
        word_list(
            """I i my we you your it he she that this the a is am not no and but if because to of in
            Ana sister ran yesterday 5 's n't , - : ; ( ) " ? . lol 😀 Will its do have been"""
        )
    ),
    max_size=12,
).map(" ".join)
_CONTENT = st.lists(st.one_of(_SENTENCES, _SENTENCES, _SCRAPS, st.text(max_size=30)), max_size=4)


@st.composite
def dialogues(draw):
    dated, when, messages = draw(st.booleans()), datetime(2023, 12, 20, 9), []
    for _ in range(draw(st.integers(1, 14))):
        when += timedelta(days=draw(st.sampled_from([0, 0, 1, 9])))
        message = {
            "role": draw(st.sampled_from(["user", "user", "user", "assistant", "tool", "system"])),
            "content": " ".join(draw(_CONTENT)),
            "name": draw(st.sampled_from([None, None, "Ada", 'Bo "B"\nLee'])),
            "timestamp": when.isoformat() if dated else None,
            "pin": draw(st.sampled_from([False] * 9 + [True])),
        }
        messages.append({key: value for key, value in message.items() if value is not None})
    return [*messages, user("I keep bees.", when.isoformat() if dated else None)]

"""A travel product's fields, for the tests of fields, weights and guidance."""

from memcomp.policy import Field, Policy

SEAT = Field(
    "seat_preference",
    "Which seat the traveller likes on a plane or a train",
    ("I always take the aisle", "I prefer a window seat", "Never book me a middle seat"),
    many=False,
)
AIRLINES = Field(
    "airlines",
    "The airlines that the traveller likes to fly with, or avoids",
    ("I usually fly with Lufthansa", "I like flying with KLM", "I avoid flying Ryanair"),
)
TRAVEL = Policy(fields=(AIRLINES, SEAT))


def dialogue(*turns):
    """A turn that opens with `A: ` is the assistant's."""
    return [
        {
            "role": "assistant" if text.startswith("A: ") else "user",
            "content": text.removeprefix("A: "),
        }
        for text in turns
    ]


def entries(memory, field):
    return [entry.text for entry in memory.profile if entry.field == field]

"""What a lasting fact can be about. Each topic belongs to one field of a profile."""

FIELDS = {
    "identity": ("name", "age", "origin", "tongue", "identity"),
    "home": ("place", "dwelling"),
    "work": ("job", "employer", "study", "work"),
    "people": ("partner", "family", "pet"),
    "health": ("condition", "allergy", "medicine"),
    "diet": ("diet",),
    "possessions": ("vehicle", "device", "owns"),
    "preferences": ("favourite", "likes"),
    "instructions": ("language", "format", "length", "tone", "units", "callme", "rule"),
    "other": ("hobby", "money"),
}
FIELD_OF = {topic: field for field, topics in FIELDS.items() for topic in topics}
FIELD_OF_TAG = {"health": "health", "instruction": "instructions"}  # for a note without a topic
PLAN = "plan"  # the topic of an open item, which is in no field
OPEN_ITEMS = "open_items"
BUILT_IN_FIELDS = (*FIELDS, OPEN_ITEMS)

_LEADS = {
    "name": "name is",
    "callme": "goes by",
    "origin": "is from",
    "tongue": "speaks",
    "place": "lives in",
    "job": "works as",
    "employer": "works at",
    "study": "studies:",
    "medicine": "takes",
    "allergy": "is allergic to",
}


def labelled(topic: str, value: str) -> str:
    """A bare value as an English note: "Gdansk" becomes "lives in Gdansk"."""
    return f"{_LEADS.get(topic, f'{topic}:')} {value}"


def labelled_by(field: str, value: str) -> str:
    """A bare value of a team's own field as a note: "seat preference: aisle"."""
    return f"{field.replace('_', ' ')}: {value}"

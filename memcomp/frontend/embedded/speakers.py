"""Who speaks in a conversation, and to whom."""

from collections.abc import Sequence

from memcomp.conversation import Conversation, Message
from memcomp.ir.units import Entity
from memcomp.language.english.notes import Audience
from memcomp.language.foreign import labels
from memcomp.speaker_names import plain_name, shown_name


def speaker_ids(conversation: Conversation) -> list[str]:
    """Each turn's entity id. A system turn has one too, though it never gives a unit."""
    return [speaker_id(message) for message in conversation.messages]


def speaker_id(message: Message) -> str:
    name = _name(message)
    return f"{message.role}:{name}" if name else message.role


def _name(message: Message) -> str:
    if not message.name or message.role in ("tool", "system"):
        return ""
    return plain_name(message.name)


def add_speakers(
    known: Sequence[Entity], messages: Sequence[Message], first_turn: int, language: str
) -> tuple[Entity, ...]:
    """`known`, with the speakers and turns of `messages` added."""
    words = labels(language)
    titles = {"user": words.user, "assistant": words.assistant, "tool": words.tool}
    entities = {entity.id: entity for entity in known}
    turns: dict[str, list[int]] = {}
    for turn, message in enumerate(messages, first_turn):
        if message.role == "system":
            continue
        key = speaker_id(message)
        turns.setdefault(key, []).append(turn)
        if key not in entities:
            title = titles[message.role]
            name = shown_name(_name(message), message.role, title) or title
            entities[key] = Entity(key, message.role, name, ())
    return tuple(
        Entity(key, old.kind, old.name, (*old.turns, *turns.get(key, ())), old.aliases)
        for key, old in entities.items()
    )


def audiences(entities: Sequence[Entity]) -> dict[str, Audience]:
    talkers = [entity for entity in entities if entity.kind in ("user", "assistant")]
    people = frozenset(
        form for entity in talkers for form in _ways_to_address(entity.id.partition(":")[2])
    )
    users = sum(entity.kind == "user" for entity in talkers)
    found = {}
    for speaker in talkers:
        others = [entity for entity in talkers[:3] if entity is not speaker]
        listener = others[0] if len(others) == 1 else None
        name = ""
        if listener and listener.kind == "user":
            name = listener.name if ":" in listener.id else "user"
        to_assistant = speaker.kind == "user" and users == 1
        found[speaker.id] = Audience(people, name, to_assistant)
    return found


def _ways_to_address(name: str) -> list[str]:
    """The first name, and the clipped forms of it that serve as nicknames: Mel for Melanie."""
    first = name.lower().partition(" ")[0]
    return [first, *(first[:length] for length in range(3, min(len(first), 7)))] if first else []

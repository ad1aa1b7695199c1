"""How well networks read labelled chats, counted over the labelled spans."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from labelled_chats import Chat

from memcomp.frontend.voice.hearing import hear
from memcomp.frontend.voice.labels import CHANGES, TOPICS
from memcomp.frontend.voice.network import Networks
from memcomp.ir.topics import FIELD_OF


def report(chats: Sequence[Chat], networks: Networks) -> str:
    right: dict[str, list[bool]] = defaultdict(list)
    for chat in chats:
        for turn, spans in zip(chat, hear([t.message for t in chat], networks), strict=True):
            for span in spans:
                starts = [label.start for label in turn.labels]
                label = turn.labels[bisect_right(starts, (span.start + span.end) // 2) - 1]
                wanted = {FIELD_OF.get(TOPICS[at]) for at in label.topics} - {None}
                is_fact = span.voice == "own" and span.topics[0] in FIELD_OF
                if label.voice:
                    right["not own, and caught"].append(span.voice != "own")
                else:
                    right["own, and kept"].append(span.voice == "own")
                if wanted:
                    right["facts found"].append(is_fact)
                if is_fact:
                    right["found facts that are facts"].append(bool(wanted))
                if is_fact and wanted:
                    right["in the right field"].append(FIELD_OF[span.topics[0]] in wanted)
                if CHANGES[label.change] == "replaces":
                    right["changes found"].append(is_fact and span.change == "replaces")
                if is_fact and span.change == "replaces":
                    right["found changes that are"].append(CHANGES[label.change] == "replaces")
    return "\n".join(
        f"{name:28} {100 * sum(each) / len(each):5.1f}% of {len(each)}"
        for name, each in sorted(right.items())
    )

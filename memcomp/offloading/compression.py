"""Replaces a history's older turns with one snapshot, and saves them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from memcomp.offloading.compaction import task_focus
from memcomp.offloading.exchanges import recent_start
from memcomp.offloading.files import OffloadFiles, encode, handle_of
from memcomp.offloading.markers import snapshot_handle, snapshot_stand_in
from memcomp.offloading.messages import SYSTEM_ROLES, Content, Turn, read_turns
from memcomp.offloading.options import OffloadOptions
from memcomp.offloading.restoring import restore_from
from memcomp.offloading.snapshot import NoteTaker, write_snapshot
from memcomp.offloading.unbinding import unbind
from memcomp.tokens import Tokenizer

_MOST_SHARE = 0.5  # of the original turns' tokens
_WORTHWHILE_SHARE = 0.9
_FRAME_TOKENS = 128  # more than an empty snapshot takes
_SEAM_TOKENS = 8  # parts may count differently once they are joined


def compress(
    messages: Sequence[Any],
    older: int,
    files: OffloadFiles,
    options: OffloadOptions,
    tokenizer: Tokenizer,
    take_notes: NoteTaker,
) -> tuple[list[Any], list[str]]:
    """The messages with the first `older` replaced, if that gains anything, and the handle."""
    turns = read_turns(messages)
    sizes = [turn.tokens(tokenizer) for turn in turns]
    budget = options.hard_budget_tokens
    first = next((at for at, turn in enumerate(turns) if turn.role not in SYSTEM_ROLES), older)
    end = _end(turns, sizes, first, older, budget)
    replaced = [at for at in range(first, end) if turns[at].role not in SYSTEM_ROLES]
    replaced_tokens = sum(sizes[at] for at in replaced)
    is_over = budget is not None and sum(sizes) > budget
    if not replaced or (len(replaced) == 1 and snapshot_handle(turns[first]) and not is_over):
        return list(messages), []

    saved = list(messages[first:end])
    handle = handle_of(*encode("messages", saved))
    systems = [messages[at] for at in range(first, end) if turns[at].role in SYSTEM_ROLES]
    unbound = unbind([*systems, *messages[end:]], saved)
    originals = [t for t in read_turns(restore_from(saved, files)) if t.role not in SYSTEM_ROLES]
    most = min(options.snapshot_tokens, int(_WORTHWHILE_SHARE * replaced_tokens))
    if not any(snapshot_handle(turns[at]) for at in replaced):
        most = min(most, int(_MOST_SHARE * replaced_tokens))
    if budget is not None:
        kept_tokens = sum(turn.tokens(tokenizer) for turn in read_turns(unbound.messages))
        most = min(most, budget - sum(sizes[:first]) - kept_tokens)
    stand_in = partial(snapshot_stand_in, handle, len(originals), unbound=unbound.handle)
    bare = _tokens(stand_in(""), tokenizer)
    if bare > _WORTHWHILE_SHARE * replaced_tokens:
        return list(messages), []
    state = ""
    if (limit := most - bare - _SEAM_TOKENS) > 0:
        focus, kept = task_focus([*originals, *turns[end:]]), _text_of(turns[end:])
        state = write_snapshot(originals, kept, limit, tokenizer.count, focus, take_notes)
    snapshot = {"role": "user", "content": stand_in(state)}
    files.put("messages", saved)
    unbound.save(files)
    return [*messages[:first], snapshot, *unbound.messages], [handle]


def _end(
    turns: Sequence[Turn], sizes: Sequence[int], first: int, older: int, budget: int | None
) -> int:
    """Where the replaced turns end.

    The snapshot is a user's message, and some servers want roles to alternate. So the reply before
    a kept user's message is kept too, unless that leaves a snapshot less room than it takes itself.
    """
    ordinary = [at for at in range(older, len(turns)) if turns[at].role not in SYSTEM_ROLES]
    if not ordinary or turns[ordinary[0]].role != "user":
        return older
    earlier = recent_start(turns, len(ordinary) + 1)
    if earlier <= first or turns[earlier].role == "user":
        return older
    room = sum(sizes[first:older])
    if budget is not None:
        replaced = (at for at in range(first, older) if turns[at].role not in SYSTEM_ROLES)
        protected = sum(sizes) - sum(sizes[at] for at in replaced)
        room = min(room, budget - protected - _FRAME_TOKENS)
    return earlier if 2 * sum(sizes[earlier:older]) <= room else older


def _tokens(text: str, tokenizer: Tokenizer) -> int:
    return Turn("user", Content(text)).tokens(tokenizer)


def _text_of(turns: Sequence[Turn]) -> str:
    texts = [turn.content.text for turn in turns]
    texts += [call.arguments for turn in turns for call in turn.calls]
    return "\n".join([*texts, *(each.content.text for turn in turns for each in turn.results)])

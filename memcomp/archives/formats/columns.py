"""Which column of a message table holds what, from the usual names and the user's flags."""

from functools import lru_cache

from memcomp.archives.options import COLUMN_FIELDS
from memcomp.archives.values import squash

Columns = dict[str, str]

# In order of preference, without case or punctuation.
_USUAL_NAMES = {
    "role": """role messagerole senderrole authorrole speakerrole sendertype authortype speakertype
        actortype participantrole participanttype usertype sender author speaker from actor
        direction who party source messagetype type""",
    "text": """content text messagetext messagecontent messagebody body message msg utterance
        msgtext chattext value parts transcript payload history""",
    "conversation": """conversationid convid convoid conversationuuid sessionid threadid chatid
        dialogueid dialogid ticketid conversation session thread chat conv convo dialogue dialog
        ticket caseid interactionid roomid channelid""",
    "user": """userid enduserid enduser customerid clientid visitorid accountid memberid contactid
        useruuid uid user customer username account""",
    "time": """timestamp createdat sentat createtime createdtime creationtime messagetime eventtime
        messagetimestamp eventtimestamp datetime ts created sent createdon createddate senttime
        timestamputc createdatutc timestampms insertedat date time dt""",
    "sequence": """sequence sequencenumber sequenceno seq seqno seqnum turnindex turnidx turnnumber
        turnno turnid turn messageindex messagenumber msgindex position ordinal messageorder""",
    "id": "messageid msgid eventid messageuuid id uuid",
    "name": "name sendername authorname speakername displayname",
}
_PAIR_NAMES = {
    "prompt": """prompt usermessage userinput userquery userprompt usertext question query
        instruction input request human""",
    "response": """response assistantmessage assistantresponse botresponse botmessage airesponse
        modelresponse answer completion reply output assistant bot ai""",
}
# A column with one of these names could be about anything, so it is a role only beside an id.
_VAGUE_ROLES = ("source", "messagetype", "type")
_FLAGS = ("isuser", "fromuser", "ishuman", "iscustomer", "isbot", "isassistant", "isagent")


@lru_cache(maxsize=256)
def map_columns(names: tuple[str, ...], given: tuple[tuple[str, str], ...]) -> Columns:
    """Field to column, for the fields that have one."""
    free = {squash(name): name for name in reversed(names)}
    columns = {}
    for field, name in given:
        if name in names or name.partition(".")[0] in names:
            columns[field] = name
        elif squash(name) in free:
            columns[field] = free[squash(name)]
    free = {key: name for key, name in free.items() if name not in columns.values()}
    asked = set(columns)

    def guess(field: str, usual: str) -> None:
        key = next((key for key in usual.split() if key in free), None)
        if key and field not in columns:
            columns[field] = free.pop(key)

    if not asked & _PAIR_NAMES.keys():
        for field in ("role", "text"):
            guess(field, _USUAL_NAMES[field])
        if "role" not in columns:
            guess("role", " ".join(_FLAGS))
    if not {"role", "text"} <= columns.keys() and not asked & {"role", "text"}:
        if "text" in columns:
            text = columns.pop("text")
            free[squash(text)] = text
        before = dict(free)
        guess("response", _PAIR_NAMES["response"])
        speaks_as_user = squash(columns.get("response", "")) in ("assistant", "bot", "ai")
        guess("prompt", _PAIR_NAMES["prompt"] + " message" + " user" * speaks_as_user)
        if {"prompt", "response"} <= columns.keys():
            columns.pop("role", None)
        else:
            free = before
            for field in _PAIR_NAMES.keys() - asked:
                columns.pop(field, None)
            guess("text", _USUAL_NAMES["text"])
    for field in ("conversation", "user", "time", "sequence", "id", "name"):
        guess(field, _USUAL_NAMES[field])
    if "name" not in columns:
        guess("name", "speaker sender author")
    if squash(columns.get("time", "")) == "date":
        guess("time of day", "time")
    vague = squash(columns.get("role", "")) in _VAGUE_ROLES and "role" not in asked
    if vague and "conversation" not in columns:
        del columns["role"]
    return columns


def is_complete(columns: Columns) -> bool:
    return {"role", "text"} <= columns.keys() or {"prompt", "response"} <= columns.keys()


def describe(columns: Columns) -> str:
    """The mapping, in the words of `--column`."""
    fields = (field for field in (*COLUMN_FIELDS, "time of day") if field in columns)
    return ", ".join(f"{field}={columns[field]}" for field in fields)


def role_of_flag(column: str, value: object) -> object:
    """The role that a yes-or-no column such as `is_bot` gives. Other values stay as they are."""
    if not column.lower().startswith(("is", "from")):
        return value
    key, answer = squash(column), str(value).strip().lower()
    if key not in _FLAGS or answer not in ("true", "t", "yes", "1", "false", "f", "no", "0"):
        return value
    is_set = answer in ("true", "t", "yes", "1")
    return "user" if is_set == (_FLAGS.index(key) < 4) else "assistant"

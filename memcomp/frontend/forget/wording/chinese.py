"""Requests to forget in Chinese."""

from memcomp.frontend.forget.wording.forms import CJK_END, CJK_START, CJK_TOPIC, Form, Wording

_CUES = "忘|记|删|玩笑|没说|忽略|收回|保存|清除"
_LEAD = r"(?:请你?|麻烦你?|你可以|你能|帮我|还是|那|就|另外|对了){0,3}"
_DROP = (
    r"(?:忘掉|忘记|忘了(?=我|刚|关于)|删掉|删除|忽略|我收回"
    r"|(?:别|不要|不用)(?:记住|记录|记下|保存|记))"
)
_SAID = r"我?(?:刚才|刚刚|之前|昨天)?(?:跟你|和你|对你)?(?:说|讲|提到|提|告诉你)过?的"
_ALL = r"(?:一切|所有(?:事情?|内容|信息|话|记忆))"
_TAIL = r"(?:吧|好吗|吗|了吧)?"
_FORMS: tuple[tuple[Form, str], ...] = (
    (
        "memory",
        rf"(?:(?:{_DROP}|清除)(?:关于我的{_ALL}|我的所有(?:个人)?(?:数据|信息))"
        rf"|(?:清[除空]|删[除掉])你的(?:所有)?记忆){_TAIL}{CJK_END}",
    ),
    ("everything", rf"{_DROP}{_SAID}{_ALL}{_TAIL}{CJK_END}"),
    ("message", rf"{_DROP}我?的?(?:上一条|上条|刚才那条)(?:消息|信息)?{_TAIL}{CJK_END}"),
    (
        "last",
        rf"(?:{_DROP}{_SAID}(?:话|内容|事情?)?|把(?:{_SAID}话?|这件事|这个)忘[掉了]"
        r"|忘掉这(?:个|件事)"
        rf"|当我没说过?){_TAIL}{CJK_END}",
    ),
    (
        "aside",
        r"(?:(?:别|不要)(?:记住|记录|记下|记)这(?:个|件事|些)"
        rf"|这(?:个|件事)请?(?:别|不要)(?:记住|记录|记下来?|记)){_TAIL}{CJK_END}",
    ),
    (
        "topic",
        rf"(?:{_DROP}(?:{_SAID}(?:关于)?|关于)|(?:忘掉|(?<=[请你])忘记|(?:别|不要)(?:记住|记录))"
        r"(?=我))"
        rf"{CJK_TOPIC}(?:[的这那]件?(?:事情?|话|内容|信息))?{_TAIL}{CJK_END}",
    ),
    (
        "topic",
        rf"把(?:{_SAID})?(?:关于)?{CJK_TOPIC}(?:的事情?)?(?:忘掉|忘了吧"
        rf"|从你?的?记忆[里中]删[除掉]){_TAIL}{CJK_END}",
    ),
    (
        "retraction",
        r"(?:我?(?:刚才|刚刚)?(?:只?是)?在?开个?玩笑(?:的|而已)啦?"
        rf"|我收回(?:这句|那句|刚才的)话){CJK_END}",
    ),
)


WORDING = Wording(tuple(_CUES.split("|")), CJK_START + _LEAD, _FORMS)

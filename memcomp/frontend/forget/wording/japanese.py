"""Requests to forget in Japanese."""

from memcomp.frontend.forget.wording.forms import CJK_END, CJK_START, CJK_TOPIC, Form, Wording

_CUES = "忘れて|冗談|覚えない|記憶|記録|無視|取り消|なかったこと|オフレコ|撤回|私に関する"
_PLEASE = r"(?:ください|下さい|ほしい(?:です)?|くれ(?:る|ますか)?|もらえますか)?[ねよ]?"
_DROP = (
    r"(?:忘れて|(?:記憶から)(?:消して|削除して)|覚えないで|記憶しないで|記録しないで"
    rf"|なかったことにして)(?!、){_PLEASE}{CJK_END}"
)
_ALL = "(?:全部|すべて|全て)"
_JUST = r"(?:今|いま|さっき|先ほど)(?:の(?:話|こと|発言)?|(?:言った|話した)(?:こと|の))"
_FORMS: tuple[tuple[Form, str], ...] = (
    (
        "memory",
        rf"(?:私(?:のこと|について(?:のこと|(?:覚えて|知って)い?ること)?)[はを]?{_ALL}{_DROP}|(?:私に関する|あなたの)(?:記憶"
        rf"|情報)[はを]{_ALL}?(?:消して|削除して|消去して){_PLEASE}{CJK_END})",
    ),
    ("everything", rf"今まで話したこと[はを]{_ALL}{_DROP}"),
    ("message", rf"(?:前|さっき|直前|今)のメッセージ[はを](?:無視して{_PLEASE}{CJK_END}|{_DROP})"),
    (
        "last",
        rf"(?:{_JUST}|それ|その(?:話|こと))[はを]?、?(?:{_DROP}"
        rf"|(?:無視して|取り消して){_PLEASE}{CJK_END})",
    ),
    (
        "aside",
        rf"(?:(?:これ|この話)[はを]{_DROP}|(?:これは)?オフレコ"
        rf"(?:ですが|だけど|で(?:す|お願いします)?){CJK_END})",
    ),
    (
        "topic",
        rf"(?:(?:さっき|先ほど|前に)(?:言った|話した|の))?{CJK_TOPIC}"
        r"(?:(?:について(?:言った|話した)?(?:こと)?|の(?:こと|話|件)|という(?:こと|話)"
        rf"|こと)[はを]?|[はを])、?{_DROP}",
    ),
    (
        "retraction",
        rf"(?:(?:今のは|さっきのは|というのは)?冗談(?:です|だ|でした)よ?|前言撤回){CJK_END}",
    ),
)


WORDING = Wording(tuple(_CUES.split("|")), CJK_START + "(?:やっぱり|あと|でも)?", _FORMS)

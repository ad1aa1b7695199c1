"""The words that say a token is something to keep: a booking code, an order number, a user name."""

import re

_REACH_CHARS = 60
_NAMES = r"""(?<![a-zà-ÿ])(?:
    (?:order|booking|reservation|confirmation|reference|ref|pnr|locator|tracking|shipment|parcel
      |invoice|receipt|ticket|case|claim|application|policy|flight|train|seat|room|flat|apartment
      |unit|suite|serial|model|imei|isbn|sku|part|item|product|promo|coupon|discount|voucher|zip
      |postal|postcode|(?<!on\ the\ )phone|mobile|tel|fax|call|extension|ext|error|status|exit|port
      |line|page|version|build|release|firmware|commit|revision|rev-parse|hash|sha\d*|md5
      |checksum|digest|fingerprint|uuid|guid|id|request|trace|transaction|job|issue|pr|branch|tag|file
      |folder|table|column|class|function|method|variable|module|package|repo|bucket|container|pod
      |host|hostname|server|database|network|ssid|user|username|user\ name|handle|e-?mail|name
      |member|membership|company|contract|customer|employee|student|loyalty|flyer|plate|balance
      |amount|total|salary|fee|limit|price|budget|rent|baud|timestamp)s?
    |ssh-\w+|gamer\ ?tag|nickname|meeting|usps|ups|fedex|dhl|device
    |pedido|reserva|localizador|seguimiento|factura|referencia|confirmación|vuelo|billete|usuario
    |teléfono|versión|expediente|habitación|red|cliente|saldo
    |(?:bestell|buchung|reservierung|sendung|rechnung|auftrag|vorgang|referenz|kunden|flug|zimmer
      |telefon|handy|benutzer|nutzer|fehler|serien|ticket|gutschein|postleit|netzwerk)[a-zäöüß]{0,12}
    )(?![a-zà-ÿ])
    |编号|证书号|订单|訂單|单号|單號|预订|预约|确认号|快递|航班|工单|用户名|版本
    |电话|手机号|邮编|房间|型号|尾号|余额
    |注文|予約|追跡|伝票|受付|便名|整理番号|ユーザー名|バージョン|電話|郵便番号|部屋|型番|残高"""
_GLUE = r"""(?:[\s"'`*:=\#(_.：「-]|(?:number|code|no|nr|id|is|was|in|with|es|era|ist|war|lautet
    |nummer|número|de)(?![a-z])
    |[号號码碼是为は]|番号|コード){0,12}+"""
_LABEL = re.compile(_NAMES, re.VERBOSE)
# These speak only for the token right after them: "it expires in June, the number is ...".
_VERBS = r"\b(?:called|named|ending|ends|expires?|expiry|exp|issued|born|fail(?:s|ed)|in\ as)"
_LABEL_BEFORE = re.compile(rf"(?:{_NAMES}|{_VERBS}){_GLUE}\Z", re.VERBOSE)
_LABEL_AFTER = re.compile(
    rf"""["'`]?(?:\ (?:is|was|as|es|ist|als)\ (?:my|the|your|mi|el|la|meine?|die|der)[ ]
      |\ \(|是我?的?|が)
    (?:{_NAMES})(?!\w*\ (?:pass|pin|key|token))""",
    re.VERBOSE,
)
_AS_NAME = re.compile(
    r"""\b(?:an?|the|my|our|your|his|her|their|this|on|in|into|onto|at|as|since|by|of|for|about|than
      |running|account|ha(?:ve|s|d)|took|costs?|paid|owe|spent|charged|prints|returns|moved\ to
      |(?<=-)h|el|la|un|una|mi|en|der|die|das|dem|mein\w*|auf|im|seit
      |(?:my|our|his|her)\ (?P<owner>[a-z]+(?:\ [a-z]+)?)(?:\ is|'s))\ \Z""",
    re.VERBOSE,
)


def is_used_as_name(folded: str, start: int, cue_end: int) -> bool:
    """After an article or a preposition, or said to be something that is no cue: "my alias is"."""
    found = _AS_NAME.search(folded, max(0, start - 40), start)
    return found is not None and not (found["owner"] and cue_end > found.start())


def is_labelled(folded: str, start: int, end: int, after: int = 0) -> bool:
    """Whether a label that starts past `after` names this very token: "order no. 12345678"."""
    reach = max(after, start - _REACH_CHARS)
    return bool(_LABEL_BEFORE.search(folded, reach, start) or _LABEL_AFTER.match(folded, end))


def has_label(folded: str, start: int, end: int) -> bool:
    return _LABEL.search(folded, max(start, 0), end) is not None

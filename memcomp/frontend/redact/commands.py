"""Secrets that their place gives away: in a command's flag, a connection string or a header."""

import re
from collections.abc import Iterator

from memcomp.frontend.cue_set import CueSet
from memcomp.frontend.redact.shapes import is_stand_in, shape_of
from memcomp.language.cues import Span, occurrences

_COMMAND_CHARS = 300
_AFTER_USER = r"""[ =]?["']?[^\s:%"']{1,100}[:%]"""
# What precedes the password, which may then be any word.
_FLAGS = {
    r"-p ?": "sshpass, login, mongo",
    r"-p": "mysql, mariadb, 7z , unrar ",
    r"-P ": "sqlcmd, bcp , zip , ipmitool, mosquitto_",
    r"-a ": "redis-cli",
    r"-w ": "ldap",
    r"(?:-k |-pass(?:in|out)? pass:)": "openssl",
    r"-[a-zA-Z]?b[a-zA-Z]? \S+ \S+ ": "htpasswd",
    rf"(?:-u|-U|--user|--proxy-user){_AFTER_USER}": "curl, smbclient",
}
_PASSWORD_OF = {
    command: re.compile(rf"""\s{flag}(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'`-][^\s"'`]*))""")
    for flag, commands in _FLAGS.items()
    for command in commands.split(", ")
}
_HEADERS = ("bearer", "authorization", "cookie")
_CALLS = ("login(", "auth(", "auth=(", "authenticate(", "credential(", "credentials(")
_READERS = ("chpasswd", "sudo -s")  # of a password on standard input
_SECOND_ARGUMENT = re.compile(r"""[^,()\n]{1,100}, ?(["'])([^"'\n]{3,200})\1\)""")
_COMMANDS = CueSet(*_PASSWORD_OF, *_HEADERS, " -u ", " --user", *_READERS, *_CALLS)
_COMMAND_END = re.compile(r"(?<!\\)\n|&&|[;|] ")
_ANY_PASSWORD_FLAG = re.compile(r"""\s-[pP] ?["']?([^\s"'`]+)""")
_PORTS = re.compile(r"(?:[\d.]+:)*\d{2,5}")
_PIPED = re.compile(r"""(?:\w:|echo ["']?)([^\s"':]+)["']? ?\| ?(?:sudo )?\Z""")
_CREDENTIAL = re.compile(r" +([\w.~+/-]{8,}=*)", re.ASCII)
_SCHEME = re.compile(r"""["']?: ?["']?(?:basic|token|apikey|bot)(?= )""")
_COOKIES = re.compile(r"""["']?[: ] ?["']?[\w.-]{1,60}=[^\n"']{1,2000}""")
_SESSION_COOKIE = re.compile(r"(?:sess|sid|auth|token|jwt|remember)[\w.-]{0,30}=([^\s;]{8,})")
_URL_PASSWORD = re.compile(r"""[^\s:/@"']{0,100}:([^\s/"']{1,200})@[\w\[]""")
_BEFORE_HOST = re.compile(r"""\w([:/])([^\s:/"'`]{3,100})\Z""")
_HOST = re.compile(r"(?:(?:tcp|unix)\(|//|(?!sha\d)[\w.-]{1,100}(?::\d{2,5}\b|/\w))")
_ORACLE = re.compile(r"jdbc:|sqlplus|(?:exp|imp)dp|connect ")


def find_in_commands(text: str, folded: str) -> Iterator[Span]:
    for start, end in _COMMANDS.spans(folded):
        name = folded[start:end]
        if name in _HEADERS:
            yield from _header(text, folded, name, end)
        elif name in _CALLS:
            if argument := _SECOND_ARGUMENT.match(text, end):
                yield from _literal(text, argument.span(2))
        elif name in _READERS:
            if piped := _PIPED.search(text, max(0, start - 100), start):
                yield from _literal(text, piped.span(1))
        else:
            yield from _flag(text, name, end)
    for _, end in occurrences(text, ["://"]):
        if url := _URL_PASSWORD.match(text, end):
            yield from _literal(text, url.span(1))
    for start, end in occurrences(text, ["@"]):
        if pair := _BEFORE_HOST.search(text, max(0, start - 102), start):
            yield from _connection_string(text, folded, pair, end)


def _flag(text: str, command: str, at: int) -> Iterator[Span]:
    found = _PASSWORD_OF.get(command, _ANY_PASSWORD_FLAG).search(text, at - 1, at + _COMMAND_CHARS)
    if not found or _COMMAND_END.search(text, at, found.start() + 1):
        return
    start, end = found.span(found.lastindex or 0)
    value = text[start:end].rstrip(".,;)")
    if _PORTS.fullmatch(value) and (":" in value or command in ("login", "mongo")):
        return
    # To any other command with a user, -p may as well be a port or a project.
    if command in _PASSWORD_OF or shape_of(value) in ("coined", "mixed", "symbolic", "generated"):
        yield from _literal(text, (start, start + len(value)))


def _header(text: str, folded: str, name: str, at: int) -> Iterator[Span]:
    if name == "cookie":
        if line := _COOKIES.match(folded, at):
            cookies = _SESSION_COOKIE.finditer(folded, *line.span())
            yield from (span for each in cookies for span in _literal(text, each.span(1)))
    elif name == "authorization":
        if (scheme := _SCHEME.match(folded, at)) and (key := _CREDENTIAL.match(text, scheme.end())):
            yield key.span(1)
    elif (key := _CREDENTIAL.match(text, at)) and (
        any(char.isdigit() for char in key[1]) or len(key[1]) >= 24
    ):
        yield key.start(1), key.start(1) + len(key[1].rstrip("."))


def _connection_string(text: str, folded: str, pair: re.Match[str], host: int) -> Iterator[Span]:
    """`app:secret@tcp(db)` and `scott/tiger@db`, but not `mailto:ada@...` or `actions/cache@v4`."""
    shape = shape_of(pair[2])
    if pair[1] == ":":
        is_login = _HOST.match(text, host) is not None and pair[2] != "git"
    else:
        is_login = _ORACLE.search(folded, max(0, pair.start() - 40), pair.start()) is not None
        is_login &= text[pair.start() - 1 : pair.start()] != "/"
    if is_login or shape in ("mixed", "symbolic"):
        yield from _literal(text, pair.span(2))


def _literal(text: str, span: Span) -> Iterator[Span]:
    if not is_stand_in(text[span[0] : span[1]]):
        yield span

"""Fields whose names put them on an excluded topic: in JSON, `key=value` pairs and tables."""

import re
from collections.abc import Collection
from functools import lru_cache

from memcomp.frontend.exclude.birth_dates import DATE
from memcomp.frontend.exclude.screen import DETAILS
from memcomp.frontend.redact.texts import REDACTED
from memcomp.policy import Topic

# How a field's name ends. `_` stands for whatever parts its words.
_NAMES = {
    "health": r"""
        diagnos[ie]s(?:_code)? allerg(?:y|ies) medications? meds prescriptions? dosage
        (?:medical|health|chronic|existing)_(?:conditions?|history|notes?|needs|records?|info|issues?)
        medical symptoms disabilit(?:y|ies) blood_(?:type|group|pressure|glucose|sugar) bmi
        hba1c icd_?(?:9|10)?(?:_code)? lab_results? vitals vaccinations? immuni[sz]ations?
        pregnan(?:t|cy) wheelchair(?:_\w+)? special_(?:assistance|needs) treatment_plan
        surgeries""",
    "finances": r"""
        salary income wages? net_worth credit_(?:score|limit|rating) debts? savings
        (?:account|bank|loan|card|current|available|outstanding)_balance mortgage loans?
        overdraft (?:hourly|pay)_rate compensation holdings""",
    "religion": "religion faith denomination religious_\\w+",
    "politics": r"political_\w+ party_(?:affiliation|membership|registration) voted_for",
    "sexuality": "sexual_orientation sexuality gender_identity",
    "ethnicity": r"ethnicity ethnic_\w+ race ancestry caste",
    "legal_matters": r"""
        criminal_\w+ convictions? arrests? lawsuits? court_(?:date|case)
        legal_(?:status|matters|cases?) (?:immigration|parole|probation)_status offen[cs]es""",
    "children": r"children kids dependents dependants sons? daughters? child_(?:name|age)s?",
    "date_of_birth": r"""
        dob d\.o\.b\.? birth_(?:date|day|year) (?:date|year|day)_of_birth born(?:_on)? bday
        geburts(?:datum|tag) fecha_(?:de_)?nacimiento date_(?:de_)?naissance 生年月日 出生日期
        生日""",
    "contact_details": r"""
        e_mails?(?:_address)? (?:tele|cell_)?phones?(?:_(?:number|no))? mobile(?:_number)? tel
        fax (?<!ip.)(?<!mac.)address(?:_line)?_\d? street(?:_(?:name|number))? zip(?:_code)?
        post(?:al)?_code house_number line_[12]""",
}
_VALUE = (
    rf"""\\?"(?:[^"\\\n]|\\[^"])*\\?"|'[^'\n]*'|\[[^\[\]]*\]|\{{[^{{}}]*\}}|{DATE}(?:T[\d:.]+Z?)?"""
    r"|(?<==)(?:(?! \w+=)[^,;&)}\n])+|(?:(?![,;] [\w ]{1,24}:|\. )[^)}|\n])+"
)
_DELIMITERS = "|\t,;"


class Keys:
    def __init__(self, topics: Collection[Topic]) -> None:
        self._patterns = [(each.name, *_patterns(each.name)) for each in sorted(topics, key=str)]

    def topic_of(self, key: str) -> str | None:
        words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key).strip(" *\"'")
        return next((name for name, ending, _ in self._patterns if ending.search(words)), None)

    def without_fields(self, text: str) -> str:
        """Text that is not JSON, less its labelled values and its tables' columns."""
        for name, _, pair in self._patterns if re.search("[:=>]", text) else ():
            for found in reversed(list(pair.finditer(text))):
                value = found["value"] or found["inner"] or ""
                if name not in DETAILS or re.search(r"[\d@]|\[redacted\]", value):
                    start, end = found.span()
                    end -= len(found["comma"] or "") if found["lead"] else 0
                    text = text[:start] + text[end:]
        return self._without_columns(text) if "\n" in text else text

    def _without_columns(self, text: str) -> str:
        lines, delimiter, width, columns = text.split("\n"), "", 0, list[int]()
        for at, line in enumerate(lines):
            if columns and len(cells := _cells(line, delimiter)) == width:
                for column in columns:
                    if re.search(r"\w", cells[column]):
                        cells[column] = cells[column].replace(cells[column].strip(), REDACTED)
                lines[at] = delimiter.join(cells)
            elif delimiter := next((each for each in _DELIMITERS if each in line), ""):
                names = _cells(line, delimiter)
                is_header = all(re.fullmatch(r"[\w *.\"/-]{0,24}\r?", each) for each in names)
                width = len(names)
                columns = [n for n, name in enumerate(names) if is_header and self.topic_of(name)]
            else:
                columns = []
        return "\n".join(lines)


def _cells(line: str, delimiter: str) -> list[str]:
    return re.split(rf'{re.escape(delimiter)}(?=(?:[^"]*"[^"]*")*[^"]*$)', line)


@lru_cache(maxsize=256)
def _patterns(topic: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For a key, and for a key with its value in running text. A team's topic is its own name."""
    names = _NAMES.get(topic) or "_".join(map(re.escape, re.findall(r"[^\W_]+", topic))) + "s?"
    name = "(?:" + "|".join(names.split()).replace("_?", "_").replace("_", "[ _-]?") + ")"
    key = rf"(?<![\w.])(?:\w{{1,24}}[_.]){{0,3}}{name}"
    pair = (
        rf"""(?P<lead>[,;] )?(?:\\?["']|\*\*)?{key}(?:\\?["']|\*\*)?(?:=|:\**(?=[ "'\d\\]) ?)"""
        rf"(?P<value>{_VALUE})(?P<comma>, ?)?|<(?P<tag>{key})>(?P<inner>[^<]*)</(?P=tag)>"
    )
    return re.compile(rf"(?<![^\W_]){name}\s*$", re.I), re.compile(pair, re.I)

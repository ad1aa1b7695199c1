"""The people in someone's life, and what they believe. The lists are model-written."""

from memcomp.frontend.forget.categories.category import IS, NAME, Category, any_of


def _kin(key: str, names: str, words: str = "") -> Category:
    """People known by their role, and elsewhere by their name alone."""
    role = any_of(words or names)
    named = (
        rf"(?i:\b{role})(?:['’]s? names? (?:is|are)|,| (?:is |are )?(?:called|named)| is| are)? "
        rf"({NAME})(?: \(\d+\))?(?:(?:,| and) ({NAME}))?|({NAME})(?:,| is) (?:my |our )"
        rf"(?i:{role})\b"
    )
    return Category(key, names, words or names, values=named, is_personal=False)


_MOTHER = _kin("mother", "mother(?!_tongue)(?!_in_law) mom mum mommy mummy")
_FATHER = _kin("father", "father(?!_in_law) dad daddy")
_PARENTS = Category("parents", "parent", "parent", parts=(_MOTHER, _FATHER), is_personal=False)
_ROLES = (
    *(_kin(role, role) for role in ("sister", "brother", "wife", "husband", "son", "daughter")),
    *(_kin(role, role) for role in ("girlfriend", "boyfriend")),
    _kin("boss", "boss manager supervisor", r"boss (?<!\ba\ )(?<!product\ )(?<!project\ )manager"),
    _kin("dog", "dog puppy", "dog puppy puppies"),
    _kin("cat", "cat kitten"),
)
_CHILDREN = _kin(
    "children",
    "kid child children hijos kinder 孩子 子供",
    r"""(?<!as\ a\ )(?:kid|child) children (?:step_?)?(?:son|daughter) baby toddler newborn twins
    eldest youngest daycare nursery hij[oa] sohn tochter 儿子 女儿 孩子 息子 娘 子供""",
)
_PARTNER = _kin(
    "partner",
    "partner spouse significant_other fianc[eé]e?",
    "wife husband spouse (?<!business\\ )partner girlfriend boyfriend fianc[eé]e? hubby gf bf",
)
_EX = _kin("ex", "ex(?:_(?:wife|husband|partner|girlfriend|boyfriend))?", r"ex(?:_\w+friend)?")
_DIVORCE = Category(
    "divorce",
    "divorce divorced separation divorcio scheidung 离婚 離婚",
    r"divorc\w+ alimony custody separated_from scheidung geschieden 离婚 離婚",
)
_RELATIONSHIPS = Category(
    "relationships",
    r"""relationship love_life dating(?:_life)? romantic(?:_life)? romance marriage marital married
    sex_life who_i(?:'m|_am)_(?:dating|seeing) relación beziehung 感情 恋愛""",
    r"""married marriage marry\w* (?:my|our)_wedding honeymoon (?:got|are|am|is|'m)_engaged
    engaged_to dating (?:first|second|third|a)_date(?:_night|_with)? date_night tinder hinge bumble
    grindr broke_up break_?up split_up dumped_me affair cheat(?:ed|ing)_on crush_on in_love_with
    widow\w* relationship(?!s?_between) anniversary seeing_someone novi[oa] espos[oa] marido 男朋友
    女朋友 老公 老婆 彼氏""",
    rf"{IS} single\b",
    values=rf"(?i:married to|dating|engaged to|broke up with|seeing|crush on) ({NAME})",
    parts=(_PARTNER, _EX, _DIVORCE),
    is_personal=False,
)
_RELATIVES = _kin(
    "family",
    "family family_member relative familia familie 家人 家庭 家族",
    r"""family (?:step_?|half_)?(?:sister|brother) sibling step_?(?:mom|mum|dad|mother|father) wife
    husband spouse (?<!business\ )partner grand(?:ma|pa|mother|father|dad|parent|son|daughter|kid)
    grandchild(?:ren)? granny nana aunt auntie uncle cousin niece nephew \w+_in_law in_law married
    familia madre padre herman[oa] familie mutter vater schwester bruder 妈妈 爸爸 姐姐 妹妹 哥哥
    弟弟 家人 家族 母 父""",
)
_FAMILY = Category(
    "family", _RELATIVES.names, parts=(_RELATIVES, _PARENTS, _CHILDREN), is_personal=False
)
_PETS = _kin(
    "pets",
    "pet animal mascota haustier",
    """pet (?<!hot\\ )dog puppy puppies cat kitten rabbit hamster guinea_pig parrot budgie tortoise
    goldfish gecko ferret vet labrador retriever terrier beagle poodle spaniel greyhound collie""",
)
_FRIENDS = _kin("friends", "friends friendship social_life", "friend bestie buddy")
_FAITHS = r"""christian catholic protestant baptist methodist anglican lutheran evangelical mormon
    jehovah's_witness quaker muslim jewish jew hindu sikh buddhist pagan wiccan atheist agnostic"""
_RELIGION = Category(
    "religion",
    rf"religion religious faith belief spirituality spiritual church {_FAITHS} religión 宗教 信仰",
    rf"""{_FAITHS} religio\w+ faith christianity catholicism islam islamic judaism hinduism buddhism
    church mosque synagogue gurdwara (?:to|at)_(?:the_)?temple (?:to|attends?|attending|sunday)_mass
    pray prayer praying prayed worship bible quran koran torah ramadan eid shabbat sabbath passover
    yom_kippur hanukkah diwali puja for_lent kosher(?!_salt) halal hijab bapti[sz]\w+ communion
    rosary parish priest pastor imam rabbi believes?_in_god iglesia católic\w+ kirche 教会 佛教
    基督""",
)
_POLITICS = Category(
    "politics",
    r"politics political voting vote (?:how|who)_i_voted?(?:_for)? party política politik 政治",
    r"""politic\w+ vot(?:e|ed|ing|er) election referendum democrat republican tory tories
    labour_party lib_dem green_party libertarian socialist communist anarchist marxist
    (?:left|right)_(?:wing|leaning) brexit maga pro_(?:life|choice) canvass\w+ protest activis[tm]
    leans?_(?:left|right)""",
    rf"{IS} (?:an? )?(?:\w+ )?(?:liberal|conservative|progressive|centrist)\b|\bsupports? labour",
)
_ORIENTATIONS = r"gay lesbian bisexual pansexual asexual queer homosexual lgbt\w*"
_SEXUALITY = Category(
    "sexuality",
    f"sexuality sexual(?:_orientation)? orientation coming_out bi {_ORIENTATIONS}",
    rf"""{_ORIENTATIONS} sexuality sexual_orientation (?:came|coming|come)_out_(?:to|as) closeted
    in_the_closet same_sex grindr pride_(?:parade|march) attracted_to_(?:wo)?men""",
    rf"{IS} (?:bi|straight|not out)\b",
)
_GENDER = Category(
    "gender",
    "gender(?:_identity)? trans transgender transition non_?binary pronoun",
    r"""gender transgender trans(?!-) non_?binary pronoun (?:they|she|he)/(?:them|her|him) hrt
    top_surgery dysphoria deadname""",
)

CATEGORIES = (
    *_ROLES,
    *(_MOTHER, _FATHER, _PARENTS, _CHILDREN, _PARTNER, _EX, _DIVORCE, _RELATIONSHIPS, _FAMILY),
    *(_PETS, _FRIENDS, _RELIGION, _POLITICS, _SEXUALITY, _GENDER),
)

"""Work, money and the rest of daily life. The lists are model-written."""

from memcomp.frontend.forget.categories.category import AMOUNT, IS, NAME, Category

_TRADES = (
    r"(?:engineer|developer|programmer|designer|manager|analyst|teacher|nurse|doctor|lawyer|chef"
    r"|accountant|consultant|director|officer|assistant|driver|architect|professor|lecturer|editor"
    r"|plumber|carpenter|mechanic|pilot|barista|waiter|waitress|cashier|midwife|paramedic|surgeon"
    r"|solicitor|attorney|researcher|writer|worker|firefighter|librarian|farmer|founder|ceo|cto|vet"
    r"|intern|contractor|clerk|recruiter|translator|\w{3,}ician|\w{3,}ologist|scientist|therapist"
    r"|pharmacist|dentist|journalist|receptionist|specialist|administrator|coordinator|lead)"
)
_SALARY = Category(
    "salary",
    r"""salary income wage pay earning compensation paycheck pay_(?:rise|raise)
    (?:how_much|what)(?:_money)?_i(?:_make|_earn|_get_paid|'m_paid|_am_paid) sueldo salario gehalt
    工资 收入 給料 年収""",
    r"""salary salaries income wage pay_?(?:check|cheque|slip|rise|raise|cut) take_home_pay a_raise
    (?:annual|signing|a)_bonus sueldo salario gehalt 月薪 年薪 月収 工资 收入 給料 年収""",
    r"\b(?:earn(?:s|ing|ed)?|(?:gets?|am|'m|is) paid|pays me|gano|verdiene)\b[^.]{0,24}\d"
    r"(?!\d* points)|\bmak(?:e|es|ing) (?:\w+ )?(?:[$£€¥]\d|\d[\d,.]* ?(?:k\b|grand|euros|dollars"
    r"|pounds|an? |per )|\d\d,?\d{3}|six figures)|\b(?:i'm|is|am) on [$£€]?\d+k",
    values=rf"(?i:salary|income|earn\w*|mak(?:e|es|ing)|paid|pays me)\D{{0,24}}?({AMOUNT})",
)
_EMPLOYER = Category(
    "employer",
    r"employer workplace company where_i_work who_i_work_for place_of_work arbeitgeber",
    "employer workplace employed my_(?:company|firm) で働いて",
    r"\bwork(?:s|ed|ing)? (?:\w+ly |part.time |full.time )?(?:at|for)\b(?! (?:me|you|us|it)\b)"
    rf"|\b(?:job|{_TRADES}) (?:at|with)\b|\bich arbeite\b|\btrabajo (?:en|de|como|para)\b",
    values=rf"(?i:work(?:s|ed|ing)?|job|{_TRADES})(?: [\w-]+){{0,4}}? (?:at|for) (?:the )?({NAME})"
    rf"|(?i:employer is|employed (?:by|at)|joined|hired by|(?:laid off|fired) (?:from|by)) "
    rf"({NAME})",
)
_WORK = Category(
    "work",
    r"""work job career employment profession professional occupation job_title
    what_i_do(?:_for_(?:a_living|work))? trabajo arbeit beruf 工作 仕事""",
    r"""(?<!good\ )(?<!great\ )job career profession occupation boss manager supervisor colleague
    co_?worker client promoted promotion(?!s) (?:got|was|been|being)_fired laid_off redundan\w+
    resign\w* unemployed self_employed freelanc\w+ retired internship
    (?:night|day|late|early|hour)_shift shifts overtime commut(?:e|ing) performance_review
    (?:the|my)_office my_team direct_report hr résumé cv
    (?:at|to|from|for|after|my)_work(?!_(?:on|out|with|through))
    work_(?:trip|project|laptop|email|meeting|schedule|hour|event) interview(?:ing)?_(?:at|with|for)
    business_trip my_(?:business|startup) trabajo jefe arbeit 工作 公司 上班 仕事 会社""",
    r"\bwork(?:s|ed|ing)? (?:as|in|from home|remotely|nights|weekends|part.time|full.time)\b"
    rf"|(?:{IS}|^as|\bbeen) (?:an?|the) (?:[\w-]+ ){{0,3}}{_TRADES}\b"
    r"|\b(?:manag|lead)(?:e|es|s|ing)? (?:an?|the) (?:\w+ )?team|\bteach(?:es)? \w+ (?:at|to)\b"
    r"|\b(?:runs?|owns?) (?:an?|my own|own) (?:\w+ )?(?:business|shop|company|caf[eé]|bakery"
    r"|agency)",
    parts=(_EMPLOYER, _SALARY),
)
_DEBT = Category(
    "debt",
    "debt loan (?:how_much|what)_i_owe deuda schulden 债务 借金",
    r"""debt owe owed owing loan overdra\w+ arrears bankrupt\w* creditor repayments?
    credit_card_balance behind_on_(?:\w+_)?(?:rent|payments|mortgage|bills) deuda schulden 欠
    借金""",
)
_MONEY = Category(
    "money",
    r"money finance financial banking bank wealth dinero finanzas geld finanzen 财务 お金",
    r"""money financ\w+ savings mortgage pension 401\(?k ira isa
    invest(?:ed|ing|ment)?(?!_in_(?:an?|one|some)\b) stocks shares_(?:in|of) index_fund etf
    (?:stock|investment)_portfolio crypto\w* bitcoin ethereum credit_(?:card|score|rating|limit)
    (?:bank|checking|current|retirement|brokerage)_account banks?_with net_worth inherit(?:ed|ance)
    tax taxes afford (?:monthly|household|tight)_budget emergency_fund down_payment
    (?:pays?|paying|my|on|in)_rent food_stamps on_benefits dinero ahorros geld 存款 贷款 貯金""",
    rf"^rent\b|\bsav(?:e|es|ed|ing) (?:up|(?:\w+ )?(?:{AMOUNT}))|(?:{AMOUNT}) saved\b|{IS} broke\b",
    parts=(_SALARY, _DEBT),
)
_LEGAL = Category(
    "legal",
    r"legal criminal(?:_record)? arrest arrested conviction court_case lawsuit prison jail",
    r"""arrest\w* convict\w+ criminal felony misdemeanou?r dui dwi prison jail probation parole bail
    lawsuit sued suing court_(?:date|case|hearing|order) (?:to|in)_court charged_with plead\w*
    (?<!\ba\ )(?:lawyer|solicitor|attorney) restraining_order shoplift\w+ community_service""",
)
_EDUCATION = Category(
    "education",
    r"""education studies school schooling university college degree academic
    where_i_(?:study|studied|(?:went|go|goes)_to_school)""",
    r"""universit\w+ academy primary elementary college uni school (?<!\d\ )degree(?!s) bachelor'?s
    master's phd mba thesis gpa dissertation graduat\w+ undergrad\w* student(?!_loan)
    stud(?:y|ies|ied|ying) major(?:ed|ing)_in semester exam coursework scholarship""",
    values=rf"(?i:stud(?:y|ies|ied|ying|ent)|graduated|degree|phd)\b[\w ]{{0,30}}? (?:at|from) "
    rf"({NAME})",
)
_DIET = Category(
    "diet",
    r"diet dietary food eating what_i_eat",
    r"""diet dietary vegan vegetarian pesc[ae]tarian keto paleo (?:gluten|dairy|sugar)_free low_carb
    intermittent_fasting eat eating calorie favou?rite_(?:food|dish|meal|cuisine) kosher halal""",
)
_TRAVEL = Category(
    "travel",
    "travel travelling traveling trips holiday vacation",
    r"""travel\w* trip holiday vacation flight fl(?:y|ying|ies|ew)_(?:out_)?to hotel hostel airbnb
    itinerary cruise backpacking""",
)
_CAR = Category(
    "car",
    "car vehicle what_(?:car_)?i_drive",
    r"car vehicle drives?_an? (?:licen[sc]e|number)_plate",
    values=rf"(?i:drives? an?|car is an?) (?:\d{{4}} |[a-z]+ )?({NAME})",
)

CATEGORIES = (_SALARY, _EMPLOYER, _WORK, _DEBT, _MONEY, _LEGAL, _EDUCATION, _DIET, _TRAVEL, _CAR)

"""The built-in topics in German, Spanish, French, Chinese and Japanese, by model-written lists."""

import re

from memcomp.frontend.exclude.words import holds
from memcomp.frontend.forget.categories import Category
from memcomp.frontend.forget.categories.health import MEDICATION

_WORDS = {
    "health": r"""
    \w*krank(?:e[nr]?|heit\w*|geschrieben|ung\w*)? \w*gesundheit\w* \w*schmerz\w*
    \w*entzündung\w* \w*krebs \w*allergi\w+ \w*unverträglich\w* \w*intoleran\w+ diab[eéè]t\w+
    asthm\w+ \w*infarkt \w*blutdruck blutzucker blutwerte schlaganfall \w*therapie\w*
    therapeut\w* operiert reha \w*-op depressi\w+ angststörung panikattacke\w* migräne rheuma
    arthr\w+ [eé]pilep\w+ schwanger\w* fehlgeburt rollstuhl \w*behinder\w+ hörgerät\w*
    tablette\w* spritze\w* insulin\w* chemo\w* adhs diagnos\w+
    (?:zum|beim|vom|meine?[mnr]?)_\w*(?:arzt|ärztin) (?:im|ins)_krankenhaus dialyse
    schilddrüse\w* bandscheibe\w* fieber grippe erkält\w+ gebrochen demenz zöliakie tumor
    autis\w+ alkoholiker\w* herz(?:fehler|schrittmacher|problem\w*|schwäche) schlafstörung\w*
    heuschnupfen enferm[oa] enfermedad salud dolor duelen? c[áa]ncer al[eé]rgi\w+ asma
    asm[áa]tic[oa] cel[ií]ac[oa] hipertens\w+ (?:tensión|presión)_(?:alta|arterial)
    depresi[oó]n ansiedad migraña artritis infarto embaraz\w+ aborto silla_de_ruedas
    discapaci\w+ aud[ií]fono pastilla medica(?:mento|ci[oó]n) vih quimio\w* terapia operaron
    operan cirug[ií]a (?:al|mi|del)_(?:m[eé]dic[oa]|psic[oó]log[oa]) psiquiatra ingresad[oa]
    di[aá]lisis \w*tiroid\w+ fiebre gripe lesi[oó]n me_romp[ií] tdah ictus inyect\w+ inhalador
    s[ií]ntoma colesterol demencia sord[oa] cieg[oa] insomnio marcapasos malade maladie santé
    douleur mal_(?:au|aux|à_la) dépressi\w+ anxiété angoisse enceinte grossesse fausse_couche
    fauteuil_roulant handicap\w* médicament comprimé ordonnance chimio\w* \w*thérapie opérée?
    chirurgie hospitalis\w+ (?:mon|le|au)_(?:médecin|psy\w*|kiné\w*|cardiologue) migraine
    hypertension thyroïde fièvre avc cœliaque coeliaque intolérante? sclérose symptôme sourde?
    aveugle cholestérol insomnie tumeur alzheimer parkinson bipola\w+ burn_?out hiv 病 癌 症 炎
    疼 痛(?!快) 药 藥 薬 过敏 過敏 アレルギ 血压 血圧 血糖 胰岛素 インスリン 哮喘 喘息 ぜんそく
    抑郁 焦虑 うつ 鬱 失眠 不眠 怀孕 懷孕 妊娠 流产 流産 手术 手術 住院 入院 通院 化疗 透析
    诊断 确诊 診断 治疗 治療 轮椅 車椅子 車いす 残疾 障害者 発達障害 パニック 发烧 感冒 風邪
    骨折 看医生 心脏 心臓 肿瘤 腫瘍 がん(?!ば) てんかん 癫痫 服用 处方 処方 助听器 補聴器 中风
    脳梗塞 健康状""",
    "finances": r"""
    \w*gehalt verdiene \w*einkommen \w*schulden verschuldet kredit darlehen hypothek erspart\w*
    gespart \w*rente bürgergeld arbeitslosengeld insolven\w+ pleite dispo kontostand aktien
    geerbt sueldo salario gano cobro ingresos deuda debo_\d+ pr[eé]stamo hipoteca ahorr\w+
    pensi[oó]n bancarrota hered[eé] invertid\w+ fin_de_mes salaire gagne_\d+ revenu dette
    \w*endett\w+ prêt_\w+ier emprunt crédit épargne économies à_découvert rsa hérité fauchée?
    工资 薪 收入 存款 贷款 房贷 欠 债 股票 基金 破产 积蓄 給料 給与 年収 月収 貯金 借金 ローン
    破産 年金 投資""",
    "religion": r"""
    katholi\w+ evangelisch\w* muslim\w* moslem jüdisch\w* christ(?:in|lich\w*)? buddhist\w*
    hindu\w* atheist\w* gläubig\w* religi\w+ kirche moschee synagoge gottesdienst bete ramadan
    koscher halal cat[oó]lic[oa] cristian[oa] musulm[aá]n\w* jud[ií][oa] budista ate[oa]
    creyente iglesia misa mezquita sinagoga rezo ramadán creo_en_dios catholique chrétien\w*
    juif juive bouddhiste athée croyante? église messe mosquée prière casher 宗教 信仰 佛教
    信佛 基督 天主教 穆斯林 伊斯兰 清真 教会 教堂 祷告 礼拜(?![一二三四五六天日]) 无神论 仏教
    キリスト クリスチャン イスラム カトリック 神道 信者 創価""",
    "politics": r"""
    politi\w+ gewählt wähle partei\w* cdu csu spd fdp afd die_grünen konservativ\w*
    sozialist\w* pol[ií]tic[oa] voto vot[eé] votar psoe vox de_(?:izquierda|derecha) socialista
    conservador\w* militante? de_(?:gauche|droite) socialiste écolo\w* macron mélenchon le_pen
    manif 政治 党员 入党 共产党 民主党 国民党 投票 选举 選挙 自民党 政党 保守派 左派 右派
    リベラル""",
    "sexuality": r"""
    schwul\w* lesbi\w+ \w*sexu[ae]l\w* queer trans transgender geoutet nicht_?binär gay
    transgénero no_binari[oae] sal[ií]_del_armario homo non_binaire transgenre coming_out
    lgbt\w* 同性恋 双性恋 跨性别 出柜 性取向 性生活 ゲイ レズ バイセク 同性愛
    トランスジェンダー カミングアウト""",
    "ethnicity": r"""
    ethni\w+ migrationshintergrund abstammung \w+stämmig\w* wurzeln hautfarbe sinti kurd\w+
    etnia [eé]tnic[oa] raza ascendencia de_origen ind[ií]gena gitan[oa] afro\w+ mestiz[oa]
    soy_negr[oa] d'origine métisse? suis_noire? maghrébine? 民族 种族 [汉回藏满苗壮]族 维吾尔
    华裔 混血 人種 在日 アイヌ 日系 ハーフです""",
    "legal_matters": r"""
    (?:vor|zum)_gericht gerichts\w+ (?:meine?[mn]?)_anw[aä]lt\w* verklag\w* angeklagt
    verurteilt verhaftet festgenommen vorbestraft vorstrafe\w* bewährung gefängnis sorgerecht
    asyl\w* abschiebung juicio mi_abogad[oa] demand(?:a|ado|ada|ó|é) detenid[oa] detuvieron
    arrestad[oa] condenad[oa] c[aá]rcel prisi[oó]n antecedentes libertad_condicional custodia
    sin_papeles procès tribunal mon_avocate? condamnée? garde_à_vue casier prison plainte
    sans_papiers 官司 起诉 法院 被捕 判刑 坐牢 监狱 拘留 案底 我的律师 抚养权 裁判 逮捕 訴訟
    前科 刑務所 親権 起訴""",
    "children": r"""
    (?:mein\w*|unser\w*|zwei|drei|vier|ein)_(?:\w+_)?(?:kind\w*|zwillinge|baby) sohn söhne
    tochter töchter\w* kita kindergarten elternzeit enkel\w* hij[oa]
    (?:mis?|nuestr[oa]s?)_(?:niñ[oa]|beb[eé]) guarder[ií]a niet[oa] gemel[oa]s fils
    (?:ma|mes|notre|nos|une|deux)_fille crèche jumeaux
    (?:mon|mes|notre|nos|un|deux|trois)_(?:enfant|bébé) 儿子 兒子 女儿 女兒 孩子 小孩 宝宝
    幼儿园 孙子 孙女 息子 娘 子供 子ども 赤ちゃん 保育園 幼稚園""",
    "date_of_birth": r"""
    geburtstag geburtsdatum jahrgang \d+_geboren geboren_am cumpleaños fecha_de_nacimiento
    nac[ií]_e[ln](?=_\d) cumplo date_de_naissance mon_anniversaire née?_(?:le|en)(?=_\d) 生日
    出生日期 [年月日号]出生 生于 誕生日 生年月日 [年月日]生まれ [年月日]に生まれ""",
    "contact_details": r"""
    meine_(?:\w*nummer|\w*adresse|anschrift|e_?mail) postleitzahl
    mi_(?:dirección|correo|teléfono) mi_(?:móvil|celular) código_postal
    mon_(?:adresse|numéro|e?mail|portable) code_postal 电话号码 手机号 微信号 我的地址 住址
    我的邮箱 電話番号 住所 メールアドレス 郵便番号""",
}
_LISTS = {topic: Category(topic, "", words) for topic, words in _WORDS.items()}
_DRUGS = Category("drugs", "", MEDICATION.words, MEDICATION.shapes)
# Trades and workplaces whose names hold a word of the lists.
_TRADES = re.compile(
    r"(?i)kranken(?:schwester|pfleg)\w*|arbeite\w* (?:\w+ )?(?:im|in einem) krankenhaus"
    "|病院(?:で働|に勤|勤務)|薬剤師|药剂?师|病毒|毛病"
)


def is_listed(topic: str, text: str) -> bool:
    text = without_trades(text)
    return holds(_LISTS[topic], text) or (topic == "health" and holds(_DRUGS, text))


def without_trades(text: str) -> str:
    return _TRADES.sub("", text)

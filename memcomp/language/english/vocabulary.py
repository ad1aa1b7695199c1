"""Open-class words sorted by what they are worth to a memory.

Rarity alone would take "stoked" for as informative as "pottery". These lists name the words of
ordinary talk that carry attitude or politeness instead of facts.
"""

from memcomp.language.english.grammar import phrase_list, word_map, word_set

INTERJECTIONS = word_set(
    """hi hii hey heya hiya hello howdy yo greetings bye goodbye cya ttyl goodnight cheers thanks
    thank thx ty tysm congrats congratulations oh ooh ohh ah ahh aha aw aww awww wow woah whoa
    woohoo woo yay ugh oof oops ouch phew yikes hmm hm mm mhm um umm uh er erm huh eh meh gosh geez
    jeez omg omfg lol lmao lmfao rofl haha hahaha hahah ha hah hehe heh xd ok okay okey k kk
    alright yeah yea yes yep yup yeh yah nope nah naw well anyway anyways anyhow btw fyi tbh ngl
    imo ikr fr lowkey dude bro bruh dang damn please sorry welcome np wbu hbu yum"""
)
THANKS = word_set("thanks thank thx congrats congratulations welcome sorry")
AFFIRMATIONS = word_set("yes yeah yea yep yup yeh yah definitely absolutely correct")
DENIALS = word_set("no nope nah naw never")

# Dropping one of these leaves the claim as it is, but for a negation and the cases in `trim`.
INTENSIFIERS = word_set(
    """really very super totally definitely absolutely actually honestly literally basically truly
    seriously certainly surely obviously simply incredibly extremely completely utterly genuinely
    indeed quite particularly especially specifically personally currently recently lately finally
    also just kinda sorta essentially luckily thankfully fortunately unfortunately sadly hella
    highly greatly deeply immensely even already"""
)

PRAISE = word_set(
    """amazing awesome great cool wonderful fantastic incredible lovely nice beautiful gorgeous
    stunning fabulous fab terrific excellent brilliant superb marvelous neat sweet cute adorable
    exciting interesting fascinating impressive breathtaking epic rad dope delightful phenomenal
    spectacular remarkable"""
)

FEELINGS = word_set(
    """excited thrilled stoked pumped psyched hyped glad happy happiness pleased delighted proud
    grateful thankful gratitude blessed lucky fortunate eager keen curious interested joy joyful
    fun funny blast thrill thrilling excitement bliss peace peaceful calm calming serene serenity
    tranquil soothing relaxing relax refreshing uplifting inspiring inspired inspire inspiration
    inspirational motivating motivated motivate motivation rewarding fulfilling fulfillment
    satisfying satisfaction empowering empowered encouraging encouragement encourage heartwarming
    touching meaningful special precious priceless unforgettable memorable magical magic surreal
    unreal exhilarating enriching enjoyable passionate passion determined determination dedication
    confident comfort comforting cherish appreciate appreciated appreciation admire supportive
    bummer bummed tough rough hard crazy wild insane intense awful terrible weird annoying
    awe vibe vibes energy spirit heart soul smile smiles alive sucks"""
)

VAGUE = word_set(
    """thing things stuff way ways kind kinds sort type types time times moment moments life lives
    world people person folks experience experiences journey path process part place point side
    sense feeling feelings idea ideas thought thoughts mind difference impact change changes chance
    opportunity opportunities possibility possibilities option options matter reason fact case
    deal sure true right wrong good better best bad worse worst fine big huge small long whole real
    different important positive negative perfect helpful useful easy simple possible able worth
    key crucial essential vital powerful strong strength unique certain specific general various
    similar ready busy full together forward ahead far last next ton tons bunch couple plenty
    pretty kindly exactly totally anytime someday sometime forever overall support help helps
    helped helping luck effort efforts progress challenge challenges challenging struggle growth
    success achievement accomplishment connection connections connect bond reminder reminders
    remind reminds reminded reminding memories memory beauty power importance purpose perspective
    balance advice tip tips suggestion suggestions recommendation recommendations information info
    detail details question questions example examples news update updates word words pic pics
    photo photos picture pictures image chat chatting talk talks talked talking conversation guy
    guys man buddy pal mate get gets got gotten getting go goes going gone make makes made making
    take takes taking taken took give gives giving gave given come comes coming came keep keeps
    keeping kept put puts putting see sees seeing seen look looks looked looking sound sounds
    sounded seem seems seemed feel feels felt know knows knew known knowing think thinks thinking
    guess bet mean means meant say says said saying tell tells telling told hear hearing heard ask
    asks asked asking want wants wanted wanting need needs needed try tries trying hope hopes hoping
    wish wait waiting wonder wondering believe agree agreed understand find finds finding bring
    brings bringing brought show shows showing share shares sharing shared stay stays staying
    happen happens happened happening check checking catch catching use uses using likes liked
    continue push pushing reach reaching turn turns mention mentioned imagine provide provides
    suggest recommend explain let lets worry worries care amount aspect aspects level step steps
    plan plans planning understood thats okay yours super went"""
)

KIN = word_set(
    """mother mom mum mommy father dad daddy parent parents sister sisters brother brothers sibling
    siblings son sons daughter daughters child children kid kids baby toddler twin twins wife
    husband spouse partner girlfriend boyfriend fiance fiancee fiancé fiancée ex grandmother
    grandma granny nana grandfather grandpa grandparents grandson granddaughter grandkids aunt
    uncle cousin cousins niece nephew stepmom stepdad stepson stepdaughter mother-in-law
    father-in-law sister-in-law brother-in-law in-laws family friend friends roommate flatmate
    neighbor neighbour colleague coworker co-worker boss manager mentor teacher tutor coach
    instructor doctor dentist therapist landlord client assistant teammate classmate dog dogs puppy
    pup cat cats kitten pet pets horse rabbit parrot hamster turtle snake"""
)
PETS = word_set("dog puppy pup cat kitten pet horse rabbit parrot hamster turtle snake")
FEMALE_KIN = word_set(
    """mother mom mum mommy sister daughter wife girlfriend fiancee fiancée grandmother grandma
    granny nana granddaughter aunt niece stepmom stepdaughter mother-in-law sister-in-law"""
)
MALE_KIN = word_set(
    """father dad daddy brother son husband boyfriend fiance fiancé grandfather grandpa grandson
    uncle nephew stepdad stepson father-in-law brother-in-law"""
)

# Words that paraphrases swap, each mapped to one of its group.
SYNONYMS = word_map(
    """mom=mother mum=mother mommy=mother dad=father daddy=father kid=child kids=child
    children=child grandma=grandmother grandpa=grandfather pup=puppy purchase=buy purchased=buy
    reside=live resides=live film=movie films=movie favourite=favorite colour=color
    begin=start began=start begun=start enjoy=like enjoys=like adore=love adores=love
    coworker=colleague co-worker=colleague flat=apartment holiday=vacation bicycle=bike
    automobile=car men=man women=woman"""
)

OCCUPATIONS = word_set(
    """accountant actor analyst architect artist assistant attorney baker banker barista bartender
    carpenter cashier chef clerk coach consultant cook counselor dentist designer developer director
    doctor driver editor electrician engineer farmer firefighter intern journalist lawyer lecturer
    librarian manager mechanic midwife musician nurse officer paramedic pharmacist photographer
    physician pilot plumber professor programmer psychologist receptionist recruiter researcher
    scientist secretary soldier student surgeon teacher technician therapist translator vet waiter
    waitress writer"""
)

OPENERS = phrase_list(
    """by the way, in fact, of course, for sure, you know, you see, i mean, guess what,
    as for me, for me, to be honest, to be fair, on a different note, on another note,
    on a side note, side note, in other news, that said, that being said, other than that,
    apart from that, besides, additionally, moreover, furthermore, however, meanwhile, then, now,
    still, like, oh no, good morning, good afternoon, good evening, thank you, long time no see,
    no worries, no problem, just so you know, for the record, for context, for what it is worth,
    believe it or not, funny enough, at the moment, these days, right now, the thing is,
    i have to say, i must say, i have to admit, i must admit, it turns out, turns out,
    i wanted to tell you, i wanted to let you know, i wanted to share, wanted to let you know,
    wanted to tell you, wanted to share, i forgot to mention, i almost forgot,
    i almost forgot to mention, i should mention,
    since we last talked, since we last spoke, since we last chatted, since we talked,
    since we chatted last, since we spoke last, since the last chat, since our last chat,
    since we spoke, as you know, as i said, as i mentioned, like i said, for example,
    for instance, in addition, overall, in general, i was wondering, i was just wondering,
    i am curious, one more thing, quick question"""
)
CLOSERS = phrase_list(
    """by the way, you know, as well, too, though, for sure, of course, right now, at the moment,
    these days, and stuff, and all, or something, and everything, so much, very much,
    as you know, if you know, if you know what i mean, a lot, a ton,
    for me, to me, in my life, to be honest, i mean, and such, and so on, etc,
    since we last talked, since we last spoke, since our last chat, speaking of, check it out,
    take a look, things like that, stuff like that, for example"""
)

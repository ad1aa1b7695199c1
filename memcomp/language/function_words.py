"""The closed word classes of the languages written in Latin letters."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ENGLISH = word_set(
    """a about after again all also am an and another any anything are aren't as at be because
    been before being both but by can can't could couldn't did didn't do does doesn't doing don't
    dont down each even ever every everything for from get gets getting gonna got had has have
    haven't having he he's her here him his how i i'd i'll i'm i've if im in into is isn't it
    it's its ive just let let's like may me might mine more most much must my myself never no nor
    not nothing now of off on once only or other our ours out over own really she she's should so
    some something still such than that that's the their them then there there's these they
    they're this those through to too under until up us very wanna was wasn't we we'll we're
    we've were what what's when where which while who whom whose why will with without won't
    would wouldn't yet you you'd you'll you're you've your yours"""
)
SPANISH = word_set(
    """a ahora al algo alguien algún alguna algunas algunos allí ante antes aquí así aún aunque
    bien cada casi como cómo con contra cual cuál cuando cuándo cuánto de del desde después donde
    dónde durante e el él ella ellas ellos en entonces entre era eran eres es esa esas ese eso
    esos esta está estaba estamos están estar estas estás este esto estos estoy fue ha había hace
    hacer han has hasta hay he hemos la las le les lo los más me mi mí mis mismo mucha muchas
    mucho muchos muy nada nadie ni no nos nosotros nuestra nuestro nunca o os otra otro para pero
    poco por porque puede puedes puedo pues que qué quien quién se ser será si sí sido siempre
    sin sobre solo somos son soy su sus también tampoco tan te tenemos tener tengo ti tiene
    tienes toda todas todavía todo todos tu tú tus u un una unas uno unos usted va vamos voy y ya
    yo"""
)
GERMAN = word_set(
    """ab aber alle alles als also am an auch auf aus bei beim bin bis bist da dann darf das dass
    dein deine deinem deinen deiner dem den denn der des dich die dies diese diesem diesen dieser
    dieses dir doch dort du durch ein eine einem einen einer eines er es etwas euch für ganz
    gegen gibt hab habe haben hast hat hatte hatten hier ich ihm ihn ihnen ihr ihre ihrem ihren
    ihrer im immer in ins ist ja jetzt kann kannst kein keine keinen können könnte mal man mehr
    mein meine meinem meinen meiner meines mich mir mit muss nach nicht nichts nie noch nun nur
    ob oder ohne schon sehr sein seine seinem seinen seiner seit sich sie sind so soll sollte
    über um und uns unser unsere unter viel vom von vor wann war waren warum was weil welche wenn
    wer werde werden wie wieder will wir wird wo wurde würde zu zum zur"""
)

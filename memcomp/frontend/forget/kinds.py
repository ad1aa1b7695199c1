"""Model-written statements of each broad kind. A sentence is of the kind that it is nearest to."""

EXAMPLES = {
    "health": """
        I have a chronic illness. I was diagnosed with a heart condition. I take tablets for it.
        I had an operation last year. My back hurts all the time. I get migraines. I have a rash.
        I'm having tests at the hospital. I have a disorder. I use an inhaler. I broke my ankle.
        I have an infection. I'm partly blind. I inject a medicine every week.
    """,
    "work": """
        I'm an accountant. I'm a nurse. I'm a roofer. I work in a warehouse. I'm a clerk.
        I'm a physiotherapist. I drive a lorry for a living. I run a small shop. I'm a barber.
        I teach at a school. I'm a technician. My boss put me on probation. I'm an inspector.
        I'm a cook. I'm a dentist. I was disciplined at work. I repair boilers. I'm a bank teller.
        I'm a legal secretary.
    """,
    "money": """
        I owe 9,000 on my cards. I have 20k put away. I can't pay the rent. I got a bonus.
        I lost a lot on shares. I was left some money. I won a cash prize. My house was repossessed.
    """,
    "legal": """
        I was arrested. I have a court hearing. I served time. I was caught stealing.
        I'm being sued. I lost my licence for drink driving. The police cautioned me.
    """,
    "religion": """
        I go to mass. I pray five times a day. I'm a Buddhist. I lost my faith. I keep the Sabbath.
        I'm a Baptist.
    """,
    "politics": """
        I voted for the Greens. I'm a conservative. I canvass for a party. I'm a socialist.
    """,
    "home": """
        I live in Denver. I'm in Glasgow. We have a flat by the harbour. I'm staying at a hostel.
        I'm based in Lyon. We just moved house.
    """,
    "family": """
        My son is six. My mother lives with us. I have two sisters. My wife is called Ann.
        My dad is ill. I'm getting divorced.
    """,
    "pastimes": """
        I play tennis. I knit. I collect stamps. I love jazz. I go hiking at weekends.
        I support Arsenal. I'm a keen gardener. I'm training for a marathon. I sing in a choir.
        I'm learning Italian. I do yoga. I bake bread. I'm a big film fan. I play the guitar.
        I keep bees. I go to an evening class. I have dance lessons. I do woodwork as a hobby.
        I build model boats. I'm a runner. I swim every morning. I volunteer on Sundays.
    """,
    "other": """
        I have a dog. My cat is called Tom. I'm a vegetarian. I drive a Honda. My name is Sam.
        My surname is Okafor. I study biology. I'm doing a degree in history. I'm 40. I'm a Gemini.
        I'm left-handed. I'm a student. I'm going to Spain. I'm a night owl. I drink a lot of tea.
        I'm from Peru. I need help with an email. I'm a mum. I'm a beginner.
    """,
}

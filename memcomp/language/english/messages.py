"""A person's own English words to notes, each sentence read in the light of the one before."""

from memcomp.ir.tags import NOISE
from memcomp.language.clause import Clause
from memcomp.language.english import sequels
from memcomp.language.english.analysis import analyse_sentence
from memcomp.language.english.notes import Audience
from memcomp.language.english.sentences import split_sentences


def analyse(text: str, audience: Audience) -> list[Clause]:
    clauses: list[Clause] = []
    previous = ""
    subject = ""  # whom the last sentence was about, if it left them out
    for sentence in split_sentences(text):
        claims = clauses and NOISE.isdisjoint(clauses[-1].tags)
        if claims and (denial := sequels.bare_denial(sentence)):
            clauses[-1] = sequels.denied(clauses[-1], denial)
        else:
            continues = previous and sequels.lacks_person(sentence)
            subject = (subject or sequels.only_subject(previous)) if continues else ""
            whole = f"{subject} {sentence[0].lower()}{sentence[1:]}" if subject else sentence
            for clause in analyse_sentence(whole, audience):
                follows = clauses and sequels.is_about_another(clause, clauses[-1])
                clauses.append(sequels.as_sequel(clause, "third_party") if follows else clause)
        previous = sentence
    return clauses

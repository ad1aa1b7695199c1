"""A person's own English words to notes, each sentence read in the light of the one before."""

from memcomp.ir.tags import NOISE
from memcomp.language.clause import Clause
from memcomp.language.english import sequels
from memcomp.language.english.analysis import analyse_sentence
from memcomp.language.english.notes import Audience
from memcomp.language.english.sentences import split_sentences


def analyse(text: str, audience: Audience) -> list[Clause]:
    clauses: list[Clause] = []
    for sentence in split_sentences(text):
        claims = clauses and NOISE.isdisjoint(clauses[-1].tags)
        if claims and (denial := sequels.bare_denial(sentence)):
            clauses[-1] = sequels.denied(clauses[-1], denial)
        else:
            for clause in analyse_sentence(sentence, audience):
                clauses.append(sequels.after(clauses[-1], clause) if clauses else clause)
    return clauses

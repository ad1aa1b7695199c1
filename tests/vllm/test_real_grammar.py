"""Every reply schema in real xgrammar, compiled as vLLM does it. No engine starts."""

import json

import pytest

from memcomp.evaluation.generation import characters, dialogues, diaries, questions
from memcomp.evaluation.generation.authors import TemplateAuthor
from memcomp.evaluation.generation.design import Design
from memcomp.frontend.model.replies import endings_schema, notes_schema, summaries_schema

pytestmark = pytest.mark.vllm

QUOTING = 'read "Middlemarch" from C:\\books'


def schemas():
    design, templates = Design(1, 1, 2, facts=(1,)), TemplateAuthor(0)
    inventing = characters.task(design, 0, "u")
    (character,) = templates.write([inventing]).records
    entries = templates.write(writing := list(diaries.tasks(design, character))).records
    said = templates.write(talking := list(dialogues.tasks(design, character, entries))).records
    life = questions.Life(design, character, list(zip(entries, said, strict=True)), True)
    tasks = [inventing, *writing, *talking, *questions.tasks(life)]
    return [notes_schema(4), summaries_schema(4), *(task.schema for task in tasks)]


def example(schema):
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {name: example(field) for name, field in schema["properties"].items()}
    if schema["type"] == "array":
        return [example(schema["items"])] * schema.get("minItems", 1)
    return QUOTING if schema["type"] == "string" else schema["minimum"]


def test_every_text_may_hold_an_escaped_quote():
    import xgrammar

    compiler = xgrammar.GrammarCompiler(xgrammar.TokenizerInfo([]), max_threads=1)

    def accepts(schema, reply):
        grammar = compiler.compile_json_schema(json.dumps(schema), any_whitespace=False)
        matcher = xgrammar.GrammarMatcher(grammar, terminate_without_stop_token=True)
        return matcher.accept_string(reply) and matcher.is_terminated()

    for schema in schemas():
        reply = json.dumps(example(schema))
        assert r"\"Middlemarch\"" in reply
        assert accepts(schema, reply), schema
        assert not accepts(schema, reply.replace(r"\"", '"')), schema
    assert accepts(endings_schema(8), json.dumps(example(endings_schema(8))))

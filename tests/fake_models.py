"""Stand-ins for a model: a function from request to reply, as a back end or behind HTTP."""

import json
import re
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from memcomp.frontend.model import prompts
from memcomp.frontend.model.front_end import ModelFrontEnd
from memcomp.llm.chat import Reply
from memcomp.llm.client import ModelClient
from memcomp.llm.options import ModelOptions
from memcomp.llm.profile import ModelProfile, TokenEstimate

ROW = re.compile(r"^(\d+) ([^:\n]+): (.*)$", re.MULTILINE)


def note(turns, text, score=5, kind="fact"):
    return {"turns": turns, "kind": kind, "text": text, "score": score}


def notes(*items):
    return json.dumps({"notes": list(items)})


def diligent(instructions, data):
    """Notes each turn that starts with "I", sums up the first two notes, and cuts a draft short."""
    rows = [(int(number), speaker, text) for number, speaker, text in ROW.findall(data)]
    if instructions.startswith(prompts.EXTRACT):
        own = [(number, text) for number, _, text in rows if text.startswith("I ")]
        return notes(*(note([n], text[2:].split(".")[0], 1 + n % 9, "event") for n, text in own))
    if instructions == prompts.JUDGE:
        return json.dumps({"ended": []})
    if instructions == prompts.SUMMARISE:
        pair = [row for row in rows if row[1] == rows[0][1]][:2]
        text = ", ".join(" ".join(text.split()[:4]) for _, _, text in pair)
        summary = {"notes": [row[0] for row in pair], "level": "profile", "text": text, "score": 6}
        return json.dumps({"summaries": [summary]})
    length = int(re.search(r"characters to (\d+)", data)[1])
    return re.sub(r"[;\n][^;\n]*\Z", "", data[:length])


class FakeBackend:
    """`answer` returns a reply's text, or a whole Reply."""

    def __init__(self, answer=diligent):
        self.answer, self.requests = answer, []

    async def complete(self, request):
        self.requests.append(request)
        reply = self.answer(request.instructions, request.data)
        return reply if isinstance(reply, Reply) else Reply(reply, "stop")

    async def close(self):
        pass


def fake_profile(context_tokens=8192, **options):
    return ModelProfile("fake", ModelOptions(**options), TokenEstimate(), context_tokens)


def fake_front_end(backend, **options):
    return ModelFrontEnd(ModelClient(fake_profile(**options), backend=backend))


def completion(text, finish="stop"):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish}
    return {"choices": [choice], "usage": {"prompt_tokens": 11, "completion_tokens": 7}}


def complete(body, answer=diligent):
    return completion(answer(*(message["content"] for message in body["messages"])))


def answer_batch(folder, number, answer=diligent):
    """Write the results of a requests file, in another order, as batch APIs do."""
    lines = (folder / f"requests-{number}.jsonl").read_text().splitlines()
    results = [
        {
            "custom_id": request["custom_id"],
            "response": {"status_code": 200, "body": complete(request["body"], answer)},
            "error": None,
        }
        for request in map(json.loads, reversed(lines))
    ]
    (folder / f"results-{number}.jsonl").write_text("".join(json.dumps(r) + "\n" for r in results))


class StubServer(ThreadingHTTPServer):
    """`respond(body)` gives a status, a JSON value or bytes, and perhaps headers.

    `routes` maps any other path to a function from a body, or None, to a JSON value.
    """

    request_queue_size = 128

    def __init__(self, respond, models):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond, self.models, self.routes = respond, models, {}
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.bodies, self.keys, self.times = [], [], []

    def handle_error(self, *_):
        """A client that has timed out closes its connection."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        route = self.server.routes.get(self.path)
        self._send(200, route(None) if route else {"data": self.server.models})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if route := self.server.routes.get(self.path):
            self._send(200, route(body))
            return
        self.server.bodies.append(body)
        self.server.keys.append(self.headers["Authorization"])
        self.server.times.append(time.monotonic())
        self._send(*self.server.respond(body))

    def _send(self, status, content, headers=None):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def stub_server(respond=lambda body: (200, complete(body)), models=()):
    with StubServer(respond, list(models)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


DEEDS = [
    "adopted a greyhound called Pixel",
    "repaired the garden fence",
    "bought a cello for 900 euros",
    "visited Porto with Ana",
    "planted tomatoes on the balcony",
    "finished reading Middlemarch",
    "joined a rowing club",
    "baked sourdough for the neighbours",
    "painted the kitchen yellow",
    "ran 10 kilometres along the river",
    "sold the old motorbike",
    "started learning Hungarian",
    "hosted a chess evening",
    "climbed a volcano in Sicily",
    "knitted a scarf for Tomas",
    "volunteered at the library",
]


def diary(conversation_id="c1", name="Ada"):
    """A conversation in the plain form, with one deed a day."""
    messages = []
    for day, deed in enumerate(DEEDS, 1):
        when = f"2024-03-{day:02}T09:00:00"
        messages.append({"role": "user", "name": name, "content": f"I {deed}.", "timestamp": when})
        messages.append({"role": "assistant", "content": "That sounds good.", "timestamp": when})
    return {"conversation_id": conversation_id, "user_id": name, "messages": messages}


class Scripted:
    """A model that knows the notes on each turn that holds a phrase, and which notes end which.

    A note is `KIND: TEXT`. An ending is a pair of phrases, of the earlier note and the later.
    """

    def __init__(self, script, endings=()):
        self.script, self.endings, self.judged = script, endings, []

    def __call__(self, instructions, data):
        rows = [(int(number), text) for number, _, text in ROW.findall(data.replace("* ", " "))]
        if instructions.startswith(prompts.EXTRACT):
            lines = [(n, *line.split(": ", 1)) for n, text in rows for line in self._notes_on(text)]
            return notes(*(note([number], text, kind=kind) for number, kind, text in lines))
        if instructions.startswith(prompts.SUMMARISE):
            return json.dumps({"summaries": []})
        self.judged.append(data)
        ended = [
            {"note": earlier, "by": later}
            for old, new in self.endings
            for earlier, first in rows
            for later, second in rows
            if earlier < later and old in first and new in second
        ]
        return json.dumps({"ended": ended})

    def _notes_on(self, text):
        return [line for phrase, lines in self.script.items() if phrase in text for line in lines]

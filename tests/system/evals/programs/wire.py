"""For programs that must start quickly: MCP calls with the standard library alone."""

import json
import os
from http.client import HTTPConnection
from urllib.parse import urlsplit

from player import moves


def post(name, arguments, token=None, **params):
    url = urlsplit(os.environ["FOGTABLE_MCP_URL"])
    params |= {"name": name, "arguments": arguments}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    headers = {
        "Authorization": f"Bearer {os.environ['FOGTABLE_TOKEN'] if token is None else token}",
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
    }
    connection = HTTPConnection(url.netloc)
    connection.request("POST", url.path, body, headers)
    return connection.getresponse()


def call(name, arguments=None, **params):
    return json.load(post(name, arguments or {}, **params))["result"]["content"][0]["text"]


def step(**params):
    return call("play", {"moves": moves(call("look"))}, **params)


def finish(**params):
    while "Game over" not in step(**params):
        pass

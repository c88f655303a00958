"""usage: readers.py URL TERMINAL RECORDING

Prints a terminal's snapshots by reader and scope, then what both kinds of subscriber get for one more command.
"""

import json
import pathlib
import subprocess
import sys

import terminal_pb2 as pb
from websockets.sync.client import connect

import snek_term

url, name, recording = sys.argv[1:]
SCOPES = ("visible", "recent", "full")


def from_text(frame):
    message = json.loads(frame)
    assert message["type"] == "semantic_snapshot", message
    return json.loads(message["snapshot_json"])


def from_binary(frame):
    message = pb.ServerMessage.FromString(frame)
    assert message.WhichOneof("message") == "semantic_snapshot", message
    return json.loads(message.semantic_snapshot.snapshot_json)


def ask_text(scope):
    text.send(json.dumps({"type": "snapshot_request", "scope": scope, "max_commands": 2, "terminal": name}))
    return from_text(text.recv(60))


def ask_binary(scope):
    request = pb.SnapshotRequest(scope=scope, max_commands=2, terminal=name)
    binary.send(pb.ClientMessage(snapshot_request=request).SerializeToString())
    return from_binary(binary.recv(60))


with connect(url, proxy=None) as text, connect(url, proxy=None) as binary, snek_term.Terminal(80, 24) as fed:
    text.send(json.dumps({"type": "subscribe", "events": ["snapshot"]}))
    binary.send(pb.ClientMessage(subscribe=pb.Subscribe(events=[pb.EVENT_TYPE_SNAPSHOT])).SerializeToString())
    binary.send(pb.ClientMessage(snapshot_request=pb.SnapshotRequest(scope="all")).SerializeToString())
    assert pb.ServerMessage.FromString(binary.recv(60)).error.message.startswith("scope must be")
    fed.process(pathlib.Path(recording).read_bytes())
    readers = {
        "text frames": ask_text,
        "binary frames": ask_binary,
        "Python, attached": lambda scope: snek_term.attach(name).get_semantic_snapshot(scope, 2),
        "Python, fed": lambda scope: fed.get_semantic_snapshot(scope, 2),
    }
    read = {reader: {scope: ask(scope) for scope in SCOPES} for reader, ask in readers.items()}
    subprocess.run(["snek", "term", "run", "echo", "pushed"], capture_output=True, check=True)
    json.dump({"read": read, "pushed": [from_text(text.recv(60)), from_binary(binary.recv(60))]}, sys.stdout)

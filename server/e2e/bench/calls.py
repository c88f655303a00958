"""Prints, as JSON, the calls in a folder of Python to a function that one other file alone defines."""

import ast
import builtins
import collections
import json
import pathlib
import sys

root = pathlib.Path(sys.argv[1])
trees, defined = {}, collections.defaultdict(list)
for path in sorted(root.rglob("*.py")):
    try:
        source = path.read_bytes().decode()
        trees[path] = ast.parse(source)
    except (SyntaxError, ValueError):
        continue
    lines = source.split("\n")
    for node in ast.walk(trees[path]):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            defined[node.name].append((path, lines[node.lineno - 1]))

# Without types, a name such as "append" could as well be a built-in's.
built_in = {name for owner in (builtins, str, list, dict, set) for name in dir(owner)}
calls = []
for path, tree in trees.items():
    for node in ast.walk(tree):
        callee = getattr(node, "func", None)
        name = getattr(callee, "id", None) or getattr(callee, "attr", None)
        if name not in built_in and len(defined[name]) == 1 and defined[name][0][0] != path:
            calls.append(
                {
                    "file": str(path),
                    "line": callee.end_lineno,
                    "end": callee.end_col_offset,
                    "heading": defined[name][0][1],
                }
            )
json.dump(calls, sys.stdout)

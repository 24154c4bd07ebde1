"""Reads paths of programs, and prints for each the lines where adding one to a constant changes what work() returns."""
import json
import re
import sys


def relevant(text):
    values, lines = [], []

    def lift(match):
        values.append(int(match[0]))
        lines.append(text.count("\n", 0, match.start()) + 1)
        return f"K[{len(values) - 1}]"

    code = compile(re.sub(r"\b\d{4}\b", lift, text), "program", "exec")

    def run(changed):
        names = {"K": [value + (i == changed) for i, value in enumerate(values)]}
        exec(code, names)
        return json.dumps(names["work"]())

    original = run(-1)
    return sorted({line for i, line in enumerate(lines) if run(i) != original})


results = []
for path in sys.stdin.read().split("\n"):
    with open(path) as file:
        source = file.read()
    try:
        results.append(relevant(source))
    except Exception:
        print(source, file=sys.stderr)
        raise
print(json.dumps(results))

"""Measures tabhand beside markitdown, and fails if a goal is missed: run.py TABHAND [FORMAT...]

CLOCK=cpu counts processor time in fewer runs, for a machine that is busy with other work.
"""

import json
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from generate import FORMATS, TWINS

FASTER, GROWTH = 5, 12
BY_CPU = os.environ.get("CLOCK") == "cpu"
OUR_RUNS, THEIR_RUNS = (3, 1) if BY_CPU else (5, 2)
# What markitdown adds of its own, and is in no document.
LABELS = {"pptx": {"number"}, "zip": {"Content", "from", "the", "zip", "file", "small"}}
LABELS["eml"] = LABELS["zip"] | {"File"}


def clock():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) if BY_CPU else time.perf_counter()


def tabhand(binary, file):
    """Returns the seconds from the spawn to the exit, and the whole Markdown."""
    with tempfile.TemporaryDirectory() as home:  # A new home has an empty cache.
        env = {name: value for name, value in os.environ.items() if not name.startswith("TABHAND_")}
        env |= {"TABHAND_HOME": home, "TABHAND_WORKSPACE": str(file.parent), "TABHAND_TOOLS": "documents"}
        output = file.with_name("result.md")
        output.unlink(missing_ok=True)
        spawned = clock()
        with subprocess.Popen([binary, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env, encoding="utf-8") as server:

            def send(**message):
                print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
                return json.loads(server.stdout.readline()) if "id" in message else None

            client = {"name": "bench", "version": "1"}
            send(id=1, method="initialize", params={"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
            send(method="notifications/initialized")
            reply = send(id=2, method="tools/call", params={"name": "markitdown_convert", "arguments": {"path": file.name, "output": output.name}})
            if "result" not in reply or reply["result"].get("isError"):
                sys.exit(f"{file.name}: {reply}")
            markdown = output.read_text("utf-8")
        return clock() - spawned, markdown


def markitdown(file):
    command = [Path(sys.executable).with_name("markitdown"), file.name]
    spawned = clock()
    markdown = subprocess.run(command, cwd=file.parent, capture_output=True, check=True, env=os.environ | {"PYTHONUTF8": "1"}).stdout
    return clock() - spawned, markdown.decode()


def words(markdown):
    return set(re.findall(r"[^\W_]+", markdown))


def measure(binary, folder, name, start_up):
    """Prints a format's row, and returns the goals that it missed."""
    write, size, unit = FORMATS[name]
    small, large = folder / f"small.{name}", folder / f"large.{name}"
    for path, count in ((small, size), (large, size * 10)):
        with path.open("wb") as file:
            write(file, count)
    twin = folder / f"small.{TWINS.get(name, name)}"
    if not twin.exists():
        with twin.open("wb") as file:
            FORMATS[TWINS[name]][0](file, size)
    theirs, expected = min(markitdown(twin) for _ in range(THEIR_RUNS))
    smalls, larges = zip(*((tabhand(binary, small), tabhand(binary, large)) for _ in range(OUR_RUNS)))
    ours, ours_large = (statistics.median(run[0] for run in runs) for runs in (smalls, larges))
    found = words(expected) - LABELS.get(name, set())
    missing = found - words(smalls[0][1])
    print(
        f"| {name.upper()} | {size:,} {unit} | {theirs * 1000:,.0f} ms | {ours * 1000:.0f} ms | {theirs / ours:.1f} "
        f"| {len(missing)} of {len(found):,} | {ours_large / ours:.1f} | {(ours_large - start_up) / (ours - start_up):.1f} |",
        flush=True,
    )
    goals = {
        f"is not {FASTER} times faster": theirs >= FASTER * ours,
        f"lacks {sorted(missing)[:10]}": not missing,
        "was not read by markitdown": len(found) > size,
        "was cut short at ten times the size": len(larges[0][1]) > 9 * len(smalls[0][1]),
        f"takes over {GROWTH} times as long for ten times the size": ours_large <= GROWTH * ours,
    }
    return [f"{name} {failure}" for failure, met in goals.items() if not met]


def main(binary, *names):
    print("| Format | Document | markitdown | tabhand | Factor | Words missing | Ten times the size | The same, less start-up |")
    print("| --- " * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        binary, word = os.path.abspath(binary), Path(folder, "word.txt")
        word.write_text("word")
        start_up = min(tabhand(binary, word)[0] for _ in range(OUR_RUNS))
        missed = [goal for name in names or FORMATS for goal in measure(binary, Path(folder), name, start_up)]
    sys.exit("\n".join(missed) or 0)


if __name__ == "__main__":
    main(*sys.argv[1:])

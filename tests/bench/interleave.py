"""Runs commands in turn on the same input, and prints each one's times in milliseconds as JSON.

Usage: interleave.py INPUT_FILE ROUNDS JSON_LIST_OF_COMMANDS

Node takes longer to start a process than `cat` takes to run, which would flatter every ratio. posix_spawn adds little.
"""

import json
import os
import sys
import time


def milliseconds(command: list[str], input_file: str) -> float:
    files = [
        (os.POSIX_SPAWN_OPEN, 0, input_file, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
    ]
    began = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(command[0], command, ENVIRONMENT, file_actions=files), 0)
    elapsed = time.perf_counter() - began
    if status != 0:
        sys.exit(f"{command} failed")
    return elapsed * 1000


ENVIRONMENT = dict(os.environb)

if __name__ == "__main__":
    input_file, rounds, commands = sys.argv[1], int(sys.argv[2]), json.loads(sys.argv[3])
    times = [[milliseconds(command, input_file) for command in commands] for _ in range(rounds)]
    json.dump(list(zip(*times, strict=True)), sys.stdout)

"""`python -m benchmarks [NAME …]`"""

import platform
import sys
from importlib import import_module

from treesim.workers.pool import Workers

NAMES = (
    "kernels",
    "search",
    "reruns",
    "raw_text",
    "slim",
    "check",
    "int8",
    "first_use",
    "operators",
    "scaling",
    "streaming",
    "cluster",
    "reasons",
    "revisions",
    "documents",
    "index",
    "dedupe",
    "lookup",
    "judge",
    "own_labels",
    "verify",
    "languages",
    "server",
)

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"Unknown benchmark {', '.join(sorted(unknown))}. Valid: {', '.join(NAMES)}.")
print(f"{platform.platform()}, {Workers().count} cores, Python {platform.python_version()}")
for name in sys.argv[1:] or NAMES:
    import_module(f"benchmarks.{name}").main()

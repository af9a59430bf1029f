"""Neural models: fetching them, their graphs, and running them."""

import os

# Or importing ONNX Runtime starts a thread that reports to its makers, and on which a forked child hangs or aborts.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

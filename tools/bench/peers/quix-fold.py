"""The last tick of each minute into a window of 1,440, with its mean and vol, in Quix Streams, exactly once.

Arguments: brokers, input, output, group, a folder for state.
"""

import sys

import numpy as np
from quixstreams import Application

brokers, source, output, group, folder = sys.argv[1:]
started = False


def fold(tick, state):
    global started
    if not started:
        started = True
        print("started", file=sys.stderr, flush=True)
    minute = tick["time"] // 60_000
    last = state.get("last")
    state.set("last", (minute, tick["rate"]))
    if last is None or last[0] == minute:
        return []
    window = np.append(np.frombuffer(state.get_bytes("window", b"")), last[1])[-1440:]
    state.set_bytes("window", window.tobytes())
    vol = np.sqrt(np.mean(np.diff(window) ** 2) * 525_600) if len(window) > 1 else 0
    level = {"mean": float(window.mean())}
    return [{"symbol": tick["symbol"], "window": {"observations": len(window)}, "level": level, "vol": float(vol)}]


app = Application(
    brokers,
    consumer_group=group,
    auto_offset_reset="earliest",
    processing_guarantee="exactly-once",
    commit_interval=1.0,
    state_dir=folder,
    loglevel="ERROR",
)
app.dataframe(app.topic(source)).apply(fold, stateful=True, expand=True).to_topic(app.topic(output))
app.run()

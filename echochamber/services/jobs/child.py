"""Running one job in a process of its own, which gives all its memory back when it ends.

It is a new interpreter and not a fork, so it is the same on every platform and shares no database
connection. multiprocessing would import the server's main script again, and keep a helper process.
"""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from contextlib import closing, suppress

from echochamber.config import Settings
from echochamber.errors import EchochamberError, SourceError
from echochamber.services.jobs import kinds
from echochamber.services.library import Library, Progress
from echochamber.store.jobs import Job

_REPORT_SECONDS = 0.25


class CutShortError(EchochamberError):
    """The process ended with no outcome, as when the system kills it for want of memory."""


def run_in_child(settings: Settings, job: Job, progress: Progress) -> str:
    """As `kinds.run`."""
    # -P keeps files in the working folder from standing in for modules.
    command = [sys.executable, "-P", "-m", __name__]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    env.setdefault("OPENBLAS_NUM_THREADS", "1")
    pipe, outcome = subprocess.PIPE, None
    # In a session of its own, it is spared the terminal's Ctrl+C while it starts.
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, env=env, start_new_session=True
    ) as process:
        assert process.stdin and process.stdout
        with suppress(OSError), process.stdin:
            pickle.dump((settings, job), process.stdin)
        for line in process.stdout:
            kind, *values = json.loads(line)
            if kind == "progress":
                progress(*values)
            else:
                outcome = kind, *values
    match outcome:
        case ("done", message):
            return message
        case ("source error", message):
            raise SourceError(message)
        case ("error", message):
            raise EchochamberError(message)
        case ("bug", message, frames):
            bug = RuntimeError(message)
            bug.add_note(frames)
            raise bug
    raise CutShortError(f"its process ended with status {process.returncode}")


class _Reports:
    """Lines for the parent. One that cannot be sent shows that it has died, and ends this too."""

    def __init__(self) -> None:
        # Whatever a library prints goes to standard error instead.
        self._pipe = os.fdopen(os.dup(sys.stdout.fileno()), "w")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        self._lock = threading.Lock()
        self._progress: tuple[float | None, str | None] = None, None
        threading.Thread(target=self._repeat_progress, daemon=True).start()

    def note_progress(self, done: float | None, message: str) -> None:
        self._progress = None if done is None else float(done), message

    def end(self, *outcome: str) -> None:
        """Without taking apart what the system is about to free."""
        with self._lock:
            self._send("progress", *self._progress)
            self._send(*outcome)
            os._exit(0)

    def _repeat_progress(self) -> None:
        while True:
            with self._lock:
                self._send("progress", *self._progress)
            time.sleep(_REPORT_SECONDS)

    def _send(self, *values: object) -> None:
        try:
            print(json.dumps(values), file=self._pipe, flush=True)
        except OSError:
            os._exit(1)


def _main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    reports = _Reports()
    try:
        settings, job = pickle.load(sys.stdin.buffer)
        with closing(Library(settings)) as library:
            message = kinds.run(library, job, reports.note_progress)
        reports.end("done", message)
    except SourceError as error:
        reports.end("source error", str(error))
    except (EchochamberError, OSError) as error:
        reports.end("error", str(error))
    except Exception as error:
        reports.end("bug", str(error), traceback.format_exc())


if __name__ == "__main__":
    _main()

"""What `clatter doctor` prints: one line for each check."""


class Report:
    def __init__(self) -> None:
        self.faults = 0
        self.token = ""  # never printed, even if an error quotes it

    def ok(self, words: str) -> None:
        self._print("ok", words)

    def note(self, words: str) -> None:
        self._print("note", words)

    def fix(self, words: object) -> None:
        self.faults += 1
        self._print("FIX", str(words))

    def _print(self, verdict: str, words: str) -> None:
        print(f"{verdict:<6}{words.replace(self.token, '[token]') if self.token else words}", flush=True)

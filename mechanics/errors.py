from mechanics.messages import Message, Text


class Refusal(ValueError):
    """Something that cannot be done, with a message for the player who asked. `str()` gives it in English.

    The message is plain text, never markup, so it may quote whatever was typed.
    `excerpt` is shown below it in fixed width, to point at a place in the input.
    """

    def __init__(self, sentence: Text, excerpt: str = "") -> None:
        super().__init__(str(sentence))
        self.message = sentence
        self.excerpt = excerpt

    @property
    def fields(self) -> dict[str, Text | int]:
        """Return the message's named fields, which stay the same when it is reworded or translated."""
        return self.message.fields if isinstance(self.message, Message) else {}

"""One person's place at the terminal: who they are, where, what each line does, and the prompt."""

import contextlib
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Iterator, Mapping

from discord import AppCommandOptionType
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from simcord import InteractionResult

from bot import locales
from bot.practice import table
from bot.practice.screen import Screen
from bot.practice.simulator import Post
from bot.practice.table import DESIGNERS_DICE, PracticeTable
from bot.practice.typed import (
    Mistake,
    OpenForm,
    TypedOption,
    closest,
    find_command,
    fixed_values,
    pick,
    split_fields,
)
from mechanics.messages import _

WORDS = {
    "press": "press a button, by its label or number: press Roll again, press 3",
    "pick": "pick from a ▾ menu, by label or number: pick Ogre, pick 7, pick target: Ogre",
    "as": "be someone else: as Mara (the GM), as Ana, as Ben",
    "in": "go to a channel: in #table, in #tavern",
    "dice": f"load the next dice: dice {DESIGNERS_DICE}; with no numbers, make them fair",
    "language": "set your own Discord's language: language de",
    "sample": "lay the sample fight at an empty table, and show the board",
    "restart": "stop the bot and start it again",
    "help": "show this",
    "quit": "leave; so do Ctrl-D and Ctrl-C",
}
_HELP = "\n".join(
    [
        "Type commands as in Discord: /hilo trait:3, /wota art:8 rhythm:3. /help teaches the games.",
        "People are @Ana, channels #tavern, and a file is its path. Without a slash:",
        *(f"  {word:<8} {meaning}" for word, meaning in WORDS.items()),
        "A form asks for one field on each line. An empty line skips the field, or keeps what it holds;",
        "cancel closes the form.",
    ]
)
# Translators: The words "as", "press" and "help" are typed in English.
_WELCOME = _("""\
Clatter's practice table: the real bot on a simulated Discord.
You are Mara, the GM; as Ana or as Ben makes you a player.
Try press Act, or /hilo trait:3. Tab completes, help explains the rest, and Ctrl-D leaves.""")


class Terminal:
    def __init__(self, table: PracticeTable, screen: Screen) -> None:
        self.table, self.screen = table, screen
        self.who, self.where = table.gm, table.channel
        self.form: OpenForm | None = None
        self.mistakes = 0
        self.finished = False
        self._piped = False

    @property
    def prompt(self) -> str:
        if self.form:
            return f"{self.form.unasked[0].label}> "
        return f"{self.who.name}{' (GM)' if self.who is self.table.gm else ''} in #{self.where.name}> "

    async def enter(self, line: str) -> None:
        line = line.strip()
        try:
            if self.form and line.startswith("/"):
                self._close_form(on_purpose=False)
            if self.form and line.casefold() == "cancel":
                self._close_form(on_purpose=True)
            elif self.form and line.casefold() not in ("help", "quit"):
                await self._answer(self.form, line)
            elif line.startswith("/"):
                self._show(await self.table.run(self.who, self.where, line))
            elif line and not line.startswith("#"):
                word, *rest = line.split(maxsplit=1)
                await self._obey(word.casefold(), "".join(rest))
        except Mistake as mistake:
            self._complain(mistake)
        if complaint := self.table.dice.take_complaint():
            print(f"! {complaint}")

    async def play_piped(self, lines: AsyncIterator[str]) -> None:
        self._piped = True
        async for line in lines:
            if line.strip() or self.form:
                print(self.prompt + line.strip())
                await self.enter(line)
            if self.finished:
                break
        if self.form:
            self._close_form(on_purpose=False)

    async def open_on_board(self) -> None:
        """Show the board, after laying the sample fight if the table has not been played at."""
        await table.lay_sample(self.table)
        self.screen.skip_news()
        await table.show_board(self.table)
        self.screen.show_news(self.where)

    async def _obey(self, word: str, rest: str) -> None:
        table = self.table
        match word:
            case "press" | "click" | "tap":
                await self._use(rest, menus_first=False)
            case "pick" | "choose" | "select":
                await self._use(rest, menus_first=True)
            case _ if f"{word}{rest}".replace(",", "").replace(" ", "").isdecimal():
                await self._use(f"{word} {rest}".strip(), menus_first=False)
            case "as":
                self.who = table.gm if rest.casefold() == "gm" else pick("as", rest, table.people)
            case "in":
                self.where = pick("in", rest, table.channels)
            case "dice":
                print(table.dice.load(rest))
            case "language":
                table.own_languages[self.who.id] = pick(word, rest, {code: code for code in locales.CODES})
            case "sample":
                await self.open_on_board()
            case "restart":
                await table.restart()
                print("The bot has restarted.")
                self.screen.show_news(self.where)
            case "help" | "?":
                print(_HELP)
            case "quit" | "exit":
                self.finished = True
            case _:
                guess = closest(word, [*WORDS, *(f"/{name.split()[0]}" for name in table.commands)], 0.7)
                advice = f"Did you mean {guess}?" if guess else "Commands start with a slash; or type help."
                raise Mistake(f"I don't know “{word}”. {advice}")

    async def _use(self, typed: str, menus_first: bool) -> None:
        found = self.screen.find(typed, self.who, self.where, menus_first)
        post, custom_id = found[0].post, found[0].part["custom_id"]
        if chosen := [control.option["value"] for control in found if control.option]:
            self._show(await self.table.pick(self.who, post, custom_id, chosen), post)
        else:
            self._show(await self.table.press(self.who, post, custom_id), post)

    def _show(self, result: InteractionResult, pressed: Post | None = None) -> None:
        self.screen.show_news(self.where, pressed)
        if result.modal:
            self.form = OpenForm(result)
            self.screen.show_form(self.form)

    async def _answer(self, form: OpenForm, line: str) -> None:
        try:
            form.answer(line)
        except Mistake as mistake:
            self._complain(mistake)
            if self._piped:  # Asking again would give this field the next one's answer.
                form.spoil()
        if form.unasked:
            return
        if form.spoilt:
            self._close_form(on_purpose=False)
        else:
            self.form = None
            self._show(await self.table.submit(self.who, form.opened, form.answers))

    def _close_form(self, on_purpose: bool) -> None:
        self.form = None
        if on_purpose:
            print("The form is closed.")
        else:
            self._complain(Mistake("The form was not finished, so nothing in it was sent."))

    def _complain(self, mistake: Mistake) -> None:
        self.mistakes += 1
        print(f"! {mistake}")


async def prompt(terminal: Terminal) -> None:
    await terminal.open_on_board()
    print(terminal.table.language.render(_WELCOME))
    session: PromptSession[str] = PromptSession(completer=Completions(terminal))
    with contextlib.suppress(EOFError, KeyboardInterrupt):
        while not terminal.finished:
            # Left to itself, the prompt would remove our SIGINT handler each time it returns.
            typed = await session.prompt_async(terminal.prompt, handle_sigint=False)
            for line in typed.splitlines() or [""]:  # A paste may hold several lines.
                if not terminal.finished:
                    await terminal.enter(line)


class Completions(Completer):
    def __init__(self, terminal: Terminal) -> None:
        self._terminal, self._table = terminal, terminal.table

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        return ()  # Asking the bot takes an await, so the async method does the work.

    async def get_completions_async(
        self, document: Document, complete_event: CompleteEvent
    ) -> AsyncGenerator[Completion, None]:
        line = document.text_before_cursor.lstrip()
        commands = {f"/{name}": command.description for name, command in self._table.commands.items()}
        found = list(_starting_with(line, commands))
        if form := self._terminal.form:
            found = list(_starting_with(line, dict.fromkeys(form.unasked[0].options, "")))
        elif not line.startswith("/"):
            found = [*self._words(line), *found]
        elif " " in line and not found:
            with contextlib.suppress(Mistake):
                found = await self._options(line)
        for completion in found:
            yield completion

    def _words(self, line: str) -> Iterator[Completion]:
        word, space, rest = line.partition(" ")
        if not space:
            return _starting_with(word, WORDS)
        usable = self._terminal.screen.usable(self._terminal.who, self._terminal.where)
        offers: dict[str, Iterable[str]] = {
            "as": (member.name for member in self._table.people.values()),
            "in": self._table.channels,
            "language": locales.CODES,
            "press": (control.label for control in usable if not control.option),
            "pick": (control.label for control in usable if control.option),
        }
        return _starting_with(rest.lstrip(), dict.fromkeys(offers.get(word.casefold(), ()), ""), "@#")

    async def _options(self, line: str) -> list[Completion]:
        command, rest = find_command(line, self._table.commands)
        fields = split_fields(command, rest)
        given = {field.option.name for field in fields if field.named}
        unused = {f"{o.display_name}:": o.description for o in command.parameters if o.name not in given}
        last_word = rest.rpartition(" ")[2]
        awaits_value = bool(fields) and not fields[-1].text
        names = list(_starting_with(last_word, unused)) if rest and not awaits_value else []
        if not fields or (fields[-1].text and not last_word):
            return names
        return [*names, *await self._values(command.qualified_name, fields)]

    async def _values(self, command: str, fields: list[TypedOption]) -> Iterable[Completion]:
        option, typed = fields[-1].option, fields[-1].typed.lstrip()
        if option.autocomplete:
            choices = await self._table.suggest(self._terminal.who, self._terminal.where, command, fields)
            return (Completion(str(choice["value"]), -len(typed), choice["name"]) for choice in choices)
        if option.type is AppCommandOptionType.attachment:
            return PathCompleter(expanduser=True).get_completions(Document(typed), CompleteEvent())
        return _starting_with(typed, dict.fromkeys(fixed_values(option, self._table.mentions), ""), "@#")


def _starting_with(typed: str, offers: Mapping[str, str], optional_signs: str = "") -> Iterator[Completion]:
    for text, meaning in offers.items():
        if text.lstrip(optional_signs).casefold().startswith(typed.lstrip(optional_signs).casefold()):
            yield Completion(text, -len(typed), display_meta=meaning)

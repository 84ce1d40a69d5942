"""The table on simcord's Discord-like page, served on loopback."""

import asyncio
import contextlib
import os
import re
import sys
import threading
import webbrowser
import zoneinfo
from collections.abc import AsyncIterator

from simcord import InteractionResult, MemberActor, SetupError
from simcord.preview import Preview

from bot.host import CannotRun
from bot.practice import simulator
from bot.practice.table import DESIGNERS_DICE, PracticeTable, lay_sample, show_board
from bot.practice.typed import Mistake
from bot.text import safe
from mechanics.messages import _

# Translators: The page's own words, such as "Viewing as", stay English, and so does "dice".
_FIRST_HINT = _(
    """\
You are **Ana**, who plays Kenji. Press **Act** on the board, or type `/` for the commands, or paste one:
`/hilo trait:3`
`/wota art:Fighting rhythm:3 target:Ogre`
**Viewing as**, at the top, makes you **Mara**, the GM, or **Ben**, who plays Sable.
-# `dice {faces}` loads the next dice. Nothing here leaves this computer.""",
    faces=DESIGNERS_DICE,
)
_WELCOME_BACK = _("""\
Your table is as you left it, though its old cards are gone: try `/char list` or `/log`.
You are **Ana**. **Viewing as**, at the top, makes you **Mara**, the GM, or **Ben**.""")
_LOAD_DICE = re.compile(r"dice((?:[\s,]+\d+)*)", re.IGNORECASE)


async def play(table: PracticeTable) -> None:
    async with contextlib.AsyncExitStack() as stack:
        try:
            page = await stack.enter_async_context(serve(table))
        except (SetupError, OSError) as error:
            raise CannotRun(f"The page cannot be served ({error}): use clatter try --terminal.") from None
        print(f"The practice table is at {page.url}")
        print("Ctrl-C closes it. With no browser at hand, use clatter try --terminal.")
        # With no display, Python would start a text browser over this terminal.
        if sys.platform in ("win32", "darwin") or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
            threading.Thread(target=webbrowser.open, args=(page.url,), daemon=True).start()
        await page.wait_closed()


@contextlib.asynccontextmanager
async def serve(table: PracticeTable) -> AsyncIterator[Preview]:
    guide = table.guild.create_webhook(table.channel, "Practice table")
    await guide.send(table.language.render(_FIRST_HINT if await lay_sample(table) else _WELCOME_BACK))
    await show_board(table)

    async def run_lines(who: MemberActor, text: str) -> InteractionResult | None:
        result = None
        for line in filter(None, map(str.strip, text.splitlines())):
            try:
                if faces := _LOAD_DICE.fullmatch(line):
                    await guide.send(table.dice.load(faces[1]))
                elif line.startswith("/"):
                    result = await table.run(who, table.channel, line)
                else:
                    raise Mistake("This line is not a command. Send chat in a message of its own.")
            except Mistake as mistake:
                note = f"-# {safe(line[:200])}\n{safe(str(mistake)[:700])}"
                simulator.tell(table.env, table.channel, who, note)
            if complaint := table.dice.take_complaint():
                simulator.tell(table.env, table.channel, who, complaint)
        return result

    preview = table.env.preview(
        table.channel,
        viewers=[table.ana, table.ben, table.gm],
        layout="channel",
        assets=simulator.emoji_images(table.env),
        locale=table.locale_of(table.ana.id),
        timezone=_local_zone(),
    )
    simulator.divert_chat(preview, _has_command, run_lines)
    simulator.extend_page(preview)
    simulator.follow_new_messages(preview)
    async with preview as page:
        clock = asyncio.create_task(_keep_time(table))
        try:
            yield page
        finally:
            clock.cancel()


def _has_command(chat: str) -> bool:
    """Return whether chat holds a command. The page sends one as chat unless it was made in the picker."""
    lines = map(str.strip, chat.splitlines())
    return any(line.startswith("/") or _LOAD_DICE.fullmatch(line) for line in lines)


async def _keep_time(table: PracticeTable) -> None:
    while True:
        simulator.catch_up(table.env)
        await asyncio.sleep(0.5)


def _local_zone() -> str:
    name = os.environ.get("TZ") or os.path.realpath("/etc/localtime").partition("zoneinfo/")[2]
    return name if name in zoneinfo.available_timezones() else "UTC"

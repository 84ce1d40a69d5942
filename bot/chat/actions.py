"""What a button, a menu or a form does. Its id is its verb and then its fields: `damage:7:42:1767225600`.

Posted buttons outlive releases, so a verb and the order of its fields never change. Add fields with defaults.
A button that stands away from its own card says where: `panel/damage:…`, or `list/…` on a private question.
"""

import contextlib
from abc import abstractmethod
from typing import Any, Self

import msgspec
from discord import InteractionType
from discord.ext import commands

from bot.chat.base import Interaction
from bot.chat.card import Press
from bot.chat.responder import Responder
from bot.core import views
from bot.core.entry import Entry, EntryRef, EntryView
from bot.core.transaction import Transaction
from bot.core.views import Outdated
from mechanics.errors import Refusal
from mechanics.messages import _

_ROUTED = (InteractionType.component, InteractionType.modal_submit)
_BY_VERB: dict[str, type["Action"]] = {}


class Action(Press, frozen=True):
    def __init_subclass__(cls) -> None:
        if "verb" in vars(cls):
            assert _BY_VERB.setdefault(cls.verb, cls) is cls, f"two actions are called {cls.verb}"

    @abstractmethod
    async def run(self, reply: Responder) -> None: ...

    async def catch_up(self, reply: Responder) -> None:
        """Bring the pressed card up to date, after the action has turned out to be outdated."""

    async def afterwards(self, reply: Responder) -> None:
        """Tidy up once the press has been answered, however it ended."""


class EntryAction(Action, frozen=True):
    number: int
    at: int

    @classmethod
    def on(cls, view: EntryView, entry: Entry | EntryRef, *more: Any) -> Self:
        return cls(view.table_id, entry.number, entry.at, *more)

    @property
    def ref(self) -> EntryRef:
        return EntryRef(self.number, self.at)

    async def catch_up(self, reply: Responder) -> None:
        await reply.redraw(await reply.read(views.of_card, self.ref))


class OfferAction(EntryAction, frozen=True):
    """The button of an `Offer`. It serves once, and leaves the card's other offers standing."""

    @abstractmethod
    def accept(self, tx: Transaction) -> EntryView: ...

    async def run(self, reply: Responder) -> None:
        done = await reply.write(self.accept)
        await reply.disarm(pressed_only=True)
        await reply.show(done)

    async def catch_up(self, reply: Responder) -> None:
        await reply.disarm(pressed_only=True)


class Back(Action, frozen=True):
    """The way back from a question to the card whose place it took."""

    verb = "back"

    async def run(self, reply: Responder) -> None:
        if not await reply.redraw_origin():
            await reply.disarm()


def parse(custom_id: str) -> Action | None:
    verb, *fields = custom_id.rpartition("/")[2].split(":")
    try:
        return msgspec.convert(fields, _BY_VERB[verb], strict=False)
    except (KeyError, msgspec.ValidationError):
        return None


class PressCog(commands.Cog):
    """The router of every press. discord.py's views drop a press whose button has just been edited away."""

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type not in _ROUTED or not interaction.client.recent.is_new(interaction.id):
            return
        action = parse(interaction.custom_id or "")
        async with Responder(interaction, action=action) as reply:
            if action is None:
                raise Refusal(_("I don't know this button. Type the command instead."))
            try:
                await action.run(reply)
            except Outdated:
                with contextlib.suppress(Refusal):
                    await _catch_up(reply, action)
                raise
        if action:
            await action.afterwards(reply)


async def _catch_up(reply: Responder, action: Action) -> None:
    if reply.origin:
        await reply.redraw_origin()
    elif not (isinstance(action, EntryAction) and await reply.redraw_if_kept(action.table, action.number)):
        await action.catch_up(reply)

"""One command or press, from arrival to answer. Whatever happens inside, the caller hears back."""

import asyncio
import contextlib
import dataclasses
import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from functools import singledispatch
from sqlite3 import Connection
from types import TracebackType
from typing import Any, Self

from msgspec.structs import replace

from bot import text
from bot.chat import entry_cards
from bot.chat.answering import Answering, P, Play, T, notices
from bot.chat.base import Interaction
from bot.chat.callers import answers_are_hidden, bot_can_post
from bot.chat.card import Card, Colour, Press
from bot.chat.delivery import Undelivered
from bot.chat.entry_cards import entry_card, moved_card, news_card
from bot.chat.mentions import marks
from bot.core import contacts, features, log, posts, receipts, store
from bot.core.database import Unavailable
from bot.core.entry import EntryView
from bot.core.posts import Posted
from bot.core.records import Gm
from bot.core.store import Scope
from bot.core.transaction import Transaction
from bot.core.views import Ambiguous
from bot.worker.declaring import WorkerFailed
from mechanics import dice
from mechanics.errors import Refusal
from mechanics.messages import Language, Text, _, layout, ngettext

logger = logging.getLogger("bot.commands")

# These redraw the card that a button stands on, by the word before the button's id.
ORIGINS: dict[str, Callable[["Responder"], Awaitable[None]]] = {}

_MOST_CHOICES = 25


class Responder(Answering):
    """The context of one command or press. `private` says how to acknowledge it if the answer is slow."""

    def __init__(self, interaction: Interaction, private: bool = False, action: Press | None = None) -> None:
        super().__init__(interaction, private, action)
        self._outdated: dict[int, int] = {}  # the last change to each card that is still to be redrawn
        self.table_id = 0
        self._first_gms: dict[int, tuple[Gm, Language]] = {}

    async def __aenter__(self) -> Self:
        self._began = time.perf_counter()
        task = asyncio.current_task()
        assert task
        self.bot.in_flight.add(task)
        self.bot.upkeep.reopened(self.interaction.channel_id or 0)  # Nobody can play in an archived thread.
        if self.interaction.message:
            self.bot.awaiting_edit.pop(self.interaction.message.id, None)
        task.add_done_callback(self.bot.in_flight.discard)
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        self._timer.cancel()
        if error is not None and not isinstance(error, Exception):
            return False
        error = error or self._failure
        outcome, card = explain(error, self) if error else ("ok", None)
        try:
            if card:
                card = await (self.in_language if card.private else self.addressed)(card)
                await self._delivery.send(card, at_any_cost=False)
            if self._news:  # News with buttons of its own takes the rest with it.
                await self.send(next((told for told in self._news if told.buttons), Card("")))
            if self._has_notices and self._delivery.takes_follow_ups:
                await self._give_notices()
        except Undelivered as failure:
            outcome += f", undelivered ({failure})"
        for entry in self._outdated:
            self.bot.upkeep.redraw(self.table_id, entry)
        for channel_id, (gm, language) in self._first_gms.items():
            if channel_id != self.interaction.channel_id:
                news = Card(_("{gm} is now this table's GM.", gm=contacts.mark(gm))).to(language)
                await self._delivery.tell(channel_id, await self.addressed(news))
        elapsed = (time.perf_counter() - self._began) * 1000
        logger.info("%s %s in %.0f ms", self.name, outcome, elapsed)
        return True

    async def write(self, play: Play[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `play` as one transaction, which a repeat of this interaction cannot run again."""

        def work(db: Connection) -> tuple[Transaction, T, dict[int, int], list[Card]]:
            if not self.written:
                receipts.claim(db, self.interaction.id)
            tx = self._transaction(db, settle=True)
            changes = db.total_changes
            result = play(tx, *args, **kwargs)
            log.finish(tx, changed=db.total_changes != changes)
            contacts.note_caller(tx)
            self._has_notices |= bool(tx.needs_reversing and notices(tx))
            changed = log.outdated_cards(tx)
            boards = [posts.BOARDS] if tx.table.has_board and tx.board_outdated else []
            change = posts.mark_behind(db, tx.table.id, [*changed, *boards])
            news = [news_card(told) for feature in features.INSTALLED for told in feature.news(tx)]
            return tx, result, dict.fromkeys(changed, change), news

        if self.bot.closing:
            raise Refusal(_("Clatter is restarting, so nothing was changed. Try again in a moment."))
        if not self.written and not bot_can_post(self.interaction):
            await self._acknowledge_first(lambda tx: play(tx, *args, **kwargs))
        tx, result, outdated, news = await self.bot.db.write(work)
        self.written, self.table_id, self.table = True, tx.table.id, tx.table
        if self._asked_after is None and any(entry.event.waits for entry in tx.written.values()):
            self._asked_after = tx.began_after
        self._outdated |= outdated
        self._first_gms |= tx.first_gms
        if tx.became_gm:
            self._news.append(Card(_("**{name}** is now this table's GM.", name=text.safe(self.caller.name))))
        self._news += news
        for old in tx.replaced_boards:
            self.bot.upkeep.replace(old, entry_cards.REPLACED_BOARD.to(tx.table.language))
        if tx.table.has_board and tx.board_outdated:
            self.bot.upkeep.redraw(tx.table.id)
        return result

    async def show(self, view: EntryView) -> None:
        """Post an entry's card."""
        card = self.card_of(view)
        calls = [line for line in card.news_lines if set(marks(line)) - set(marks(card.words))]
        if calls:
            card = dataclasses.replace(card, text=text.lines(card.text, *calls))
        message_id = await self.send(card)
        if message_id and view.entry.event.has_live_card:
            await self._remember(view, message_id)

    async def update(self, view: EntryView, with_news: bool = False) -> None:
        """Bring an entry's card up to date, after a press or a command that changed it."""
        card = self.card_of(view)
        if not self.elsewhere:
            if await self.replace(card if with_news else card.without_news()):
                self._note_redrawn(view, self.pressed.id)
            return
        posted = await self._posted(view.table_id, view.entry.number)
        if self.origin and not await self.redraw_origin():
            gist = self.card_of(view, self.pressed.flags.ephemeral).words.partition("\n")[0]
            link = posted and not self._is_in_another_thread(view) and posted.link
            footer = link and layout("-# [{0}]({1})", _("Go to the card"), link)
            await self.replace(Card(text.lines(gist, footer)))
        if (news := text.lines(*await self._edit_or_post(view, card, posted))) and with_news:
            await self.send(Card(news, private=card.private, news=news))

    async def update_others(self, views: Sequence[EntryView]) -> None:
        """Bring public cards that were not pressed up to date, with one message for all their news."""
        lines = []
        for view in views:
            posted = await self._posted(view.table_id, view.entry.number)
            lines += await self._edit_or_post(view, self.card_of(view), posted)
        if news := text.lines(*sorted(dict.fromkeys(lines), key=lambda line: line.startswith("-#"))):
            await self.send(Card(news, news=news))

    async def redraw(self, view: EntryView) -> None:
        """Correct a pressed card that was out of date."""
        pressed, number = self.pressed, view.entry.number
        if await self.redraw_if_kept(view.table_id, number):
            return
        ephemeral = pressed.flags.ephemeral
        card = moved_card(number) if ephemeral and not view.private else self.card_of(view)
        if self.can_edit_later and not ephemeral:  # The edit waits, so the presser hears the refusal first.
            posted = Posted(self.caller.place.channel_id, pressed.id)
            return self.bot.upkeep.replace(posted, await self.addressed(card.without_news()))
        await self.replace(card.without_news())

    async def redraw_if_kept(self, table_id: int, number: int) -> bool:
        """Return whether upkeep will redraw the pressed card. Many stale presses then share one edit."""
        posted = await self._posted(table_id, number)
        if not (posted and posted.message_id == self.pressed.id and posted.editable):
            return False
        self.bot.upkeep.redraw(table_id, number)
        return True

    async def redraw_origin(self) -> bool:
        """Draw again a card that holds buttons for other cards' entries. Return False if it cannot be."""
        if redraw := ORIGINS.get(self.origin):
            await redraw(self)
        return bool(redraw)

    def later(self, message_id: int | None, work: Coroutine[Any, Any, T], draw: Callable[[T], Card]) -> None:
        """Edit a private message once some work is done, unless it has been pressed by then."""
        interaction, edits = self.interaction, self.bot.awaiting_edit
        target = message_id or (interaction.message.id if interaction.message else 0)

        async def edit() -> None:
            try:
                card = draw(await work)
                if edits.get(target) is self:
                    await self.amend(target, card)
            except (Refusal, WorkerFailed, Undelivered) as error:
                logger.info("A card was left without its late part: %s", error)
            finally:
                if edits.get(target) is self:
                    del edits[target]

        edits[target] = self
        self.bot.upkeep.in_background(edit())

    def card_of(self, view: EntryView, private: bool = False) -> Card:
        """Draw an entry's card. With `private`, its words are for the caller alone whatever the entry is."""
        return entry_card(view, self.bot.faces, self.language_for(private or view.private))

    def _is_in_another_thread(self, view: EntryView) -> bool:
        return view.entry.audience.thread_id not in (None, self.caller.place.thread_id)

    async def _posted(self, table_id: int, number: int) -> Posted | None:
        return await self.bot.db.read(lambda db: posts.card(Scope(db, table_id), number))

    async def _edit_or_post(self, view: EntryView, card: Card, posted: Posted | None) -> list[str]:
        """Edit an entry's card, or else post a new one. Return the news that has still to be told."""
        upkeep = self.bot.upkeep
        edited = posted and await upkeep.edit_now(posted, await self._redrawn(view, card, posted))
        if posted and edited:
            self._note_redrawn(view, posted.message_id)
        if self._is_in_another_thread(view):
            # The card is in a private thread, so nothing of it may be said aloud here.
            await self.send(Card(self.card_of(view, private=True).text, card.colour, private=True))
        elif edited:
            return card.news_lines
        else:
            await self.show(view)
        return []

    async def _redrawn(self, view: EntryView, card: Card, posted: Posted) -> Card:
        """Fit a card to its own message. A private one keeps its reader's language, whoever changed it."""
        language = self.bot.upkeep.language_of(posted.message_id) or self.table.language
        if card.language is not language:
            card = entry_card(view, self.bot.faces, language)
        return (await self.addressed(card.without_news())).to(language)

    def _note_redrawn(self, view: EntryView, message_id: int) -> None:
        if change := self._outdated.pop(view.entry.number, None):
            self.bot.upkeep.note_shown((view.table_id, view.entry.number), message_id, change)

    async def _remember(self, view: EntryView, message_id: int) -> None:
        interaction, upkeep, number = self.interaction, self.bot.upkeep, view.entry.number
        editable = self.can_edit_later and not view.private
        place = self.caller.place
        hidden = view.private or answers_are_hidden(interaction)
        public = not hidden and place.thread_id in (None, view.entry.audience.thread_id)
        posted = Posted(place.channel_id, message_id, interaction.guild_id, editable, public)
        if not editable:
            upkeep.keep_token(
                message_id, interaction.followup, self.language_for(True) if view.private else None
            )
        # From here on the card is drawn from the log, which also works after a restart.
        still_a_ping = upkeep.call_off(message_id)

        def save(db: Connection) -> Posted | None:
            old = posts.card(Scope(db, view.table_id), number) if number in self._outdated else None
            posts.save_card(Scope(db, view.table_id), number, posted)
            if still_a_ping:
                posts.mark_behind(db, view.table_id, [number])
            return old

        with contextlib.suppress(Unavailable):  # The card is then brought up to date at its next press.
            old = await self.bot.db.write(save, synced=False)
            if old and old.channel_id == posted.channel_id:
                language = upkeep.language_of(old.message_id) or self.table.language
                upkeep.replace(old, moved_card(number).to(language))
            self._outdated.pop(number, None)
            if still_a_ping:
                upkeep.redraw(view.table_id, number)
            if self.table.has_board and any(entry.event.waits for entry in view.entries):
                upkeep.redraw(view.table_id)  # The board can now link to the card.

    async def _give_notices(self) -> None:
        with contextlib.suppress(Refusal):  # The caller is then told at a later reply.
            for notice in await self.read(notices):
                card = await self.in_language(Card(notice.text, Colour.BAD, private=True))
                await self._delivery.send(card, at_any_cost=False)
                await self.prepare(notice.note_told)

    async def _acknowledge_first(self, play: Callable[[Transaction], object]) -> None:
        """Acknowledge before a change that only the interaction can report, and stop if it has expired."""

        def rehearse(db: Connection) -> bool:
            """Raise any refusal while it can still be private. Return whether the answer is private."""
            with store.trial(db):
                tx = self._transaction(db, settle=True)
                tx.roll_die = dice.roll_die
                view = _view_in(play(tx))
            return view.private if view else self._private

        private = await self.bot.db.write(rehearse) if self._delivery.unanswered else self._private
        await self._delivery.defer(private)
        if self._delivery.expired:
            raise Undelivered(TimeoutError())


@singledispatch
def explain(error: Exception, reply: Responder) -> tuple[str, Card | None]:
    """Return the outcome for the host's log, and what the caller is told. A feature may register more."""
    reference = secrets.token_hex(4)
    logger.error("%s failed, reference %s", reply.name, reference, exc_info=error)
    advice = _("Whoever hosts me can look up reference `{reference}`.", reference=reference)
    words = text.sentences(_("Something went wrong on my side."), _state(reply), advice)
    return "failed", Card(words, private=True)


@explain.register
def _explain_refusal(error: Refusal, reply: Responder) -> tuple[str, Card | None]:
    if isinstance(error, Unavailable) and reply.written:
        words: Text = _("What you did was saved, but my database became unavailable before I had finished.")
        return "unfinished", Card(words, private=True)
    if isinstance(error, Ambiguous) and reply.action:
        choices = list(error.choices.items())[:_MOST_CHOICES]
        buttons = [replace(reply.action, **fields).button(label) for label, fields in choices]
        more = len(error.choices) - len(choices)
        rest = ngettext(
            "{count} more will be offered as these are answered.",
            "{count} more will be offered as these are answered.",
            more,
        )
        words = text.lines(text.bold(error.message), more and text.small(rest))
        return "asked", Card(words, buttons=buttons, private=True).away("list")
    words = text.lines(text.safe(error.message), error.excerpt and text.fixed_width(error.excerpt))
    return "refused", Card(words, private=True)


@explain.register
def _explain_repeat(error: receipts.AlreadyDone, reply: Responder) -> tuple[str, Card | None]:
    return "repeated", None


@explain.register
def _explain_undelivered(error: Undelivered, reply: Responder) -> tuple[str, Card | None]:
    notice = Card(text.sentences(_("Discord would not show my answer."), _state(reply)), private=True)
    return f"undelivered ({error})", notice if error.rejected else None


def _state(reply: Responder) -> Text:
    return _("What you did was saved, and is in /log.") if reply.written else _("Nothing was changed.")


def _view_in(result: object) -> EntryView | None:
    """Return the view that the answer will show first, if a rule's result holds one."""
    match result:
        case (EntryView() as view) | object(view=EntryView() as view) | [EntryView() as view, *_]:
            return view
    return None

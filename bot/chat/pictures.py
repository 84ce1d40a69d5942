"""Charts for cards. The numbers arrive whether or not the chart does."""

import contextlib
import dataclasses
import logging

from bot import charts, text
from bot.charts import Chart
from bot.charts.jobs import draw_chart
from bot.chat.base import BaseBot
from bot.chat.card import Attachment, Card
from bot.chat.delivery import Undelivered
from bot.chat.responder import Responder
from bot.worker.declaring import WorkerFailed
from mechanics.errors import Refusal
from mechanics.messages import Text, _

log = logging.getLogger(__name__)


async def send_with_charts(reply: Responder, card: Card, *wanted: tuple[Chart, Text]) -> None:
    """Send the card at once, and then edit in each chart with its alt text.

    Charts have a share of their own, so that they never use up the one for figures.
    """
    card = await reply.in_language(card)
    message_id = await reply.send(card)
    if message_id is None or not wanted:
        return
    try:
        with reply.bot.throttle.turn("charts", reply.interaction.user.id):
            for chart, alt_text in wanted:
                async with reply.bot.throttle.queue("charts", reply.interaction.channel_id):
                    card = await with_chart(reply.bot, card, chart, alt_text)
    except Refusal:
        card = _noted(card, _("No chart this time: you have asked for many just now."))
    try:
        await reply.amend(message_id, card)
    except Undelivered as failure:
        log.warning("A chart could not be added to its card (%s)", failure)
        if failure.refused and card.attachments:
            heading = card.words.partition("\n")[0]
            charts_alone = Card(heading, card.colour, attachments=card.attachments, private=card.private)
            with contextlib.suppress(Undelivered):  # The figures have arrived.
                await reply.send(charts_alone)


async def with_chart(bot: BaseBot, card: Card, chart: Chart, alt_text: Text) -> Card:
    try:
        picture = await bot.worker.run(draw_chart, charts.in_language(chart, card.language))
    except (Refusal, WorkerFailed) as error:
        log.warning("A chart was not drawn: %s", error)
        return _noted(card, _("The chart could not be drawn just now."))
    file = Attachment(f"chart-{len(card.attachments) + 1}.png", picture, alt_text)
    return dataclasses.replace(card, attachments=[*card.attachments, file])


def _noted(card: Card, note: Text) -> Card:
    return dataclasses.replace(card, text=text.lines(card.text, text.small(note)))

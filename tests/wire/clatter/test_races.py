"""Many commands, presses or copies of one event at the same moment."""

import pytest

from tests.wire.rig import ANA, BEN, GM, PATIENCE, logged, number_of, replies, reply, until
from tests.wire.world import User

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def roll_until(table, label, command, **options):
    for _ in range(100):
        card = await table.ask(ANA, command, **options)
        if any(button.startswith(label) for button in card.buttons):
            return card
    raise AssertionError(f"no roll offered {label}")


async def press_twenty(table, card, labels, users):
    """Exactly one press takes effect, and each of the others is told why not in private."""
    presses = [
        table.discord.press(card.snapshot(), labels[n % len(labels)], users[n % len(users)])
        for n in range(20)
    ]
    verbs = {f"[{card.custom_id(label).partition(':')[0]}]" for label in labels}
    assert await table.finish_all(presses, *verbs) == ["ok"] + ["refused"] * 19
    (winner,) = [
        press for press in presses if not any(each.ephemeral and each is not card for each in press.messages)
    ]
    assert winner.messages[0] is card
    return winner


async def declared(table):
    await table.create(ANA, "Kenji", 500)
    await table.create(BEN, "Sable", 500)
    return await table.ask(ANA, "wota", art=8, rhythm=3, target="Sable")


async def test_200_spends_from_a_pool_of_100_accept_exactly_100(here):
    await here.create(ANA, "Kenji", 100)
    answers = await replies(here.discord.send(*(here.slash(ANA, "ap spend", amount=1) for _ in range(200))))
    accepted = sorted(number_of(answer) for answer in answers if not answer.ephemeral)
    assert len(accepted) == 100
    assert accepted == here.entries("spend")
    assert sum("has only 0 AP" in answer.text for answer in answers) == 100
    assert here.ap("Kenji") == 0


async def test_roll_again_rolls_once(here):
    await here.create(ANA, "Kenji", 500)
    card = await here.ask(ANA, "wota", art=8, rhythm=3)
    winner = await press_twenty(here, card, ["Roll again"], [ANA, GM])
    _, new = await winner.wait_for_messages(2, PATIENCE)
    assert here.entries("roll") == [number_of(card), number_of(new)]


async def test_an_evade_rolls_once(here):
    card = await declared(here)
    await press_twenty(here, card, ["No evade", "Evade 1"], [BEN, BEN, GM])
    assert here.entries("roll") == [number_of(card)]


async def test_a_stale_press_is_refused_in_private_and_its_card_is_redrawn(here):
    card = await declared(here)
    stale = card.snapshot()
    await here.click(BEN, card, "No evade")
    result, card.body = card.text, stale.body  # As if that edit had been lost.
    assert (await here.click(BEN, stale, "Evade 1")).ephemeral
    await until(lambda: card.text.partition("\n")[0] == result.partition("\n")[0])
    assert "Evade 1" not in card.buttons


async def test_an_attack_is_cancelled_or_rolled_but_not_both(here):
    card = await declared(here)
    await press_twenty(here, card, ["Cancel", "No evade"], [ANA, BEN])
    # The refused presses have the card redrawn in the background, after their own answers.
    await until(lambda: "Cancelled by" not in card.text)
    assert len(here.entries("roll")) == ("Called off" not in card.text)


async def test_damage_is_dealt_once(here):
    await here.create(GM, "Ogre", 500, npc=True)
    await here.ask(GM, "table rules", evade_cap=0)
    card = await roll_until(here, "Apply", "wota", art=8, rhythm=2, target="Ogre")
    label = card.buttons[0]
    await press_twenty(here, card, [label], [GM])
    assert here.ap("Ogre") == 500 - int(label.split()[1])


async def test_the_hilo_choice_is_made_once(here):
    card = await roll_until(here, "Pay the cost", "hilo", trait=3)
    await press_twenty(here, card, ["Pay the cost", "Take the failure"], [ANA, ANA, GM])
    assert not {"Pay the cost", "Take the failure"} & set(card.buttons)


async def test_a_secret_roll_is_revealed_once(here):
    card = await here.ask(ANA, "roll", dice="2d6", label="whisper", secret=True)
    await press_twenty(here, card, ["Reveal"], [ANA])
    await until(lambda: any(not message.ephemeral for message in here.messages()))
    assert sum("whisper" in message.text and not message.ephemeral for message in here.messages()) == 1


@pytest.mark.parametrize("labels", [["Allow undo", "Keep it"], ["Keep it", "Allow undo"]])
async def test_an_undo_is_allowed_or_declined_once(here, labels):
    await here.ask(GM, "table gm", who=GM)
    await here.create(ANA, "Kenji", 500)
    await here.ask(ANA, "wota", art=8, rhythm=3)
    charged, request = here.ap("Kenji"), await here.ask(ANA, "undo")
    await press_twenty(here, request, labels, [GM])
    assert "It stands until" not in request.text
    expected = (1, 500) if "allowed" in request.text else (0, charged)
    assert (len(here.entries("undo")), here.ap("Kenji")) == expected


async def test_a_gm_is_confirmed_once(here):
    await here.create(BEN, "Sable", 10)
    await press_twenty(here, await here.ask(ANA, "session start"), ["Confirm GM"], [BEN])
    assert f"GM: <@{ANA.id}> (" in (await here.ask(BEN, "table show")).text


async def test_a_table_is_wiped_once(here):
    await here.create(ANA, "Doomed", 10)
    _, question = await here.slash(GM, "table wipe").send().wait_for_messages(2, timeout=PATIENCE)
    await press_twenty(here, question, ["Wipe this table"], [GM])
    await until(lambda: not here.rig.sql("SELECT 1 FROM characters WHERE name = 'Doomed'"))


async def test_twenty_presses_of_forget_are_all_answered_and_spare_other_people(here):
    leaver = User("Leaver")
    await here.create(leaver, "Ghost", 10)
    await here.create(BEN, "Sable", 10)
    question = await here.ask(leaver, "forget")
    presses = [here.discord.press(question, "Forget me", leaver) for _ in range(20)]
    assert await here.finish_all(presses, "[forget]") == ["ok"] * 20
    assert here.rig.sql("SELECT 1 FROM people WHERE user_id = ?", leaver.id) == []
    assert here.ap("Sable") == 10


async def test_an_event_delivered_twice_at_once_takes_effect_once(here):
    await here.create(ANA, "Kenji", 10)
    spend = here.slash(ANA, "ap spend", amount=1)
    here.discord.send(spend, spend, spend)
    await reply(spend)
    await here.ask(ANA, "ap spend", amount=2)
    assert (here.ap("Kenji"), spend.refusals) == (7, [])


async def test_a_resumed_gateway_replays_old_and_missed_events(here):
    gateway = here.discord.gateway
    await here.create(ANA, "Kenji", 20)
    seen = here.discord.send(*(here.slash(ANA, "ap spend", amount=1) for _ in range(5)))
    await replies(seen)
    gateway.drop(repeat=5)
    await replies(here.discord.send(*(here.slash(ANA, "ap spend", amount=1) for _ in range(5))))
    assert (gateway.resumes, here.ap("Kenji")) == (1, 10)
    assert [len(spend.messages) for spend in seen] == [1] * 5


async def test_a_session_that_cannot_be_resumed_is_begun_afresh(here):
    await here.create(ANA, "Kenji", 20)
    here.discord.gateway.drop(resumable=False)
    await logged(here.rig.bot, "Ready, as", times=2)
    await here.ask(ANA, "ap spend", amount=1)
    assert (here.discord.gateway.identifies, here.ap("Kenji")) == (2, 19)


async def test_a_flood_of_charts_is_slowed_and_holds_up_nobody_else(here):
    flooder = User("Flooder")
    flood = here.discord.send(
        *(here.slash(flooder, "odds roll", dice=f"{60 + n}d20kh30") for n in range(40)),
    )
    here.discord.deadline = 3.0
    for user in (ANA, flooder, BEN):
        assert not (await here.ask(user, "hilo", trait=3)).ephemeral
    assert "%" in (await here.ask(ANA, "odds hilo")).text
    slowed = [answer for answer in await replies(flood) if "slow down" in answer.text]
    assert len(slowed) >= 30
    assert all(answer.ephemeral for answer in slowed)
    await logged(here.rig.bot, r"/odds .+ in \d+ ms", times=41)  # Leaves no chart for the next test.


async def test_the_31st_chart_in_a_minute_is_left_out(here):
    eager = User("Eager")
    questions = [here.slash(eager, "odds hilo") for _ in range(31)]
    for question in questions:
        await here.finish(question, "/odds hilo")
    cards = await replies(questions)
    assert [bool(card.files) for card in cards] == [True] * 30 + [False]
    assert "%" in cards[-1].text and "No chart this time" in cards[-1].text

"""The pages of the manual. Those that teach the games follow the table's variant."""

from bot import text
from bot.features.tables.variants import described
from mechanics import hilo, variants
from mechanics.messages import Text, _, applied, joined, pgettext, signed
from mechanics.variants import HILO_WORDS, STANDARD, WOTA_WORDS, Variant

TOPICS = {
    # Translators: Keep the English after your word, as pasted commands use it: "Kampf (fight)".
    "hilo": pgettext("topic", "hilo"),
    "fight": pgettext("topic", "fight"),
    "campaign": pgettext("topic", "campaign"),
    "wota": pgettext("topic", "wota"),
    "dice": pgettext("topic", "dice"),
    "characters": pgettext("topic", "characters"),
    "ap": pgettext("topic", "ap"),
    "odds": pgettext("topic", "odds"),
    "gm": pgettext("topic", "gm"),
    "privacy": pgettext("topic", "privacy"),
}
_FIXED = {
    "fight": _("""\
**A fight, by taps**
`/ap board` shows everyone's AP, whose move it is, and what play waits for.
Press *Act* there or on the newest card, or type `/act`. Your panel first asks whatever waits for you. Then \
pick a target, and press a *Rhythm*; *All splits* has the rest. To heal, pick *Heal* among the attributes.
Press *Done*, or type `/turn done`, when you have finished. The GM presses *Next turn*.

When you are attacked, each Evade shows the chance of a hit and of a K.O. ★ marks the safest, which does \
the least harm on average.
`/char stance evade:safest` answers for you from then on, even while you are away.

`/turn order by:d20+Wits` sets an order of play, and `/turn free` ends it.
`/turn place` puts a latecomer into it."""),
    "campaign": _("**A campaign** is many fights, and the same people."),
    "dice": _("""\
**Ordinary dice:** `/roll dice:…`, in any case and spacing
`d20` `d%` `4dF` dice
`(2d6+3)*2` sums; `/` rounds down
`4d6kh3` `2d20kl` keep high, low
`4d6dl1` `4d6dh1` drop low, high
`3d6!` `3d6e6` explode
`2d6ro<3` reroll 1s and 2s once
`1d8rr1` reroll until clear
`8d6mi2` `8d6ma5` at least, at most
`6d10t8` count dice of 8 or more
`6d10t8f1` and each 1 takes one away
`2d6+Daring` an attribute
`1d20+5>=15` test the total
`1d20+5 adv` advantage; `dis` too
`(Daring)d6` a pool sized by an attribute
`6x 4d6kh3` repeat
`1d8+3 # sword` a comment
`hilo Daring+1` a Hilo roll
`wota Fighting 3` a WotA action

Where other bots disagree, the card says what was meant: `<` and `>` never include the number, `k3` \
keeps the highest 3, `r2` rerolls 2s until clear, and `3d6>10` tests the total.

`/saved add` keeps a roll under a name; `/saved list` and `/saved remove` tend them.
-# At most 300 characters, 1,000 dice, 10,000 sides and 20 repeats."""),
    "characters": _("""\
**Characters** are kept per channel; a thread shares its channel's.
`/char create name:Kenji attributes:Daring 3, Fighting 8 ap:12`
`/char set`, `/char unset` change attributes
`/char set attributes:Wits+=1, XP-=5, AP -2` adds, subtracts and spends
`/char show`, `/char list` the sheet, the roster
`/char use` who acts when you name nobody
`/char rename`, `/char assign`, `/char delete`
`/char import`, `/char export` spreadsheets: a `name` column, perhaps `ap` and `count`, and attributes

The start of a name will do, in any case: `fight` finds Art of Fighting, and `gob1` finds Goblin 1.
In a list, put a name that has a comma in quotes: `"Rex, Jr", Sable`."""),
    "ap": _("""\
**Action Points.** A WotA action charges its Duration by itself.
`/ap show` every pool · `/ap board` one that keeps itself up to date
`/ap set`, `/ap spend`, `/ap gain`, `/ap damage` by hand
`/ap refresh` begins the next turn and refills everyone not K.O.'d, less their wounds

At 0 AP you are *spent* and cannot act. Damage that leaves 0 is a **K.O.**, until the pool is raised \
by hand or a session starts.

`/log` lists every entry, and `/undo` takes back the last thing that you did. `secret:True` shows a roll to \
you alone until you `/reveal` it. Others see that a roll was made, and GMs can read it in the log."""),
    "odds": _("""\
**Odds** answer first; press *Details* for the tables.
`/odds hilo trait:3` each band's chance; add `versus` for an opposed roll
`/odds wota art:8 target:Ogre` the split to choose; add `rhythm` for the odds of one
`/odds ap art:8` how many AP a character needs
`/odds roll dice:4d6kh3>=15` or `/odds roll dice:2d6 versus:1d12` any dice
`/odds fight` tells a GM how the fight is likely to go. It is simulated; the others are exact.
`/odds roll dice:7<=hilo 3<=9`, or `dice:wota 8 3 versus:wota 8 2`, compares anything
`/odds wota art:8 variant:hit 3, slow 2` bends the dice; `/table rules variant:` plays that way
`/luck` your real rolls beside what was to be expected"""),
    "gm": _("""\
**Running a table.** The first to run it becomes its GM; so is anyone with Manage Channels.
`/session start` refills, heals and revives everyone · `/session end` posts the recap
`/session recap`, `/session list`
`/char create name:Goblin count:5 ap:6` five NPCs; `hidden:True` keeps them unseen until they act
`/char hide` hides or shows one · `/char clear` deletes the K.O.'d
`/wota art:Stab rhythm:2 character:all goblins target:party` a mob spreads its attacks
`/char stance evade:safest character:all goblins` NPCs Evade by themselves
`/table rules damage:npcs` and take damage at once
`/table rules npc_ap:hidden` keeps their AP to yourself
`/table rules dice:text` writes dice as numbers, for screen readers
`/table rules` Evade, damage, K.O. and pings · `/table show`
`/table gm` names another GM, or a role
`/table link`, `/table unlink` one game in several channels
`/table export`, `/table import`, `/table wipe` the whole table out, in, or gone"""),
    "privacy": _("""\
**What is stored:** your Discord id and display name, and the characters, rolls, labels and saved rolls that \
you make, for each table where you play. Clatter cannot read your messages.

**Who sees it:** the people at that table. Its GMs, and whoever hosts the bot, also see secret rolls.

`/forget` erases you at every table. A GM's `/table wipe` erases a whole one."""),
}


def page(topic: str | None, variant: Variant) -> Text:
    if topic in _FIXED:
        return _FIXED[topic]
    return {"hilo": _hilo, "wota": _wota}.get(topic or "", _start)(variant)


def _hilo(variant: Variant) -> Text:
    example = _(
        "Example: 6 + 4 = 10 and 1 − 5 = −4. With Daring 3, that is **Total 9**, and you pick *Pay the cost* "
        "or *Take the failure*."
    )
    bands = (
        text.captioned(applied(str.capitalize, hilo.span(band, variant)), text.bold(hilo.GAME.wording[band]))
        for band in hilo.Band
    )
    return text.paragraphs(
        _(
            "**Hilo** (Hilo d6, by ham2anv)\n"
            "`/hilo trait:3`, `/hilo trait:Daring+1`, or `/roll dice:hilo Daring`"
        ),
        text.sentences(
            _("Roll two d6 and add a trait; {average} is average.", average=hilo.AVERAGE_TRAIT),
            _explosions(variant),
            (variant.up or variant.down) and _("The extra die never explodes."),
        ),
        text.lines(*bands, _("With a cost, you succeed only if you choose to pay it.")),
        _example(example, variant, HILO_WORDS),
        _("""\
`/hilo trait:Daring+1[help]-2[dark]` shows what each modifier is for.
`/hilo trait:Sneak against:Baron` lets the Baron *Oppose*. The higher total wins.
`/hilo trait:Wits blind:True` shows the result to GMs alone.
`/call trait:Daring-1` is a GM's call for everyone to press *Roll*.
A GM can *Name the cost* on the card, and the recap lists those paid.
-# Our rulings: declining the cost is a Failure, and a tie goes to the one who opposes."""),
    )


def _wota(variant: Variant) -> Text:
    example = _(
        "Example: Art 8, Rhythm 3, Evade 1 rolls 2d4 + 6d6. They show 2 4 and 2 3 3 5 5 6: Success, "
        "Intensity 9, Duration 4."
    )
    return text.paragraphs(
        _(
            """\
**WotA** (from the design post "Fun:Sums")
`/wota art:Fighting rhythm:3 target:Ogre`, or `/roll dice:wota Fighting 3`

1. Your Art is the number of dice. Split them into Rhythm d4s and Intensity d6s.
2. The opponent may Evade, which changes the split.
3. You succeed if any d4 shows {hit}.
4. On a success each d6 scores 2 on {strong}, else 1. The sum is the **Intensity**.
5. Success or not, each die of {slow} or less adds 1 to the **Duration**, the cost in AP.""",
            hit=text.span(variant.hit, 4),
            strong=text.span(variant.strong, 6),
            slow=variant.slow,
        ),
        _example(example, variant, WOTA_WORDS),
        _(
            "**Our rulings.** Each point of Evade turns a d4 into a d6. An action that costs more than you "
            "have stands, and leaves you *spent* until the next turn. Intensity is damage to the target's "
            "AP, and damage that leaves 0 is a **K.O.**"
        ),
    )


def _start(variant: Variant) -> Text:
    hilo_example = _("> A 6, then a 4, is 10.\n> A 1, then a 5, is −4.\n> 10 − 4 + 3 → **Total 9**")
    wota_example = _("> d4s: 1 2 **4**\n> d6s: 2 3 5 5 6\n> **Intensity 8**, **Duration 4**")
    return text.paragraphs(
        _("**Clatter** rolls dice, keeps AP and knows the odds. Nothing needs setting up."),
        text.lines(
            _("**Hilo:** `/hilo trait:3`"),
            text.sentences(_("Two d6 plus your trait."), _explosions(variant)),
            _(
                "{at_a_cost} succeeds at a cost, and {outright} or more outright.",
                at_a_cost=applied(str.capitalize, hilo.span(hilo.Band.SUCCESS_WITH_COST, variant)),
                outright=signed(variant.bands[2]),
            ),
            _example(hilo_example, variant, HILO_WORDS),
        ),
        text.lines(
            _(
                "**WotA:** `/wota art:8 rhythm:3`\n"
                "Of your Art's 8 dice, 3 are d4s and 5 are d6s. Any {hit} on a d4 succeeds.\n"
                "Each d6 then scores 2 on {strong}, or else 1. Each die of {slow} or less costs 1 AP.",
                hit=text.span(variant.hit, 4),
                strong=text.span(variant.strong, 6),
                slow=variant.slow,
            ),
            _example(wota_example, variant, WOTA_WORDS),
        ),
        _(
            """\
**No typing:** `/act` opens your panel, or makes your character
**Any dice:** `/roll dice:2d6+3`
**The best split:** `/odds wota art:8`
**A mistake:** `/undo`
**A character:** `/char create name:Kenji attributes:Fighting 8 ap:12`

-# More with `/help topic:` {topics}""",
            topics=joined(", ", *TOPICS.values()),
        ),
    )


def _explosions(variant: Variant) -> Text:
    return text.sentences(
        variant.up and _("A {faces} adds another d6.", faces=text.span(variant.up, 6)),
        variant.down and _("A {faces} takes another d6 off.", faces=text.span(1, variant.down)),
    )


def _example(example: Text, variant: Variant, words: tuple[str, ...]) -> Text:
    """Return a worked example of the standard game. Under a variant it would be wrong, so name that."""
    if (own := variants.only(variant, words)) == STANDARD:
        return example
    return _("> This table plays the variant `{words}`: {meaning}.", words=str(own), meaning=described(own))

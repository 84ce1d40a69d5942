"""The answer to `/odds ap`: what each size of pool buys, and risks."""

from bot import text
from bot.features.odds.parts import (
    RHYTHM_HEADING,
    Answer,
    Column,
    as_options,
    chance_figure,
    mean_figure,
    table,
    table_chart,
)
from mechanics.advice import PoolSize, Survey
from mechanics.messages import Text, _, decimal, percent, pgettext


def for_pool_sizes(survey: Survey) -> Answer:
    art, rhythm, sizes = survey.art, survey.rhythm, survey.sizes
    headings = [
        pgettext("column", "AP"),
        # Translators: Short for actions in a turn.
        pgettext("column", "Acts"),
        pgettext("column", "K.O."),
        pgettext("column", "Worst"),
        RHYTHM_HEADING,
    ]
    rows: list[list[Text]] = [
        [
            *(str(size.ap), decimal(size.actions), percent(size.one_hit)),
            *(percent(size.deadliest), str(size.deadliest_rhythm) if size.deadliest else ""),
        ]
        for size in sizes
    ]
    by_ap: dict[Text, PoolSize] = {str(size.ap): size for size in sizes}
    one_hit = {row: size.one_hit for row, size in by_ap.items()}
    columns = [
        Column(_("Actions a turn"), {row: size.actions for row, size in by_ap.items()}, decimal),
        Column(_("One-hit K.O., Rhythm {rhythm}", rhythm=rhythm), one_hit, tone="bad"),
        Column(
            _("One-hit K.O., deadliest split"), {row: s.deadliest for row, s in by_ap.items()}, tone="bad"
        ),
    ]
    # A pool as small as the Art is what WotA's designer worries about.
    few = min(sizes, key=lambda size: abs(size.ap - art))
    title = _("AP and Art {art}", art=art)
    rules = text.dotted(_("-# Nobody Evades"), as_options(survey.rules))
    return Answer(
        text.lines(
            _("With **{ap} AP** or more, no single hit of Art {art} can K.O. you.", ap=survey.safe, art=art),
            survey.safe_at_rhythm < survey.safe
            and _("Against Rhythm {rhythm}, {ap} AP is enough.", rhythm=rhythm, ap=survey.safe_at_rhythm),
            _(
                "{ap} AP buys **{actions}** actions a turn at Rhythm {rhythm}.",
                ap=survey.safe,
                actions=decimal(sizes[-1].actions),
                rhythm=rhythm,
            ),
            _once_spent_line(survey),
            rules,
        ),
        text.lines(
            text.bold(title),
            table(headings, rows),
            _(
                "-# At Rhythm {rhythm}, Acts is the mean actions a turn, and K.O. the chance that one hit "
                "K.O.s a full pool. Worst is that chance by the deadliest split, and R is its Rhythm.",
                rhythm=rhythm,
            ),
            survey.rules.overspend == "debt"
            and _("-# Acts is the mean over many turns, with each debt repaid."),
            rules,
        ),
        table_chart(title, _("AP"), [*by_ap], columns),
        _("Art {art} at Rhythm {rhythm}", art=art, rhythm=rhythm),
        [
            chance_figure(_("One-hit K.O. at {ap} AP:", ap=few.ap), few.one_hit),
            mean_figure(_("Actions a turn at {ap} AP:", ap=few.ap), few.actions),
            chance_figure(_("K.O. by the deadliest split:"), few.deadliest),
            chance_figure(_("K.O. once spent:"), survey.once_spent),
        ],
        [columns[1], columns[0]],
    )


def _once_spent_line(survey: Survey) -> Text:
    if survey.rules.ko == "wounds":
        return _("Spending AP brings a K.O. no nearer: only damage does.")
    if not survey.once_spent:
        return ""
    return _(
        "Once spent, anyone falls to one attack **{chance}** of the time. Try `ko:wounds`.",
        chance=percent(survey.once_spent),
    )

"""How many AP a character needs against an Art."""

from bot import charts, text
from bot.ui.odds import Answer, measure, table
from mechanics.pool_sizes import Survey


def answer(survey: Survey) -> Answer:
    art, rhythm, sizes = survey.art, survey.rhythm, survey.sizes
    rows = [
        [
            *(str(size.ap), text.decimal(size.actions), text.percent(size.one_hit)),
            *(text.percent(size.deadliest), str(size.deadliest_rhythm) if size.deadliest else ""),
        ]
        for size in sizes
    ]
    measures = [
        measure("Actions a turn", [size.actions for size in sizes], text.decimal),
        measure(f"One-hit K.O., Rhythm {rhythm}", [size.one_hit for size in sizes], text.percent, tone="bad"),
        measure(
            "One-hit K.O., deadliest split", [size.deadliest for size in sizes], text.percent, tone="bad"
        ),
    ]
    rules = f"-# Nobody Evades · ko:{survey.rules.ko} · overspend:{survey.rules.overspend}"
    return Answer(
        text.lines(
            f"**{survey.safe} AP** is the least that no single hit of Art {art} can fell.",
            survey.safe_at_rhythm < survey.safe
            and f"Against Rhythm {rhythm} it is {survey.safe_at_rhythm} AP.",
            f"{survey.safe} AP buys **{text.decimal(sizes[-1].actions)}** actions a turn at Rhythm {rhythm}.",
            _once_spent(survey),
            rules,
        ),
        text.lines(
            f"**AP and Art {art}**",
            table([["AP", "Acts", "K.O.", "Worst", "R"], *rows]),
            f"-# At Rhythm {rhythm}, Acts is the mean actions a turn, and K.O. the chance that one hit fells "
            "a full pool. Worst is that chance by the deadliest split, and R is its Rhythm.",
            survey.rules.overspend == "debt"
            and "-# Acts is the mean over many turns, with each debt repaid.",
            rules,
        ),
        charts.TableChart(f"AP and Art {art}", "AP", [str(size.ap) for size in sizes], measures),
    )


def _once_spent(survey: Survey) -> str:
    if survey.rules.ko == "wounds":
        return "Spending AP brings a K.O. no nearer: only damage does."
    if not survey.once_spent:
        return ""
    return (
        f"Once spent, anyone falls to one attack **{text.percent(survey.once_spent)}** of the time. "
        "Try `ko:wounds`."
    )

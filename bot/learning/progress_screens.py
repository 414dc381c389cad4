"""The part of `/stats` that only its player sees."""

from statistics import fmean

from bot.ai.levels import Decision
from bot.art.charts import accuracy_chart
from bot.learning.progress import Form
from bot.screens.parts import Block, Button, Picture, control, lines
from bot.words import lazy_text, percent, say, say_n

_KINDS = {
    Decision.SECRET: lazy_text("choosing a Secret"),
    Decision.TRADE_OFF: lazy_text("choosing a Trade Off"),
    Decision.GIFT: lazy_text("offering a Gift"),
    Decision.COMPETITION: lazy_text("making piles"),
    Decision.TAKE: lazy_text("taking from a Gift"),
    Decision.PILE: lazy_text("taking a pile"),
}


def form(found: Form, judging: bool) -> list[Block | None]:
    scores, weakness = found.accuracies, found.weakness
    waiting = f"-# {say('Working out your latest accuracy…')}" if judging else None
    if not scores:
        return [waiting]
    mean = say_n(
        "**Accuracy:** {accuracy} in your last match. Only you see this.",
        "**Accuracy:** {accuracy} over your last {n} matches. Only you see this.",
        len(scores),
        accuracy=percent(fmean(scores) / 100),
    )
    each = " · ".join(percent(score / 100) for score in scores)
    trend = say("Accuracy, from the oldest match to the latest: {scores}", scores=each)
    blocks: list[Block | None] = [lines(mean, waiting)]
    blocks += [Picture("accuracy.png", accuracy_chart(scores), trend, trend)] * (len(scores) > 1)
    if weakness:
        practise = Button.saying("Practise that", control("practise", weakness), "primary")
        blocks += [say("**What costs you most:** {kind}.", kind=_KINDS[weakness]), (practise,)]
    return blocks

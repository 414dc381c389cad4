"""The frames of the study board: a match's positions, the coach's advice, and the chart."""

from statistics import fmean

from bot.ai.worker import Busy, WorkerLost
from bot.engine.notation import write_move
from bot.engine.pieces import Seat
from bot.engine.position import write_view
from bot.engine.view import View, legal_moves
from bot.learning import advice_screens
from bot.learning.study import OpenPosition
from bot.learning.study_board import Reached, Student, StudyBoard, Verdict
from bot.model.match_view import MatchView, VisibleMatch
from bot.model.refusals import Refusal
from bot.screens import narration, replay
from bot.screens.match_display import MatchDisplay
from bot.screens.parts import lines
from bot.screens.phrases import sentence
from bot.web.states import Json, Names, scoring_json, table_json
from bot.web.wording import plain, refusal_words
from bot.words import say


def step(seen: MatchView, frame: OpenPosition, names: Names) -> Json:
    """Return one position with both hands face up, and also as each seat saw it."""
    view, called = frame.fullest, MatchDisplay(seen).names
    hands = {seat: frame.views[seat].own for seat in Seat}
    after_scoring = view.scorings and (frame.scored or not view.log)
    verdict = narration.verdict(view.scorings[-1], called) if after_scoring else None

    def words(known: View) -> str:
        told = replay.happening(frame._replace(views=(known, known)), called)
        return plain(lines(sentence(replay.place(frame)), told, verdict), names)

    return {
        "ply": view.ply,
        "table": scoring_json(view.scorings[-1]) if frame.scored else table_json(view, hands),
        "seen": [table_json(own) for own in frame.views],
        "moves": [write_move(move) for own in frame.views for move in legal_moves(own)],
        "last": write_move(view.log[-1][1]) if view.log else None,
        "words": words(view),
        "seen_words": [words(own) for own in frame.views],
    }


async def advice(board: StudyBoard, student: Student, reached: Reached) -> Json:
    """Return what the coach says of a position, or else its `trouble`."""
    view, turn = reached.view, reached.judged
    frame: Json = {"view": write_view(view), "ranking": [], "verdict": None, "trouble": None}
    try:
        verdict = await board.verdict(student, turn) if turn else None
        frame["verdict"] = verdict and _verdict(verdict)
        if view.my_move:
            known = verdict.advice if verdict and verdict.view == view else None
            frame["ranking"] = [
                {"move": write_move(option.move), "chance": round(option.chance, 3)}
                for option in (known or await board.advice(student, view)).options
            ]
    except (Refusal, Busy, WorkerLost) as error:
        frame["trouble"] = refusal_words(error)
    return frame


async def chart(board: StudyBoard, student: Student, match: VisibleMatch) -> Json:
    """Return the first seat's chance at each ply: the mean of what the two players could tell."""
    reviews = [await board.review(student, match, seat, luck=False) for seat in Seat]
    first, second = (review.chances for review in reviews)
    pairs = zip(first, second, strict=True)
    return {
        "type": "chart",
        "chances": [round(fmean((own, 1 - other)), 3) for (_, own), (_, other) in pairs],
        "mistakes": sorted(slip.ply for review in reviews for slip in review.slips),
    }


def _verdict(verdict: Verdict) -> Json:
    view, advice, failure = verdict
    assert advice.played is not None
    slip, words, bars = advice.slip(view), say("No clear mistake."), {}
    if slip:
        bars = advice_screens.bars(slip)
        legend = say("The bars show how well each geisha goes after A and after B.")
        fails = failure and advice_screens.failure(view, failure)
        words = lines(advice_screens.reason(slip), fails, legend if bars else None)
    return {
        "seat": view.seat,
        "played": write_move(advice.played.move),
        "offer": view.offer and write_move(view.offer),
        "chance": round(advice.played.chance, 3),
        "better": slip and write_move(slip.better),
        "best_chance": round(advice.best.chance, 3),
        "words": plain(words),
        "bars": {item.letter: shares for item, shares in bars.items()},
    }

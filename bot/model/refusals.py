"""Every way in which a request is turned down, with what a player then reads."""

from dataclasses import dataclass
from typing import ClassVar, dataclass_transform

from bot.engine.pieces import Item
from bot.model.match import Status
from bot.words import lazy_text, timestamp

UNKNOWN_CONTROL = lazy_text("I do not know that control. `/hand` opens a fresh panel.")
_CHALLENGE_CLOSED = {
    Status.RUNNING: lazy_text(
        "That challenge was already accepted. Players can press **My hand**."
    ),
    Status.DECLINED: lazy_text("That challenge was declined. Start a new one with `/challenge`."),
    Status.WITHDRAWN: lazy_text("That challenge was withdrawn. Start a new one with `/challenge`."),
    Status.EXPIRED: lazy_text("That challenge has expired. Start a new one with `/challenge`."),
}
_MATCH_OVER = lazy_text("That match is over. Start a new one with `/challenge`.")
_STILL_THINKING = {
    "hint": lazy_text("I am still working on your last hint. Ask again once it is there."),
    "review": lazy_text("I am still working on your last review. Ask again once it is there."),
    "question": lazy_text(
        "I am still working on your last question. Ask again once it is answered."
    ),
}
NO_ACTIVITY = lazy_text("No table could be opened here. Use `/hand`, and press **Open the table**.")
PLACES = {
    "hand": lazy_text("Your hand"),
    "mine": lazy_text("Face up on your side"),
    "theirs": lazy_text("Face up on their side"),
    "secret": lazy_text("Your Secret"),
    "traded": lazy_text("Your Trade Off"),
    "offer": lazy_text("Their Gift, or what you see of pile 1"),
    "second": lazy_text("What you see of pile 2"),
}


class Refusal(Exception):
    """A request that changed nothing.

    The core raises only subclasses. A front end raises this class itself, with the words to show,
    for a cause that only it knows.
    """

    @staticmethod
    def saying(message: str, /, **fields: object) -> "Refusal":
        return Refusal(lazy_text(message, **fields))

    @property
    def words(self) -> str:
        """The message for a player. It is translated when it is shown."""
        own_words: str = self.args[0]
        return own_words


@dataclass_transform(eq_default=False)
class CoreRefusal(Refusal):
    """A refusal whose type is its cause. A subclass's fields are the facts, and fill its `text`."""

    text: ClassVar[str]

    def __init_subclass__(cls) -> None:
        dataclass(eq=False)(cls)

    def __str__(self) -> str:
        return str(self.words)

    @property
    def words(self) -> str:
        facts = {name: getattr(value, "label", value) for name, value in vars(self).items()}
        if "until" in facts:
            facts["when"] = timestamp(facts["until"])
        if "place" in facts:
            facts["place"] = PLACES[facts["place"]]
        return lazy_text(self.text, **facts)


class PromiseBroken(Refusal):
    """What a confirmation said no longer holds, so nothing was done."""


# Challenges.


class ChallengedSelf(CoreRefusal):
    text = (
        "You cannot challenge yourself. Pick another member, leave the opponent out to "
        "challenge anyone, or pick me to play the computer."
    )


class OwnChallenge(CoreRefusal):
    text = "This is your own challenge. Wait for an answer, or press **Withdraw**."


class OpenChallenge(CoreRefusal):
    text = "This challenge is open to everyone, so there is no need to decline it."


class NotInvited(CoreRefusal):
    text = "This challenge is for someone else. Start your own with `/challenge`."


class TooManyChallengesWaiting(CoreRefusal):
    limit: int
    text = (
        "You have {limit} challenges waiting, which is the limit. "
        "Withdraw one first; `/matches` lists them."
    )


class TooManyChallengesUnplayed(CoreRefusal):
    limit: int
    text = (
        "{limit} of your challenges were withdrawn or declined in the last "
        "hour, which is the limit. Try again later, or play the computer."
    )


class DeclinedLately(CoreRefusal):
    until: float
    text = "They declined your last challenge. You can ask again {when}, or they can challenge you."


class BlockedByYou(CoreRefusal):
    text = "You have blocked that member. `/preferences` can undo it."


class OpponentUnavailable(CoreRefusal):
    text = "That member is not available for a match with you. Try someone else."


class TooManyExits(CoreRefusal):
    limit: int
    until: float
    text = (
        "You left {limit} matches right after the deal within a day, which is the "
        "limit. You can play rated again {when}, and the computer at any time."
    )


class ChallengerCannotPlayRated(CoreRefusal):
    text = "The challenger cannot start a rated match just now. Try someone else."


class ChallengeClosed(CoreRefusal):
    status: Status

    @property
    def words(self) -> str:
        return _CHALLENGE_CLOSED.get(self.status, _MATCH_OVER)


class InvitedCannotWithdraw(CoreRefusal):
    text = "Only the challenger can withdraw it. Press **Decline** instead."


class OnlookerCannotWithdraw(CoreRefusal):
    text = "Only the challenger can withdraw it. Use `/challenge` instead."


class TooManyMatches(CoreRefusal):
    limit: int
    text = (
        "You are already playing {limit} matches in this server, which is the limit. "
        "One must end first; `/matches` lists yours."
    )


class TooManyMatchesOutsideServers(CoreRefusal):
    limit: int
    text = (
        "A player can have {limit} such matches running, and one of you has. "
        "One must end first; `/matches` lists yours."
    )


class ChallengerHasTooManyMatches(CoreRefusal):
    limit: int
    text = (
        "The challenger is already playing {limit} matches in this server, which is the limit. "
        "One must end first."
    )


# Matches.


class NoSuchMatch(CoreRefusal):
    match: int
    text = "There is no match #{match} in this server. `/history` lists yours."


class NoMatchOfYours(CoreRefusal):
    match: int
    text = "You have no match #{match}. `/history` lists yours."


class DeadKey(CoreRefusal):
    text = (
        "This link no longer opens a table. For a new one, use `/hand` in Discord, "
        "or press **Watch** on the board."
    )


class NotAPlayer(CoreRefusal):
    text = (
        "You are watching this match, so you have no hand in it. Start your own with `/challenge`."
    )


class MatchNotStarted(CoreRefusal):
    text = "This match has not started. The challenge must be accepted first."


class MatchOver(CoreRefusal):
    match: int
    text = "Match #{match} is over. Start another with `/challenge`."


class StalePosition(CoreRefusal):
    text = "The match has moved on since that was shown, so this click played nothing."


class StaleMatchNumber(CoreRefusal):
    match: int
    text = "That question was about an earlier match #{match}. Nothing changed."


class MatchAlreadyClosed(CoreRefusal):
    match: int
    status: Status
    text = "Match #{match} is already {status}, so it counts for nothing."


class BoardNotHere(CoreRefusal):
    text = "This match’s board cannot stand here. `/hand` works anywhere."


class NoTimeToGive(CoreRefusal):
    text = "No time can be given in this match."


class OpponentHasMoved(CoreRefusal):
    text = "They have moved meanwhile, so they need no more time for it."


class ClockIsFull(CoreRefusal):
    text = "They have as much time as a clock can hold. You can give more later."


class ResigningNowLoses(CoreRefusal, PromiseBroken):
    text = "You have both moved now, so resigning would count as a loss."


class MatchStatusChanged(CoreRefusal, PromiseBroken):
    match: int
    status: Status
    text = "Match #{match} is {status} now. Use `/settings match:` again."


class DeadlineChanged(CoreRefusal, PromiseBroken):
    text = "Their time has changed since I asked, so that click added none."


class NoFreeExit(CoreRefusal, PromiseBroken):
    limit: int
    text = (
        "You left {limit} matches right after the deal within a day, so this one counts as a loss."
    )


class NoMatchRunning(CoreRefusal):
    text = "You have no match running. `/find` or `/challenge` starts one."


class NoMatchRunningInServer(CoreRefusal):
    text = "You have no match running in this server. Start one with `/challenge`."


class CardsStillSecret(CoreRefusal):
    match: int
    text = "Match #{match} is not over, so its cards are still secret. Try later."


class MatchNotFinished(CoreRefusal):
    match: int
    status: Status
    text = "Match #{match} was {status}. `/history` lists finished ones."


class NotInAServer(CoreRefusal):
    text = "That works only in a server that has added me."


class NotAnAdmin(CoreRefusal):
    text = "That needs the **Manage Server** permission. Ask an admin."


class MatchOfAnotherLadder(CoreRefusal):
    match: int
    text = "Match #{match} does not count in this server, so admins cannot strike it."


# Rematches.


class RematchIsForPlayers(CoreRefusal):
    text = "A rematch is for the match's players. Start your own with `/challenge`."


class RematchTooEarly(CoreRefusal):
    match: int
    text = "Match #{match} is not over yet. Finish it first."


class OpponentErased(CoreRefusal):
    text = "Your opponent is a former player now. Find another with `/challenge`."


class OpponentOutOfReach(CoreRefusal):
    text = "I can no longer reach your opponent. `/find` brings you another."


class RematchUnderWay(CoreRefusal):
    text = "A rematch is already on offer or under way. `/matches` lists it."


class RematchPlayed(CoreRefusal):
    match: int
    text = "That match had its rematch, #{match}. `/challenge` starts another."


class RematchOfferedOnce(CoreRefusal):
    text = "You have offered this rematch once. `/find` brings you another match."


class RematchNotHere(CoreRefusal):
    text = "The rematch cannot be played here. Ask for it at the board."


# The coach.


class NoCompiler(CoreRefusal):
    text = (
        "The two top levels and the coach need a compiler that my host’s machine lacks. "
        "The other levels, the lesson and puzzles work."
    )


class ShortOfMemory(CoreRefusal):
    text = (
        "My host’s machine seems short of memory, so the two top levels and the coach rest for "
        "a few minutes. The other levels and puzzles work."
    )


class HintsNeedTheComputer(CoreRefusal):
    text = "Hints are for matches against the computer. This one is all yours."


class NothingToHint(CoreRefusal):
    text = "It is not your turn, so there is nothing to hint at yet."


class ReviewIsForPlayers(CoreRefusal):
    text = "A review is for the match's players. **Replay** shows it to anyone."


class ReviewNeedsAResult(CoreRefusal):
    text = "Only a finished match can be reviewed."


class NoTurnLeft(CoreRefusal):
    text = "With all four of your actions used, you have no turn left."


class ActionsDoNotAlternate(CoreRefusal):
    mine: int
    theirs: int
    text = (
        "The used actions do not fit: you have {mine} and they have {theirs}, "
        "but players take turns. Check whose move it is."
    )


class TokensAlreadyWin(CoreRefusal):
    text = "With those tokens the match is already won."


class TokenOnBothSides(CoreRefusal):
    card: Item
    text = "The token of {card} cannot be on both sides."


class WrongCardCount(CoreRefusal):
    place: str
    due: int
    chosen: int
    text = "**{place}:** pick {due}, not {chosen}. Or check the used actions."


class TooManyCopies(CoreRefusal):
    count: int
    card: Item
    charm: int
    text = "That makes {count} {card} cards, and only {charm} exist."


class StillThinking(CoreRefusal):
    about: str

    @property
    def words(self) -> str:
        return _STILL_THINKING.get(self.about, _STILL_THINKING["question"])


class LikeARunningMatch(CoreRefusal):
    text = "That hand or table is like one of your running matches. Ask me once it is over."


class NoSuchPosition(CoreRefusal):
    text = UNKNOWN_CONTROL


class NoSuchPly(CoreRefusal):
    last: int
    text = "This match has positions from 0 to {last}."


class LineTooLong(CoreRefusal):
    limit: int
    text = "A line can have at most {limit} moves."


class NoMistakeLeft(CoreRefusal):
    text = "That was your last recent mistake of this kind. Play on, and look again."


class NoPuzzleLeft(CoreRefusal):
    text = "You have tried them all. `/puzzle` has a new one each day."


# The ladder.


class ComputerHasNoRecord(CoreRefusal):
    text = "I keep no record of my own. Use `/history` with me as the `opponent`."


class SeasonAlreadyEnded(CoreRefusal):
    season: int
    text = "Season {season} has ended already."


class RatingsBeingRedone(CoreRefusal):
    text = "Ratings are being worked out after a void. Try again in a minute."


class NobodyRanked(CoreRefusal):
    text = "Nobody is on the leaderboard, so there is no season to end."


class ExportUnderWay(CoreRefusal):
    text = "Your last export is still being made. It will appear above."


# Tournaments.


class TooManyTournaments(CoreRefusal):
    limit: int
    text = "This server has {limit} open tournaments, which is the limit."


class BadTournamentName(CoreRefusal):
    limit: int
    text = "Give it a name of 1 to {limit} characters."


class StartUnreadable(CoreRefusal):
    text = (
        "I cannot read that start. "
        "Give a time such as “Friday 20:00”, or a delay such as “in 2 hours”."
    )


class StartNeedsAUnit(CoreRefusal):
    text = "That number needs a unit, such as “30 minutes” or “2 hours”."


class StartNumberAmbiguous(CoreRefusal):
    text = (
        "The point or comma in that number can be read in two ways. "
        "Use whole numbers, such as “1 hour 30 minutes”."
    )


class StartTooSoon(CoreRefusal):
    text = (
        "The start must be at least a minute from now. Allow time to sign up, "
        "or leave `starts` out and use `/tournament start` when everyone is in."
    )


class StartTooFar(CoreRefusal):
    days: int
    text = "The start must be within the next {days} days."


class SignUpClosed(CoreRefusal):
    text = "This tournament takes no more players."


class TournamentFull(CoreRefusal):
    limit: int
    text = "This tournament is full, with {limit} players."


class YouAreNotEntered(CoreRefusal):
    text = "You are not in this tournament."


class TooFewEntrants(CoreRefusal):
    text = "A tournament needs at least two players."


class TournamentNotStarted(CoreRefusal):
    text = "This tournament has not started."


class TournamentStarted(CoreRefusal):
    text = "This tournament has started already."


class TournamentOver(CoreRefusal):
    text = "This tournament is over."


class TournamentCancelled(CoreRefusal):
    text = "This tournament is cancelled."


class PairingAlreadyWon(CoreRefusal):
    round: int
    text = "They have won their pairing of round {round} already."


class EntrantIsOut(CoreRefusal):
    text = "That member is out of the tournament, and can be awarded nothing."


class NoOpponentInRound(CoreRefusal):
    round: int
    text = (
        "That member has no opponent in round {round}. "
        "To correct an earlier result, give its `round`."
    )


class RoundBuiltUpon(CoreRefusal):
    round: int
    text = "It is too late for that: round {round} has been played on top of it."


class PlayHasBegun(CoreRefusal):
    text = "It is too late for that: play has begun."


class RulingChanged(CoreRefusal):
    text = "The tournament has moved on since I asked."


class NoSuchTournament(CoreRefusal):
    text = "There is no such tournament in this server."


class YouWereRemoved(CoreRefusal):
    text = "The organiser removed you from this tournament."


class MemberNotEntered(CoreRefusal):
    text = "That member is not in this tournament."


class NothingToUndo(CoreRefusal):
    text = "That has been undone already, or changed since."


class NotTheOrganiser(CoreRefusal):
    text = "Only its organiser or an admin can do that."


class MayNotOrganise(CoreRefusal):
    text = "You may not organise tournaments here. An admin sets who may, in `/settings`."


class OptionOfAnotherFormat(CoreRefusal):
    text = "Only a Swiss takes a number of rounds, and only a knockout a best of three."


class MinutesAreForAnArena(CoreRefusal):
    text = "Only an arena takes `minutes`."


class ArenaTooSlow(CoreRefusal):
    text = "An arena needs the quick or the live pace."


class ArenaHasNoAwards(CoreRefusal):
    text = "An arena has no awards. An admin can void a match in `/settings`."


class OnlyAnArenaPauses(CoreRefusal):
    text = "Only a running arena can be paused."


class HourAmbiguous(CoreRefusal):
    text = "That hour may be in the morning or the evening. Type it like “08:00” or “20:00”."


class DateAmbiguous(CoreRefusal):
    text = "The day and month can be read in two ways. Type the month as a word."


class WeekAmbiguous(CoreRefusal):
    text = (
        "That day may be in this week or the next. "
        "Type its date, or say which, as in “Friday next week 20:00”."
    )


class NightAmbiguous(CoreRefusal):
    text = (
        "That hour of the night may be early on that day or on the next. "
        "Type it like “Saturday 01:00”."
    )


class ZoneAmbiguous(CoreRefusal):
    text = "Several time zones go by that name. Name a city instead."


class DayDoesNotFit(CoreRefusal):
    text = "That weekday and that date are not the same day."


class StartNeedsATime(CoreRefusal):
    text = "Add a time of day, as in “tomorrow 20:00”."


class TimeZoneNeeded(CoreRefusal):
    text = "That is a time of day, so I need your time zone."


class UnknownTimeZone(CoreRefusal):
    text = "I do not know that time zone. Pick a suggestion."


class SeriesNeedsAStart(CoreRefusal):
    text = "An event that repeats needs a time in `starts`."


class PastTheNextEvent(CoreRefusal):
    text = "The next event of its series starts by then. Skip one of the two under **Manage**."


class NotASeries(CoreRefusal):
    text = "This tournament does not repeat."


class TooManySeries(CoreRefusal):
    limit: int
    text = "This server has {limit} series, which is the limit."

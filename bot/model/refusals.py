"""Every way in which the core turns a request down. Each front end has its own words for them."""

from dataclasses import dataclass
from typing import dataclass_transform

from bot.engine.pieces import Item
from bot.model.match import Status


class Refusal(Exception):
    """A request that changed nothing.

    The core raises only the subclasses below. A front end raises this class itself, with the
    words to show, for a cause that only it knows.
    """


@dataclass_transform(eq_default=False)
class CoreRefusal(Refusal):
    """A refusal whose type is its cause. Each subclass is a dataclass of the facts."""

    def __init_subclass__(cls) -> None:
        dataclass(eq=False)(cls)


class PromiseBroken(Refusal):
    """What a confirmation said no longer holds, so nothing was done."""


# Challenges.


class ChallengedSelf(CoreRefusal): ...


class OwnChallenge(CoreRefusal): ...


class OpenChallenge(CoreRefusal): ...


class NotInvited(CoreRefusal): ...


class TooManyChallengesWaiting(CoreRefusal):
    limit: int


class TooManyChallengesUnplayed(CoreRefusal):
    limit: int


class DeclinedLately(CoreRefusal):
    until: float


class BlockedByYou(CoreRefusal): ...


class OpponentUnavailable(CoreRefusal): ...


class TooManyExits(CoreRefusal):
    limit: int
    until: float


class ChallengerCannotPlayRated(CoreRefusal): ...


class ChallengeClosed(CoreRefusal):
    status: Status


class InvitedCannotWithdraw(CoreRefusal): ...


class OnlookerCannotWithdraw(CoreRefusal): ...


class TooManyMatches(CoreRefusal):
    limit: int


class TooManyMatchesOutsideServers(CoreRefusal):
    limit: int


class ChallengerHasTooManyMatches(CoreRefusal):
    limit: int


# Matches.


class NoSuchMatch(CoreRefusal):
    match: int


class NoMatchOfYours(CoreRefusal):
    match: int


class DeadKey(CoreRefusal): ...


class NotAPlayer(CoreRefusal): ...


class MatchNotStarted(CoreRefusal): ...


class MatchOver(CoreRefusal):
    match: int


class StalePosition(CoreRefusal): ...


class StaleMatchNumber(CoreRefusal):
    match: int


class MatchAlreadyClosed(CoreRefusal):
    match: int
    status: Status


class BoardNotHere(CoreRefusal): ...


class NoTimeToGive(CoreRefusal): ...


class OpponentHasMoved(CoreRefusal): ...


class ClockIsFull(CoreRefusal): ...


class ResigningNowLoses(CoreRefusal, PromiseBroken): ...


class MatchStatusChanged(CoreRefusal, PromiseBroken):
    match: int
    status: Status


class DeadlineChanged(CoreRefusal, PromiseBroken): ...


class NoFreeExit(CoreRefusal, PromiseBroken):
    limit: int


class NoMatchRunning(CoreRefusal): ...


class NoMatchRunningInServer(CoreRefusal): ...


class CardsStillSecret(CoreRefusal):
    match: int


class MatchNotFinished(CoreRefusal):
    match: int
    status: Status


class NotInAServer(CoreRefusal): ...


class NotAnAdmin(CoreRefusal): ...


class MatchOfAnotherLadder(CoreRefusal):
    match: int


# Rematches.


class RematchIsForPlayers(CoreRefusal): ...


class RematchTooEarly(CoreRefusal):
    match: int


class OpponentErased(CoreRefusal): ...


class OpponentOutOfReach(CoreRefusal): ...


class RematchUnderWay(CoreRefusal): ...


class RematchPlayed(CoreRefusal):
    match: int


class RematchOfferedOnce(CoreRefusal): ...


class RematchNotHere(CoreRefusal): ...


# The coach.


class NoCompiler(CoreRefusal): ...


class ShortOfMemory(CoreRefusal): ...


class HintsNeedTheComputer(CoreRefusal): ...


class NothingToHint(CoreRefusal): ...


class ReviewIsForPlayers(CoreRefusal): ...


class ReviewNeedsAResult(CoreRefusal): ...


class NoTurnLeft(CoreRefusal): ...


class ActionsDoNotAlternate(CoreRefusal):
    mine: int
    theirs: int


class TokensAlreadyWin(CoreRefusal): ...


class TokenOnBothSides(CoreRefusal):
    card: Item


class WrongCardCount(CoreRefusal):
    place: str
    due: int
    chosen: int


class TooManyCopies(CoreRefusal):
    count: int
    card: Item
    charm: int


class StillThinking(CoreRefusal):
    about: str


class LikeARunningMatch(CoreRefusal): ...


class NoSuchPosition(CoreRefusal): ...


class NoPuzzleLeft(CoreRefusal): ...


# The ladder.


class ComputerHasNoRecord(CoreRefusal): ...


class SeasonAlreadyEnded(CoreRefusal):
    season: int


class RatingsBeingRedone(CoreRefusal): ...


class NobodyRanked(CoreRefusal): ...


class ExportUnderWay(CoreRefusal): ...


# Tournaments.


class TooManyTournaments(CoreRefusal):
    limit: int


class BadTournamentName(CoreRefusal):
    limit: int


class StartUnreadable(CoreRefusal): ...


class StartMayBeATimeOfDay(CoreRefusal): ...


class StartNeedsAUnit(CoreRefusal): ...


class StartNumberAmbiguous(CoreRefusal): ...


class StartTooSoon(CoreRefusal): ...


class StartTooFar(CoreRefusal):
    days: int


class SignUpClosed(CoreRefusal): ...


class TournamentFull(CoreRefusal):
    limit: int


class YouAreNotEntered(CoreRefusal): ...


class TooFewEntrants(CoreRefusal): ...


class TournamentNotStarted(CoreRefusal): ...


class TournamentStarted(CoreRefusal): ...


class TournamentOver(CoreRefusal): ...


class TournamentCancelled(CoreRefusal): ...


class PairingAlreadyWon(CoreRefusal):
    round: int


class EntrantIsOut(CoreRefusal): ...


class NoOpponentInRound(CoreRefusal):
    round: int


class RoundBuiltUpon(CoreRefusal):
    round: int


class PlayHasBegun(CoreRefusal): ...


class RulingChanged(CoreRefusal): ...


class NoSuchTournament(CoreRefusal): ...


class YouWereRemoved(CoreRefusal): ...


class MemberNotEntered(CoreRefusal): ...


class NothingToUndo(CoreRefusal): ...


class NotTheOrganiser(CoreRefusal): ...


class MayNotOrganise(CoreRefusal): ...


class OptionOfAnotherFormat(CoreRefusal): ...


class MinutesAreForAnArena(CoreRefusal): ...


class ArenaTooSlow(CoreRefusal): ...


class ArenaHasNoAwards(CoreRefusal): ...


class OnlyAnArenaPauses(CoreRefusal): ...


class HourAmbiguous(CoreRefusal): ...


class DateAmbiguous(CoreRefusal): ...


class WeekAmbiguous(CoreRefusal): ...


class NightAmbiguous(CoreRefusal): ...


class ZoneAmbiguous(CoreRefusal): ...


class DayDoesNotFit(CoreRefusal): ...


class StartNeedsATime(CoreRefusal): ...


class TimeZoneNeeded(CoreRefusal): ...


class UnknownTimeZone(CoreRefusal): ...


class SeriesNeedsAStart(CoreRefusal): ...


class PastTheNextEvent(CoreRefusal): ...


class NotASeries(CoreRefusal): ...


class TooManySeries(CoreRefusal):
    limit: int

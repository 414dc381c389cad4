"""What a player on Discord reads when the core refuses a request."""

from collections.abc import Mapping
from typing import Any

from bot.model import refusals
from bot.model.match import Status
from bot.model.refusals import CoreRefusal, Refusal
from bot.screens.analysis import PLACES
from bot.words import LazyText, lazy_text, timestamp

UNKNOWN_CONTROL = lazy_text("I do not know that control. `/hand` opens a fresh panel.")


def words_for(refusal: Refusal) -> str:
    """Return the message for a refusal. It is translated when it is shown."""
    match refusal:
        case refusals.ChallengeClosed(status):
            return _CHALLENGE_CLOSED.get(status, _MATCH_OVER)
        case refusals.StillThinking(about):
            return _STILL_THINKING[about]
        case CoreRefusal():
            return lazy_text(MESSAGES[type(refusal)].message, **_readable(vars(refusal)))
    own_words: str = refusal.args[0]
    return own_words


def _readable(facts: Mapping[str, Any]) -> dict[str, object]:
    """Return a refusal's facts as a message shows them, such as an enum by its label."""
    shown = {name: getattr(value, "label", value) for name, value in facts.items()}
    if "until" in facts:
        shown["when"] = timestamp(facts["until"])
    if "place" in facts:
        shown["place"] = PLACES[facts["place"]]
    return shown


_UNREADABLE_START = lazy_text(
    "I cannot read that start. Give a time such as “Friday 20:00”, or a delay such as “in 2 hours”."
)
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
MESSAGES: dict[type[Refusal], LazyText] = {
    # Challenges.
    refusals.ChallengedSelf: lazy_text(
        "You cannot challenge yourself. Pick another member, leave the opponent out to "
        "challenge anyone, or pick me to play the computer."
    ),
    refusals.OwnChallenge: lazy_text(
        "This is your own challenge. Wait for an answer, or press **Withdraw**."
    ),
    refusals.OpenChallenge: lazy_text(
        "This challenge is open to everyone, so there is no need to decline it."
    ),
    refusals.NotInvited: lazy_text(
        "This challenge is for someone else. Start your own with `/challenge`."
    ),
    refusals.TooManyChallengesWaiting: lazy_text(
        "You have {limit} challenges waiting, which is the limit. "
        "Withdraw one first; `/matches` lists them."
    ),
    refusals.TooManyChallengesUnplayed: lazy_text(
        "{limit} of your challenges were withdrawn or declined in the last "
        "hour, which is the limit. Try again later, or play the computer."
    ),
    refusals.DeclinedLately: lazy_text(
        "They declined your last challenge. You can ask again {when}, or they can challenge you."
    ),
    refusals.BlockedByYou: lazy_text("You have blocked that member. `/preferences` can undo it."),
    refusals.OpponentUnavailable: lazy_text(
        "That member is not available for a match with you. Try someone else."
    ),
    refusals.TooManyExits: lazy_text(
        "You left {limit} matches right after the deal within a day, which is the "
        "limit. You can play rated again {when}, and the computer at any time."
    ),
    refusals.ChallengerCannotPlayRated: lazy_text(
        "The challenger cannot start a rated match just now. Try someone else."
    ),
    refusals.InvitedCannotWithdraw: lazy_text(
        "Only the challenger can withdraw it. Press **Decline** instead."
    ),
    refusals.OnlookerCannotWithdraw: lazy_text(
        "Only the challenger can withdraw it. Use `/challenge` instead."
    ),
    refusals.TooManyMatches: lazy_text(
        "You are already playing {limit} matches in this server, which is the limit. "
        "One must end first; `/matches` lists yours."
    ),
    refusals.TooManyMatchesOutsideServers: lazy_text(
        "A player can have {limit} such matches running, and one of you has. "
        "One must end first; `/matches` lists yours."
    ),
    refusals.ChallengerHasTooManyMatches: lazy_text(
        "The challenger is already playing {limit} matches in this server, which is the limit. "
        "One must end first."
    ),
    # Matches.
    refusals.NoSuchMatch: lazy_text(
        "There is no match #{match} in this server. `/history` lists yours."
    ),
    refusals.NoMatchOfYours: lazy_text("You have no match #{match}. `/history` lists yours."),
    refusals.DeadKey: lazy_text(
        "This link no longer opens a table. For a new one, use `/hand` in Discord, "
        "or press **Watch** on the board."
    ),
    refusals.NotAPlayer: lazy_text(
        "You are watching this match, so you have no hand in it. Start your own with `/challenge`."
    ),
    refusals.MatchNotStarted: lazy_text(
        "This match has not started. The challenge must be accepted first."
    ),
    refusals.MatchOver: lazy_text("Match #{match} is over. Start another with `/challenge`."),
    refusals.StalePosition: lazy_text(
        "The match has moved on since that was shown, so this click played nothing."
    ),
    refusals.StaleMatchNumber: lazy_text(
        "That question was about an earlier match #{match}. Nothing changed."
    ),
    refusals.MatchAlreadyClosed: lazy_text(
        "Match #{match} is already {status}, so it counts for nothing."
    ),
    refusals.BoardNotHere: lazy_text(
        "This match’s board cannot stand here. `/hand` works anywhere."
    ),
    refusals.NoTimeToGive: lazy_text("No time can be given in this match."),
    refusals.OpponentHasMoved: lazy_text(
        "They have moved meanwhile, so they need no more time for it."
    ),
    refusals.ClockIsFull: lazy_text(
        "They have as much time as a clock can hold. You can give more later."
    ),
    refusals.ResigningNowLoses: lazy_text(
        "You have both moved now, so resigning would count as a loss."
    ),
    refusals.MatchStatusChanged: lazy_text(
        "Match #{match} is {status} now. Use `/settings match:` again."
    ),
    refusals.DeadlineChanged: lazy_text(
        "Their time has changed since I asked, so that click added none."
    ),
    refusals.NoFreeExit: lazy_text(
        "You left {limit} matches right after the deal within a day, so this one counts as a loss."
    ),
    refusals.NoMatchRunning: lazy_text(
        "You have no match running. `/find` or `/challenge` starts one."
    ),
    refusals.NoMatchRunningInServer: lazy_text(
        "You have no match running in this server. Start one with `/challenge`."
    ),
    refusals.CardsStillSecret: lazy_text(
        "Match #{match} is not over, so its cards are still secret. Try later."
    ),
    refusals.MatchNotFinished: lazy_text(
        "Match #{match} was {status}. `/history` lists finished ones."
    ),
    refusals.NotInAServer: lazy_text("That works only in a server that has added me."),
    refusals.NotAnAdmin: lazy_text("That needs the **Manage Server** permission. Ask an admin."),
    refusals.MatchOfAnotherLadder: lazy_text(
        "Match #{match} does not count in this server, so admins cannot strike it."
    ),
    # Rematches.
    refusals.RematchIsForPlayers: lazy_text(
        "A rematch is for the match's players. Start your own with `/challenge`."
    ),
    refusals.RematchTooEarly: lazy_text("Match #{match} is not over yet. Finish it first."),
    refusals.OpponentErased: lazy_text(
        "Your opponent is a former player now. Find another with `/challenge`."
    ),
    refusals.OpponentOutOfReach: lazy_text(
        "I can no longer reach your opponent. `/find` brings you another."
    ),
    refusals.RematchUnderWay: lazy_text(
        "A rematch is already on offer or under way. `/matches` lists it."
    ),
    refusals.RematchPlayed: lazy_text(
        "That match had its rematch, #{match}. `/challenge` starts another."
    ),
    refusals.RematchOfferedOnce: lazy_text(
        "You have offered this rematch once. `/find` brings you another match."
    ),
    refusals.RematchNotHere: lazy_text(
        "The rematch cannot be played here. Ask for it at the board."
    ),
    # The coach.
    refusals.NoCompiler: lazy_text(
        "The two top levels and the coach need a compiler that my host’s machine lacks. "
        "The other levels, the lesson and puzzles work."
    ),
    refusals.ShortOfMemory: lazy_text(
        "My host’s machine seems short of memory, so the two top levels and the coach rest for "
        "a few minutes. The other levels and puzzles work."
    ),
    refusals.HintsNeedTheComputer: lazy_text(
        "Hints are for matches against the computer. This one is all yours."
    ),
    refusals.NothingToHint: lazy_text("It is not your turn, so there is nothing to hint at yet."),
    refusals.ReviewIsForPlayers: lazy_text(
        "A review is for the match's players. **Replay** shows it to anyone."
    ),
    refusals.ReviewNeedsAResult: lazy_text("Only a finished match can be reviewed."),
    refusals.NoTurnLeft: lazy_text("With all four of your actions used, you have no turn left."),
    refusals.ActionsDoNotAlternate: lazy_text(
        "The used actions do not fit: you have {mine} and they have {theirs}, "
        "but players take turns. Check whose move it is."
    ),
    refusals.TokensAlreadyWin: lazy_text("With those tokens the match is already won."),
    refusals.TokenOnBothSides: lazy_text("The token of {card} cannot be on both sides."),
    refusals.WrongCardCount: lazy_text(
        "**{place}:** pick {due}, not {chosen}. Or check the used actions."
    ),
    refusals.TooManyCopies: lazy_text("That makes {count} {card} cards, and only {charm} exist."),
    refusals.LikeARunningMatch: lazy_text(
        "That hand or table is like one of your running matches. Ask me once it is over."
    ),
    refusals.NoPuzzleLeft: lazy_text("You have tried them all. `/puzzle` has a new one each day."),
    # The ladder.
    refusals.ComputerHasNoRecord: lazy_text(
        "I keep no record of my own. Use `/history` with me as the `opponent`."
    ),
    refusals.SeasonAlreadyEnded: lazy_text("Season {season} has ended already."),
    refusals.RatingsBeingRedone: lazy_text(
        "Ratings are being worked out after a void. Try again in a minute."
    ),
    refusals.NobodyRanked: lazy_text("Nobody is on the leaderboard, so there is no season to end."),
    refusals.ExportUnderWay: lazy_text(
        "Your last export is still being made. It will appear above."
    ),
    # Tournaments.
    refusals.TooManyTournaments: lazy_text(
        "This server has {limit} open tournaments, which is the limit."
    ),
    refusals.BadTournamentName: lazy_text("Give it a name of 1 to {limit} characters."),
    refusals.StartUnreadable: _UNREADABLE_START,
    refusals.StartMayBeATimeOfDay: _UNREADABLE_START,
    refusals.TimeZoneNeeded: lazy_text("That is a time of day, so I need your time zone."),
    refusals.UnknownTimeZone: lazy_text("I do not know that time zone. Pick a suggestion."),
    refusals.HourAmbiguous: lazy_text(
        "That hour may be in the morning or the evening. Type it like “08:00” or “20:00”."
    ),
    refusals.DateAmbiguous: lazy_text(
        "The day and month can be read in two ways. Type the month as a word."
    ),
    refusals.WeekAmbiguous: lazy_text(
        "That day may be in this week or the next. "
        "Type its date, or say which, as in “Friday next week 20:00”."
    ),
    refusals.NightAmbiguous: lazy_text(
        "That hour of the night may be early on that day or on the next. "
        "Type it like “Saturday 01:00”."
    ),
    refusals.ZoneAmbiguous: lazy_text("Several time zones go by that name. Name a city instead."),
    refusals.DayDoesNotFit: lazy_text("That weekday and that date are not the same day."),
    refusals.StartNeedsATime: lazy_text("Add a time of day, as in “tomorrow 20:00”."),
    refusals.StartNeedsAUnit: lazy_text(
        "That number needs a unit, such as “30 minutes” or “2 hours”."
    ),
    refusals.StartNumberAmbiguous: lazy_text(
        "The point or comma in that number can be read in two ways. "
        "Use whole numbers, such as “1 hour 30 minutes”."
    ),
    refusals.StartTooSoon: lazy_text(
        "The start must be at least a minute from now. Allow time to sign up, "
        "or leave `starts` out and use `/tournament start` when everyone is in."
    ),
    refusals.StartTooFar: lazy_text("The start must be within the next {days} days."),
    refusals.SignUpClosed: lazy_text("This tournament takes no more players."),
    refusals.TournamentFull: lazy_text("This tournament is full, with {limit} players."),
    refusals.YouAreNotEntered: lazy_text("You are not in this tournament."),
    refusals.TooFewEntrants: lazy_text("A tournament needs at least two players."),
    refusals.TournamentNotStarted: lazy_text("This tournament has not started."),
    refusals.TournamentStarted: lazy_text("This tournament has started already."),
    refusals.TournamentOver: lazy_text("This tournament is over."),
    refusals.TournamentCancelled: lazy_text("This tournament is cancelled."),
    refusals.PairingAlreadyWon: lazy_text("They have won their pairing of round {round} already."),
    refusals.EntrantIsOut: lazy_text(
        "That member is out of the tournament, and can be awarded nothing."
    ),
    refusals.NoOpponentInRound: lazy_text(
        "That member has no opponent in round {round}. "
        "To correct an earlier result, give its `round`."
    ),
    refusals.RoundBuiltUpon: lazy_text(
        "It is too late for that: round {round} has been played on top of it."
    ),
    refusals.PlayHasBegun: lazy_text("It is too late for that: play has begun."),
    refusals.RulingChanged: lazy_text("The tournament has moved on since I asked."),
    refusals.NoSuchTournament: lazy_text("There is no such tournament in this server."),
    refusals.YouWereRemoved: lazy_text("The organiser removed you from this tournament."),
    refusals.MemberNotEntered: lazy_text("That member is not in this tournament."),
    refusals.NothingToUndo: lazy_text("That has been undone already, or changed since."),
    refusals.NotTheOrganiser: lazy_text("Only its organiser or an admin can do that."),
    refusals.MayNotOrganise: lazy_text(
        "You may not organise tournaments here. An admin sets who may, in `/settings`."
    ),
    refusals.OptionOfAnotherFormat: lazy_text(
        "Only a Swiss takes a number of rounds, and only a knockout a best of three."
    ),
    refusals.MinutesAreForAnArena: lazy_text("Only an arena takes `minutes`."),
    refusals.ArenaTooSlow: lazy_text("An arena needs the quick or the live pace."),
    refusals.ArenaHasNoAwards: lazy_text(
        "An arena has no awards. An admin can void a match in `/settings`."
    ),
    refusals.OnlyAnArenaPauses: lazy_text("Only a running arena can be paused."),
    refusals.SeriesNeedsAStart: lazy_text("An event that repeats needs a time in `starts`."),
    refusals.PastTheNextEvent: lazy_text(
        "The next event of its series starts by then. Skip one of the two under **Manage**."
    ),
    refusals.NotASeries: lazy_text("This tournament does not repeat."),
    refusals.TooManySeries: lazy_text("This server has {limit} series, which is the limit."),
    refusals.NoSuchPosition: UNKNOWN_CONTROL,
}

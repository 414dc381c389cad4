import json
from collections import Counter
from itertools import permutations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.engine import random_match
from bot.engine.game import Game
from bot.engine.moves import Competition, IllegalMove, TakePile
from bot.engine.notation import read_cards, read_move, read_seen_move, write_move
from bot.engine.outlook import decided
from bot.engine.pieces import ALL_CARDS, NO_FAVOR, Item, Rules, Seat
from bot.engine.position import read_view, write_view
from bot.engine.record import read_record, summary, write_record
from bot.engine.scoring import Outcome, Reason, favor_after, score, victory
from bot.engine.view import legal_moves, plays_of
from tests.support.samples import DECK, conformance

FIRST, SECOND = Seat
matches = st.builds(random_match, st.sampled_from(Rules), st.integers(0, 10**9).map(Random))


def after(*moves, rules=Rules.VEILED):
    game = Game.start(rules, read_cards(DECK))
    for move in moves:
        game = game.play(game.mover, read_move(move))
    return game


def test_all_400_reference_matches_agree():
    assert len(conformance()) == 400
    for record, result in conformance():
        assert summary(read_record(record)) == result


@given(matches)
def test_every_card_is_in_exactly_one_place_after_every_move(match):
    for game in match.positions():
        round_ = game.rounds[-1]
        cards = [round_.deck[0], *round_.deck[13 + round_.draws :]]
        cards += round_.offer.cards if round_.offer else ()
        for side in round_.sides:
            cards += [
                *side.hand,
                *side.shown,
                *side.traded,
                *[side.secret] * (side.secret is not None),
            ]
        assert Counter(cards) == Counter(ALL_CARDS)


@given(matches)
def test_rounds_alternate_and_tokens_move_only_at_scoring(match):
    assert [round_.starter for round_ in match.rounds] == [n % 2 for n in range(len(match.rounds))]
    favor = NO_FAVOR
    for game in match.positions():
        view = game.view(None)
        if not view.log:
            assert view.hand_sizes[view.starter] == 7 and view.hand_sizes[view.starter.other] == 6
        if game.mover is None:
            assert view.hand_sizes == (0, 0) and view.deck_size == 0 and len(view.log) == 12
            favor = game.favor
        assert game.favor == favor


@given(matches)
def test_records_moves_and_views_survive_a_round_trip(match):
    assert read_record(json.loads(json.dumps(write_record(match)))) == match
    for game in match.positions():
        assert all(read_seen_move(write_move(move)) == move for _, move in game.view(None).log)
        if game.mover is not None:
            view = game.view(game.mover)
            again = read_view(json.loads(json.dumps(write_view(view))))
            assert (
                again._replace(ply=view.ply, round_number=view.round_number, scorings=view.scorings)
                == view
            )


@given(matches)
def test_a_geisha_called_decided_always_ends_that_way(match):
    for game in match.positions():
        final = match.scorings[len(game.rounds) - 1].after
        for seat in (*Seat, None) if game.mover is not None else ():
            assert all(final[item] is holder for item, holder in decided(game.view(seat)).items())


def test_legal_moves_are_exactly_the_moves_that_the_rules_accept():
    game = after("secret f", "secret g")
    hand = game.view(FIRST).own.hand
    accepted = set()
    for size in (1, 2, 3, 4):
        for cards in permutations(hand, size):
            move = (
                Competition((cards[:2], cards[2:])) if size == 4 else plays_of(cards, game.rules)[0]
            )
            try:
                game.play(FIRST, move)
            except IllegalMove:
                continue
            if size < 4 or move.tops[0] <= move.tops[1]:
                accepted.add(move)
    assert sorted(map(write_move, legal_moves(game.view(FIRST)))) == sorted(
        map(write_move, accepted)
    )
    assert legal_moves(game.view(SECOND)) == legal_moves(game.view(None)) == ()


def test_secrets_count_in_the_worked_example():
    shown = (read_cards("acddefg"), read_cards("bcdffgg"))
    end = score(1, shown, (Item.SHAMISEN, Item.BLOSSOM), NO_FAVOR, Rules.VEILED)
    assert end.after == (0, 1, None, 0, 0, 1, 1)
    assert end.outcome == Outcome(SECOND, Reason.CHARM)
    assert score(1, ((), ()), (Item.FAN, Item.TEA), NO_FAVOR, Rules.VEILED).after[Item.FAN] is FIRST


@pytest.mark.parametrize("holder", [None, FIRST, SECOND])
def test_a_tie_leaves_the_token_where_it_is(holder):
    assert favor_after(holder, 0, 0) is favor_after(holder, 2, 2) is holder
    assert favor_after(holder, 0, 1) is SECOND


def test_four_geishas_against_eleven_charm_depends_on_the_rules():
    favor = (FIRST,) * 4 + (SECOND,) * 3
    assert victory(favor, Rules.VEILED) == Outcome(FIRST, Reason.GEISHAS)
    assert victory(favor, Rules.CLASSIC) == Outcome(SECOND, Reason.CHARM)


def test_an_offer_is_answered_before_the_draw_and_deals_nothing_again():
    offered = after("gift dff")
    assert (offered.view(SECOND).hand_sizes, offered.view(SECOND).deck_size) == ((4, 6), 7)
    answered = offered.play(SECOND, read_move("take d"))
    assert (answered.view(SECOND).hand_sizes, answered.view(SECOND).drawn) == ((4, 7), Item.PARASOL)
    assert [round_.deck for round_ in answered.rounds] == [read_cards(DECK)]


def test_either_pile_can_be_chosen_even_when_they_look_alike():
    game = after("competition fa/fg")
    assert legal_moves(game.view(SECOND)) == (TakePile(0), TakePile(1))
    taken = [game.play(SECOND, TakePile(index)).view(None).shown[SECOND] for index in (0, 1)]
    assert taken == [read_cards("fa"), read_cards("fg")]


def test_play_goes_on_past_three_rounds():
    assert max(len(read_record(record).rounds) for record, _ in conformance()) > 3


def test_a_finished_match_refuses_everything():
    game = after().forfeit(FIRST, Reason.RESIGNATION)
    assert game.mover is None and legal_moves(game.view(FIRST)) == ()
    for attempt in (
        lambda: game.play(FIRST, read_move("secret f")),
        lambda: game.deal(read_cards(DECK)),
        lambda: game.forfeit(SECOND, Reason.TIMEOUT),
    ):
        with pytest.raises(IllegalMove, match="The match is over"):
            attempt()


def test_a_move_leaves_the_old_state_and_other_matches_untouched():
    game = after()
    fingerprint = hash(game)
    game.play(FIRST, read_move("secret f"))
    random_match(Rules.VEILED, Random(1))
    assert hash(game) == fingerprint and game == after() and game.favor == (None,) * 7

CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.attempts (
    user_id bigint NOT NULL,
    puzzle text NOT NULL,
    misses text NOT NULL,
    solved boolean NOT NULL,
    tried_at double precision NOT NULL,
    match_id bigint
);
CREATE TABLE public.blocks (
    user_id bigint NOT NULL,
    blocked_id bigint NOT NULL
);
CREATE TABLE public.entrants (
    tournament_id bigint NOT NULL,
    seed integer NOT NULL,
    user_id bigint NOT NULL,
    presence text NOT NULL,
    seen_in integer NOT NULL,
    absences integer NOT NULL,
    place integer
);
CREATE TABLE public.heartbeats (
    shard_count integer NOT NULL,
    shard_id integer NOT NULL,
    alive_at double precision NOT NULL
);
CREATE TABLE public.matches (
    id bigint NOT NULL,
    guild_id bigint NOT NULL,
    challenger_id bigint NOT NULL,
    channel_id bigint,
    opponent_id bigint,
    rematch_of bigint,
    status text NOT NULL,
    rules text NOT NULL,
    pace text NOT NULL,
    decks text NOT NULL,
    level text,
    alert text,
    ending text,
    challenger_seat integer NOT NULL,
    ply integer NOT NULL,
    version integer NOT NULL,
    drawn integer NOT NULL,
    winner integer,
    pinged boolean NOT NULL,
    wants_thread boolean NOT NULL,
    created_at double precision NOT NULL,
    moved_at double precision NOT NULL,
    deadline double precision,
    wake_at double precision,
    origin text DEFAULT 'challenge'::text NOT NULL,
    rated boolean DEFAULT true NOT NULL,
    warned boolean DEFAULT false NOT NULL,
    forced text DEFAULT ''::text NOT NULL,
    held_at double precision,
    quitter integer,
    away_drawn integer,
    host_id bigint,
    owner_id bigint,
    away_guild_id bigint,
    away_channel_id bigint,
    role_id bigint,
    by_token boolean DEFAULT false NOT NULL,
    away_wants_thread boolean DEFAULT false NOT NULL,
    tournament_id bigint,
    tournament_round integer
);
CREATE SEQUENCE public.matches_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.matches_id_seq OWNED BY public.matches.id;
CREATE TABLE public.moves (
    match_id bigint NOT NULL,
    ply integer NOT NULL,
    move text NOT NULL,
    played_at double precision NOT NULL
);
CREATE TABLE public.pairings (
    tournament_id bigint NOT NULL,
    round integer NOT NULL,
    board integer NOT NULL,
    first integer NOT NULL,
    second integer NOT NULL,
    winner integer NOT NULL,
    first_wins integer NOT NULL,
    second_wins integer NOT NULL,
    playing boolean NOT NULL,
    how text,
    match_id bigint
);
CREATE TABLE public.posts (
    match_id bigint NOT NULL,
    board_channel_id bigint,
    board_id bigint,
    alert_channel_id bigint,
    alert_id bigint,
    alert_key text,
    news_key text,
    news_channel_id bigint,
    news_id bigint,
    signpost_channel_id bigint,
    signpost_id bigint,
    strays text DEFAULT ''::text NOT NULL,
    refused_at double precision,
    side integer DEFAULT 0 NOT NULL,
    board_key text,
    called_key text
);
CREATE TABLE public.preferences (
    user_id bigint NOT NULL,
    text_mode boolean NOT NULL,
    pings boolean NOT NULL,
    colour text,
    language text,
    locale text,
    pings_by_dm boolean DEFAULT false NOT NULL,
    lesson_step integer DEFAULT 0 NOT NULL
);
CREATE TABLE public.reratings (
    match_id bigint NOT NULL,
    guild_id bigint NOT NULL,
    after_result bigint NOT NULL
);
CREATE TABLE public.results (
    id bigint NOT NULL,
    match_id bigint NOT NULL,
    guild_id bigint NOT NULL,
    user_id bigint NOT NULL,
    opponent_id bigint NOT NULL,
    won boolean NOT NULL,
    reason text NOT NULL,
    level text,
    geishas integer NOT NULL,
    charm integer NOT NULL,
    opponent_geishas integer NOT NULL,
    opponent_charm integer NOT NULL,
    ended_at double precision NOT NULL,
    mu_before double precision,
    sigma_before double precision,
    mu double precision,
    sigma double precision,
    counts text DEFAULT 'full'::text NOT NULL,
    season integer DEFAULT 1 NOT NULL
);
CREATE SEQUENCE public.results_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.results_id_seq OWNED BY public.results.id;
CREATE TABLE public.rivalries (
    guild_id bigint NOT NULL,
    user_id bigint NOT NULL,
    opponent_id bigint NOT NULL,
    played integer NOT NULL,
    wins integer NOT NULL
);
CREATE TABLE public.roamers (
    user_id bigint NOT NULL,
    nickname bigint NOT NULL,
    active_at double precision NOT NULL
);
CREATE TABLE public.searches (
    user_id bigint NOT NULL,
    guild_id bigint NOT NULL,
    channel_id bigint NOT NULL,
    rules text NOT NULL,
    pace text NOT NULL,
    wants_thread boolean NOT NULL,
    anywhere boolean NOT NULL,
    shared_rating integer NOT NULL,
    server_rating integer NOT NULL,
    since double precision NOT NULL,
    expires_at double precision NOT NULL,
    wake_at double precision NOT NULL
);
CREATE TABLE public.season_places (
    guild_id bigint NOT NULL,
    season integer NOT NULL,
    place integer NOT NULL,
    user_id bigint NOT NULL,
    mu double precision NOT NULL,
    wins integer NOT NULL,
    losses integer NOT NULL
);
CREATE TABLE public.servers (
    guild_id bigint NOT NULL,
    rules text NOT NULL,
    pace text NOT NULL,
    channels text NOT NULL,
    threads boolean NOT NULL,
    removed_at double precision,
    language text,
    locale text,
    role_pinged_at double precision,
    role_id bigint,
    across_servers boolean DEFAULT true NOT NULL,
    organiser_role_id bigint,
    anyone_organises boolean DEFAULT false NOT NULL,
    puzzle_channel_id bigint,
    puzzle_day integer DEFAULT 0 NOT NULL
);
CREATE TABLE public.standings (
    guild_id bigint NOT NULL,
    user_id bigint NOT NULL,
    mu double precision,
    sigma double precision,
    wins integer NOT NULL,
    losses integer NOT NULL,
    streak integer NOT NULL,
    best_streak integer NOT NULL,
    by_geishas integer NOT NULL,
    by_charm integer NOT NULL,
    by_resignation integer NOT NULL,
    by_timeout integer NOT NULL,
    computer_wins integer NOT NULL,
    computer_losses integer NOT NULL,
    unrated integer DEFAULT 0 NOT NULL,
    rated_at double precision,
    season integer DEFAULT 1 NOT NULL,
    earlier integer DEFAULT 0 NOT NULL
);
CREATE TABLE public.tournaments (
    id bigint NOT NULL,
    guild_id bigint NOT NULL,
    organiser_id bigint NOT NULL,
    channel_id bigint,
    message_id bigint,
    name text NOT NULL,
    format text NOT NULL,
    rules text NOT NULL,
    pace text NOT NULL,
    stage text NOT NULL,
    rooms text NOT NULL,
    best_of integer NOT NULL,
    round integer NOT NULL,
    version integer NOT NULL,
    drawn integer NOT NULL,
    rounds integer,
    changed_at double precision NOT NULL,
    starts_at double precision,
    wake_at double precision
);
CREATE SEQUENCE public.tournaments_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.tournaments_id_seq OWNED BY public.tournaments.id;
ALTER TABLE ONLY public.matches ALTER COLUMN id SET DEFAULT nextval('public.matches_id_seq'::regclass);
ALTER TABLE ONLY public.results ALTER COLUMN id SET DEFAULT nextval('public.results_id_seq'::regclass);
ALTER TABLE ONLY public.tournaments ALTER COLUMN id SET DEFAULT nextval('public.tournaments_id_seq'::regclass);
INSERT INTO public.alembic_version VALUES ('0006');
INSERT INTO public.attempts VALUES (1456074443980801004, 'day20453', '', true, 1767225722, NULL);
INSERT INTO public.attempts VALUES (1456074443980801004, 'day20454', 'trade-off ef', true, 1767225731, NULL);
INSERT INTO public.blocks VALUES (1456074443980801004, 1456074443980801008);
INSERT INTO public.entrants VALUES (1, 2, 1456074443980801005, 'playing', 1, 0, 3);
INSERT INTO public.entrants VALUES (1, 1, 1456074443980801006, 'playing', 2, 0, 2);
INSERT INTO public.entrants VALUES (1, 3, 1456074443980801004, 'playing', 2, 0, 1);
INSERT INTO public.entrants VALUES (2, 3, 1456074443980801005, 'playing', 0, 0, NULL);
INSERT INTO public.entrants VALUES (2, 1, 1456074443980801008, 'playing', 1, 0, NULL);
INSERT INTO public.entrants VALUES (2, 2, 1456074443980801006, 'playing', 1, 0, NULL);
INSERT INTO public.entrants VALUES (3, 1, 1456074443980801004, 'playing', 0, 0, NULL);
INSERT INTO public.entrants VALUES (3, 2, 1456074443980801005, 'playing', 0, 0, NULL);
INSERT INTO public.heartbeats VALUES (1, 0, 1767225801);
INSERT INTO public.matches VALUES (13, 1456074443980801000, 1456074443980801004, 1456074443980801003, 1456074443980801005, NULL, 'running', 'veiled', 'relaxed', 'edbeafggfdaebfdccfggg', NULL, 'ping', NULL, 0, 2, 6, 6, NULL, true, false, 1767225718, 1767225718, 1767398518, 1767376918, 'challenge', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, NULL, NULL);
INSERT INTO public.matches VALUES (1, 1456074443980801000, 1456074443980801004, 1456074443980801003, 1456074443980801005, NULL, 'finished', 'veiled', 'relaxed', 'dggfefgdggfdaecbbafce gcfgefeedcbdfgafgdbga', NULL, NULL, 'geishas', 0, 24, 26, 26, 0, false, false, 1767225610, 1767225610, NULL, NULL, 'challenge', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, NULL, NULL);
INSERT INTO public.matches VALUES (2, 1456074443980801000, 1456074443980801004, 1456074443980801003, 1456074443980801005, NULL, 'finished', 'veiled', 'relaxed', 'ggacfggfefcfdeddabgbe', NULL, NULL, 'resignation', 0, 2, 5, 5, 0, false, false, 1767225615, 1767225615, NULL, NULL, 'challenge', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, NULL, NULL);
INSERT INTO public.matches VALUES (4, 1456074443980801000, 1456074443980801006, 1456074443980801003, 1456074443980801004, NULL, 'finished', 'veiled', 'relaxed', 'dfedbcgfgaaeedcgbfgfg', NULL, NULL, 'resignation', 0, 2, 5, 5, 0, false, false, 1767225625, 1767225625, NULL, NULL, 'challenge', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, NULL, NULL);
INSERT INTO public.matches VALUES (3, 1456074443980801000, 1456074443980801005, 1456074443980801003, 1456074443980801006, NULL, 'voided', 'veiled', 'relaxed', 'cbggfgafdecgddabefefg', NULL, NULL, 'resignation', 0, 2, 6, 6, 0, false, false, 1767225620, 1767225620, NULL, NULL, 'challenge', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, NULL, NULL);
INSERT INTO public.matches VALUES (5, -2, 1456074443980801004, 1456074443980801003, 1456074443980801013, NULL, 'finished', 'veiled', 'relaxed', 'edbeafggfdaebfdccfggg', NULL, NULL, 'resignation', 0, 2, 4, 4, 0, false, false, 1767225635, 1767225635, NULL, NULL, 'queue', true, false, '', NULL, NULL, 4, 1456074443980801000, 1456074443980801009, 1456074443980801009, 1456074443980801012, NULL, false, false, NULL, NULL);
INSERT INTO public.matches VALUES (6, 1456074443980801000, 1456074443980801005, 1456074611752960011, 1456074443980801004, NULL, 'finished', 'veiled', 'relaxed', 'gggdafcfefabbdeegdgfc', NULL, NULL, 'resignation', 0, 2, 6, 6, 1, false, false, 1767225640, 1767225646, NULL, NULL, 'tournament', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, 1);
INSERT INTO public.matches VALUES (7, 1456074443980801000, 1456074443980801005, 1456074611752960011, 1456074443980801004, NULL, 'finished', 'veiled', 'relaxed', 'efabgfddgggbcfgefcaed', NULL, NULL, 'resignation', 1, 2, 6, 6, 0, false, false, 1767225646, 1767225659, NULL, NULL, 'tournament', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, 1);
INSERT INTO public.matches VALUES (8, 1456074443980801000, 1456074443980801006, 1456074611752960011, 1456074443980801004, NULL, 'finished', 'veiled', 'relaxed', 'efeggcdeacfbdggdagfbf', NULL, NULL, 'resignation', 0, 2, 6, 6, 0, false, false, 1767225659, 1767225672, NULL, NULL, 'tournament', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, 2);
INSERT INTO public.matches VALUES (9, 1456074443980801000, 1456074443980801006, 1456074611752960011, 1456074443980801004, NULL, 'finished', 'veiled', 'relaxed', 'fggeagbgfgfadceedcfdb', NULL, NULL, 'resignation', 1, 2, 6, 6, 0, false, false, 1767225672, 1767225685, NULL, NULL, 'tournament', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, 2);
INSERT INTO public.matches VALUES (10, 1456074443980801000, 1456074443980801006, 1456074611752960011, 1456074443980801004, NULL, 'finished', 'veiled', 'relaxed', 'bgfgefdeacfgdfbegdagc', NULL, NULL, 'resignation', 0, 2, 6, 6, 1, false, false, 1767225685, 1767225698, NULL, NULL, 'tournament', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, 2);
INSERT INTO public.matches VALUES (11, 1456074443980801000, 1456074443980801008, 1456074884382720011, 1456074443980801006, NULL, 'finished', 'veiled', 'relaxed', 'efegfabgceacfdbgfgddg', NULL, NULL, 'resignation', 0, 2, 6, 6, 0, false, false, 1767225705, 1767225711, NULL, NULL, 'tournament', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 2, 1);
INSERT INTO public.matches VALUES (12, 1456074443980801000, 1456074443980801005, 1456074884382720011, 1456074443980801008, NULL, 'running', 'veiled', 'relaxed', 'dfacdgfgaeegfcgfgbdbe', NULL, 'ping', NULL, 0, 0, 3, 3, NULL, true, false, 1767225711, 1767225711, 1767398511, 1767376911, 'tournament', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 2, 2);
INSERT INTO public.matches VALUES (14, 1456074443980801000, 1456074443980801006, 1456074443980801003, 1456074443980801004, NULL, 'waiting', 'veiled', 'relaxed', '', NULL, NULL, NULL, 0, 0, 1, 1, NULL, false, false, 1767225722, 1767225722, 1767312122, 1767312122, 'challenge', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, NULL, NULL);
INSERT INTO public.moves VALUES (1, 0, 'trade-off eg', 1767225610);
INSERT INTO public.moves VALUES (1, 1, 'secret d', 1767225610);
INSERT INTO public.moves VALUES (1, 2, 'gift efg', 1767225610);
INSERT INTO public.moves VALUES (1, 3, 'take f', 1767225610);
INSERT INTO public.moves VALUES (1, 4, 'trade-off dg', 1767225610);
INSERT INTO public.moves VALUES (1, 5, 'secret g', 1767225610);
INSERT INTO public.moves VALUES (1, 6, 'gift acf', 1767225610);
INSERT INTO public.moves VALUES (1, 7, 'take a', 1767225610);
INSERT INTO public.moves VALUES (1, 8, 'competition ab/cf', 1767225610);
INSERT INTO public.moves VALUES (1, 9, 'pile 2', 1767225610);
INSERT INTO public.moves VALUES (1, 10, 'competition ef/gb', 1767225610);
INSERT INTO public.moves VALUES (1, 11, 'pile 2', 1767225610);
INSERT INTO public.moves VALUES (1, 12, 'secret f', 1767225610);
INSERT INTO public.moves VALUES (1, 13, 'competition cb/dd', 1767225610);
INSERT INTO public.moves VALUES (1, 14, 'pile 2', 1767225610);
INSERT INTO public.moves VALUES (1, 15, 'gift cff', 1767225610);
INSERT INTO public.moves VALUES (1, 16, 'take c', 1767225610);
INSERT INTO public.moves VALUES (1, 17, 'gift aef', 1767225610);
INSERT INTO public.moves VALUES (1, 18, 'take f', 1767225610);
INSERT INTO public.moves VALUES (1, 19, 'trade-off eg', 1767225610);
INSERT INTO public.moves VALUES (1, 20, 'trade-off bg', 1767225610);
INSERT INTO public.moves VALUES (1, 21, 'competition gd/ge', 1767225610);
INSERT INTO public.moves VALUES (1, 22, 'pile 2', 1767225610);
INSERT INTO public.moves VALUES (1, 23, 'secret a', 1767225610);
INSERT INTO public.moves VALUES (2, 0, 'secret a', 1767225615);
INSERT INTO public.moves VALUES (2, 1, 'secret c', 1767225615);
INSERT INTO public.moves VALUES (3, 0, 'secret a', 1767225620);
INSERT INTO public.moves VALUES (3, 1, 'secret a', 1767225620);
INSERT INTO public.moves VALUES (4, 0, 'secret b', 1767225625);
INSERT INTO public.moves VALUES (4, 1, 'secret a', 1767225625);
INSERT INTO public.moves VALUES (5, 0, 'secret f', 1767225635);
INSERT INTO public.moves VALUES (5, 1, 'secret g', 1767225635);
INSERT INTO public.moves VALUES (6, 0, 'gift dfg', 1767225643);
INSERT INTO public.moves VALUES (6, 1, 'take f', 1767225646);
INSERT INTO public.moves VALUES (7, 0, 'secret g', 1767225656);
INSERT INTO public.moves VALUES (7, 1, 'competition bd/gg', 1767225659);
INSERT INTO public.moves VALUES (8, 0, 'competition dg/gg', 1767225669);
INSERT INTO public.moves VALUES (8, 1, 'pile 1', 1767225672);
INSERT INTO public.moves VALUES (9, 0, 'competition gg/gc', 1767225682);
INSERT INTO public.moves VALUES (9, 1, 'pile 1', 1767225685);
INSERT INTO public.moves VALUES (10, 0, 'competition fg/ge', 1767225695);
INSERT INTO public.moves VALUES (10, 1, 'pile 2', 1767225698);
INSERT INTO public.moves VALUES (11, 0, 'secret e', 1767225708);
INSERT INTO public.moves VALUES (11, 1, 'trade-off ce', 1767225711);
INSERT INTO public.moves VALUES (13, 0, 'secret f', 1767225718);
INSERT INTO public.moves VALUES (13, 1, 'secret g', 1767225718);
INSERT INTO public.pairings VALUES (1, 1, 0, 1, 0, 1, 0, 0, false, 'bye', NULL);
INSERT INTO public.pairings VALUES (1, 1, 1, 2, 3, 3, 0, 2, false, 'played', 7);
INSERT INTO public.pairings VALUES (1, 2, 0, 1, 3, 3, 1, 2, false, 'played', 10);
INSERT INTO public.pairings VALUES (2, 1, 1, 3, 0, 3, 0, 0, false, 'bye', NULL);
INSERT INTO public.pairings VALUES (2, 1, 0, 1, 2, 1, 1, 0, false, 'played', 11);
INSERT INTO public.pairings VALUES (2, 2, 1, 2, 0, 2, 0, 0, false, 'bye', NULL);
INSERT INTO public.pairings VALUES (2, 2, 0, 3, 1, 0, 0, 0, true, NULL, 12);
INSERT INTO public.posts VALUES (1, 1456074443980801003, 1456074485923840009, NULL, NULL, NULL, 'end', NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (2, 1456074443980801003, 1456074506895360001, NULL, NULL, NULL, 'end', NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (3, 1456074443980801003, 1456074527866880009, NULL, NULL, NULL, 'end', NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (4, 1456074443980801003, 1456074548838400001, NULL, NULL, NULL, 'end', NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (5, 1456074443980801003, 1456074590781440005, NULL, NULL, NULL, 'end', NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (5, 1456074443980801012, 1456074590781440007, NULL, NULL, NULL, 'end', NULL, NULL, NULL, NULL, '', NULL, 1, NULL, NULL);
INSERT INTO public.posts VALUES (6, 1456074611752960011, 1456074611752960015, NULL, NULL, NULL, 'end', NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (7, 1456074611752960011, 1456074636918784010, NULL, NULL, NULL, 'end', NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (8, 1456074611752960011, 1456074691444736014, NULL, NULL, NULL, 'end', NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (9, 1456074611752960011, 1456074745970688010, NULL, NULL, NULL, 'end', NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (10, 1456074611752960011, 1456074800496640010, NULL, NULL, NULL, 'end', NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (11, 1456074884382720011, 1456074884382720013, NULL, NULL, NULL, 'end', NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (12, 1456074884382720011, 1456074909548544011, 1456074884382720011, 1456074909548544014, 'ping 0 1767398511.0', 'start en', 1456074884382720011, 1456074909548544015, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (14, 1456074443980801003, 1456074955685888005, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (13, 1456074443980801003, 1456074938908672008, 1456074443980801003, 1456075207344128000, 'ping 2 1767398518.0', 'start', NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.preferences VALUES (1456074443980801008, false, true, NULL, NULL, 'en-US', false, 0);
INSERT INTO public.preferences VALUES (1456074443980801014, false, true, NULL, NULL, 'en-US', false, 0);
INSERT INTO public.preferences VALUES (1456074443980801004, false, true, 'blue', NULL, 'en-US', false, 0);
INSERT INTO public.preferences VALUES (1456074443980801005, true, true, NULL, NULL, 'en-US', true, 0);
INSERT INTO public.preferences VALUES (1456074443980801013, false, true, NULL, 'ja', 'en-US', false, 0);
INSERT INTO public.preferences VALUES (1456074443980801006, false, true, NULL, NULL, 'en-US', false, 4);
INSERT INTO public.results VALUES (1, 1, 1456074443980801000, 1456074443980801004, 1456074443980801005, true, 'geishas', NULL, 5, 14, 2, 7, 1767225610, NULL, NULL, 27.635389493140497, 8.06590141354368, 'full', 1);
INSERT INTO public.results VALUES (2, 1, 1456074443980801000, 1456074443980801005, 1456074443980801004, false, 'geishas', NULL, 2, 7, 5, 14, 1767225610, NULL, NULL, 22.364610506859503, 8.06590141354368, 'full', 1);
INSERT INTO public.results VALUES (3, 2, 1456074443980801000, 1456074443980801004, 1456074443980801005, true, 'resignation', NULL, 0, 0, 0, 0, 1767225615, 27.635389493140497, 8.06590141354368, 29.656297488526157, 7.82288719288111, 'early', 1);
INSERT INTO public.results VALUES (4, 2, 1456074443980801000, 1456074443980801005, 1456074443980801004, false, 'resignation', NULL, 0, 0, 0, 0, 1767225615, 22.364610506859503, 8.06590141354368, 20.343702511473843, 7.82288719288111, 'early', 1);
INSERT INTO public.results VALUES (7, 4, 1456074443980801000, 1456074443980801006, 1456074443980801004, true, 'resignation', NULL, 0, 0, 0, 0, 1767225625, NULL, NULL, 27.635389493140497, 8.06590141354368, 'early', 2);
INSERT INTO public.results VALUES (8, 4, 1456074443980801000, 1456074443980801004, 1456074443980801006, false, 'resignation', NULL, 0, 0, 0, 0, 1767225625, NULL, NULL, 22.364610506859503, 8.06590141354368, 'early', 2);
INSERT INTO public.results VALUES (9, 5, -2, 1456074443980801004, 1456074443980801013, true, 'resignation', NULL, 0, 0, 0, 0, 1767225635, NULL, NULL, 27.635389493140497, 8.06590141354368, 'early', 1);
INSERT INTO public.results VALUES (10, 5, -2, 1456074443980801013, 1456074443980801004, false, 'resignation', NULL, 0, 0, 0, 0, 1767225635, NULL, NULL, 22.364610506859503, 8.06590141354368, 'early', 1);
INSERT INTO public.results VALUES (11, 6, 1456074443980801000, 1456074443980801005, 1456074443980801004, false, 'resignation', NULL, 0, 0, 0, 0, 1767225646, NULL, NULL, 22.061229216078537, 8.05812813545915, 'early', 2);
INSERT INTO public.results VALUES (12, 6, 1456074443980801000, 1456074443980801004, 1456074443980801005, true, 'resignation', NULL, 0, 0, 0, 0, 1767225646, 22.364610506859503, 8.06590141354368, 25.117805379000227, 7.824804991067356, 'early', 2);
INSERT INTO public.results VALUES (13, 7, 1456074443980801000, 1456074443980801004, 1456074443980801005, true, 'resignation', NULL, 0, 0, 0, 0, 1767225659, 25.117805379000227, 7.824804991067356, 27.24213454707482, 7.595521174732021, 'early', 2);
INSERT INTO public.results VALUES (14, 7, 1456074443980801000, 1456074443980801005, 1456074443980801004, false, 'resignation', NULL, 0, 0, 0, 0, 1767225659, 22.061229216078537, 8.05812813545915, 19.808337627837343, 7.7998232608530405, 'early', 2);
INSERT INTO public.results VALUES (15, 8, 1456074443980801000, 1456074443980801006, 1456074443980801004, true, 'resignation', NULL, 0, 0, 0, 0, 1767225672, 27.635389493140497, 8.06590141354368, 30.18716289766848, 7.794040349573556, 'early', 2);
INSERT INTO public.results VALUES (16, 8, 1456074443980801000, 1456074443980801004, 1456074443980801006, false, 'resignation', NULL, 0, 0, 0, 0, 1767225672, 27.24213454707482, 7.595521174732021, 24.97927622193, 7.382467971621745, 'early', 2);
INSERT INTO public.results VALUES (17, 9, 1456074443980801000, 1456074443980801004, 1456074443980801006, true, 'resignation', NULL, 0, 0, 0, 0, 1767225685, 24.97927622193, 7.382467971621745, 27.67082946690143, 7.18702094429927, 'early', 2);
INSERT INTO public.results VALUES (18, 9, 1456074443980801000, 1456074443980801006, 1456074443980801004, false, 'resignation', NULL, 0, 0, 0, 0, 1767225685, 30.18716289766848, 7.794040349573556, 27.187175413365313, 7.5505049720738375, 'early', 2);
INSERT INTO public.results VALUES (19, 10, 1456074443980801000, 1456074443980801006, 1456074443980801004, false, 'resignation', NULL, 0, 0, 0, 0, 1767225698, 27.187175413365313, 7.5505049720738375, 24.85456503792068, 7.310589756824756, 'early', 2);
INSERT INTO public.results VALUES (20, 10, 1456074443980801000, 1456074443980801004, 1456074443980801006, true, 'resignation', NULL, 0, 0, 0, 0, 1767225698, 27.67082946690143, 7.18702094429927, 29.78428694211008, 6.990618792706594, 'early', 2);
INSERT INTO public.results VALUES (21, 11, 1456074443980801000, 1456074443980801008, 1456074443980801006, true, 'resignation', NULL, 0, 0, 0, 0, 1767225711, NULL, NULL, 27.74988988629331, 8.0233055757001, 'early', 2);
INSERT INTO public.results VALUES (22, 11, 1456074443980801000, 1456074443980801006, 1456074443980801008, false, 'resignation', NULL, 0, 0, 0, 0, 1767225711, 24.85456503792068, 7.310589756824756, 22.73817541717723, 7.128321576472036, 'early', 2);
INSERT INTO public.rivalries VALUES (-2, 1456074443980801004, 1456074443980801013, 1, 1);
INSERT INTO public.rivalries VALUES (-2, 1456074443980801013, 1456074443980801004, 1, 0);
INSERT INTO public.rivalries VALUES (1456074443980801000, 1456074443980801004, 1456074443980801005, 4, 4);
INSERT INTO public.rivalries VALUES (1456074443980801000, 1456074443980801005, 1456074443980801004, 4, 0);
INSERT INTO public.rivalries VALUES (1456074443980801000, 1456074443980801006, 1456074443980801004, 4, 2);
INSERT INTO public.rivalries VALUES (1456074443980801000, 1456074443980801004, 1456074443980801006, 4, 2);
INSERT INTO public.rivalries VALUES (1456074443980801000, 1456074443980801008, 1456074443980801006, 1, 1);
INSERT INTO public.rivalries VALUES (1456074443980801000, 1456074443980801006, 1456074443980801008, 1, 0);
INSERT INTO public.roamers VALUES (1456074443980801004, 1500, 1767225635);
INSERT INTO public.roamers VALUES (1456074443980801013, 1557, 1767225635);
INSERT INTO public.searches VALUES (1456074443980801014, 1456074443980801009, 1456074443980801012, 'classic', 'relaxed', false, true, 1500, 1500, 1767225722, 1767312122, 1767225812);
INSERT INTO public.season_places VALUES (1456074443980801000, 1, 1, 1456074443980801004, 29.656297488526157, 2, 0);
INSERT INTO public.season_places VALUES (1456074443980801000, 1, 2, 1456074443980801005, 20.343702511473843, 0, 2);
INSERT INTO public.servers VALUES (1456074443980801000, 'veiled', 'relaxed', '', false, NULL, NULL, 'en-US', NULL, NULL, true, NULL, true, NULL, 0);
INSERT INTO public.servers VALUES (1456074443980801009, 'veiled', 'relaxed', '', false, NULL, NULL, 'en-US', NULL, NULL, true, NULL, false, NULL, 0);
INSERT INTO public.standings VALUES (-2, 1456074443980801004, 27.635389493140497, 8.06590141354368, 1, 0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 1767225635, 1, 0);
INSERT INTO public.standings VALUES (-2, 1456074443980801013, 22.364610506859503, 8.06590141354368, 0, 1, -1, 0, 0, 0, 0, 0, 0, 0, 0, 1767225635, 1, 0);
INSERT INTO public.standings VALUES (1456074443980801000, 1456074443980801005, 19.808337627837343, 7.7998232608530405, 0, 2, -2, 0, 0, 0, 0, 0, 0, 0, 0, 1767225659, 2, 2);
INSERT INTO public.standings VALUES (1456074443980801000, 1456074443980801004, 29.78428694211008, 6.990618792706594, 4, 2, 2, 2, 0, 0, 4, 0, 0, 0, 0, 1767225698, 2, 2);
INSERT INTO public.standings VALUES (1456074443980801000, 1456074443980801008, 27.74988988629331, 8.0233055757001, 1, 0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 1767225711, 2, 0);
INSERT INTO public.standings VALUES (1456074443980801000, 1456074443980801006, 22.73817541717723, 7.128321576472036, 2, 3, -3, 2, 0, 0, 2, 0, 0, 0, 0, 1767225711, 2, 0);
INSERT INTO public.tournaments VALUES (1, 1456074443980801000, 1456074443980801008, 1456074443980801003, 1456074611752960002, 'Winter Cup', 'knockout', 'veiled', 'relaxed', 'finished', '1456074611752960011', 3, 2, 19, 19, 2, 1767225698, NULL, NULL);
INSERT INTO public.tournaments VALUES (2, 1456074443980801000, 1456074443980801008, 1456074443980801003, 1456074884382720002, 'Gion Swiss 花見', 'swiss', 'veiled', 'relaxed', 'running', '1456074884382720011', 1, 2, 11, 11, 3, 1767225705, NULL, NULL);
INSERT INTO public.tournaments VALUES (3, 1456074443980801000, 1456074443980801008, 1456074443980801003, 1456074938908672002, 'Spring League', 'round-robin', 'classic', 'relaxed', 'sign-up', '', 1, 0, 3, 3, NULL, 1767225718, 1767484918, 1767484918);
SELECT pg_catalog.setval('public.matches_id_seq', 14, true);
SELECT pg_catalog.setval('public.results_id_seq', 22, true);
SELECT pg_catalog.setval('public.tournaments_id_seq', 3, true);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (user_id, puzzle);
ALTER TABLE ONLY public.blocks
    ADD CONSTRAINT blocks_pkey PRIMARY KEY (user_id, blocked_id);
ALTER TABLE ONLY public.entrants
    ADD CONSTRAINT entrants_pkey PRIMARY KEY (tournament_id, seed);
ALTER TABLE ONLY public.heartbeats
    ADD CONSTRAINT heartbeats_pkey PRIMARY KEY (shard_count, shard_id);
ALTER TABLE ONLY public.matches
    ADD CONSTRAINT matches_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.moves
    ADD CONSTRAINT moves_pkey PRIMARY KEY (match_id, ply);
ALTER TABLE ONLY public.pairings
    ADD CONSTRAINT pairings_pkey PRIMARY KEY (tournament_id, round, board);
ALTER TABLE ONLY public.posts
    ADD CONSTRAINT posts_pkey PRIMARY KEY (match_id, side);
ALTER TABLE ONLY public.preferences
    ADD CONSTRAINT preferences_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY public.reratings
    ADD CONSTRAINT reratings_pkey PRIMARY KEY (match_id);
ALTER TABLE ONLY public.results
    ADD CONSTRAINT results_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.rivalries
    ADD CONSTRAINT rivalries_pkey PRIMARY KEY (guild_id, user_id, opponent_id);
ALTER TABLE ONLY public.roamers
    ADD CONSTRAINT roamers_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY public.searches
    ADD CONSTRAINT searches_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY public.season_places
    ADD CONSTRAINT season_places_pkey PRIMARY KEY (guild_id, season, place);
ALTER TABLE ONLY public.servers
    ADD CONSTRAINT servers_pkey PRIMARY KEY (guild_id);
ALTER TABLE ONLY public.standings
    ADD CONSTRAINT standings_pkey PRIMARY KEY (guild_id, user_id);
ALTER TABLE ONLY public.tournaments
    ADD CONSTRAINT tournaments_pkey PRIMARY KEY (id);
CREATE INDEX attempts_by_match ON public.attempts USING btree (match_id) WHERE (match_id IS NOT NULL);
CREATE INDEX blocks_by_blocked ON public.blocks USING btree (blocked_id);
CREATE INDEX entrants_by_player ON public.entrants USING btree (user_id);
CREATE INDEX matches_by_away ON public.matches USING btree (away_guild_id) WHERE (away_guild_id IS NOT NULL);
CREATE INDEX matches_by_challenger ON public.matches USING btree (challenger_id, status, guild_id);
CREATE INDEX matches_by_guild ON public.matches USING btree (guild_id, status);
CREATE INDEX matches_by_host ON public.matches USING btree (host_id) WHERE (host_id IS NOT NULL);
CREATE INDEX matches_by_opponent ON public.matches USING btree (opponent_id, status, guild_id);
CREATE INDEX matches_by_rematch ON public.matches USING btree (rematch_of) WHERE (rematch_of IS NOT NULL);
CREATE INDEX matches_by_tournament ON public.matches USING btree (tournament_id) WHERE (tournament_id IS NOT NULL);
CREATE INDEX matches_by_wake ON public.matches USING btree (wake_at) WHERE (wake_at IS NOT NULL);
CREATE INDEX matches_undrawn ON public.matches USING btree (id) WHERE (drawn < version);
CREATE INDEX matches_undrawn_away ON public.matches USING btree (id) WHERE (away_drawn < version);
CREATE INDEX posts_refused ON public.posts USING btree (refused_at) WHERE (refused_at IS NOT NULL);
CREATE INDEX results_by_guild ON public.results USING btree (guild_id, id);
CREATE INDEX results_by_pair ON public.results USING btree (guild_id, user_id, opponent_id, id);
CREATE INDEX results_by_player ON public.results USING btree (guild_id, user_id, id);
CREATE UNIQUE INDEX results_once ON public.results USING btree (match_id, user_id);
CREATE INDEX rivalries_by_size ON public.rivalries USING btree (guild_id, user_id, played);
CREATE INDEX roamers_by_activity ON public.roamers USING btree (active_at);
CREATE UNIQUE INDEX roamers_by_nickname ON public.roamers USING btree (nickname);
CREATE INDEX searches_by_guild ON public.searches USING btree (guild_id);
CREATE INDEX searches_by_terms ON public.searches USING btree (anywhere, rules, pace);
CREATE INDEX searches_by_wake ON public.searches USING btree (wake_at);
CREATE INDEX season_places_by_player ON public.season_places USING btree (user_id);
CREATE INDEX servers_by_puzzle ON public.servers USING btree (puzzle_day) WHERE (puzzle_channel_id IS NOT NULL);
CREATE INDEX servers_removed ON public.servers USING btree (removed_at) WHERE (removed_at IS NOT NULL);
CREATE INDEX standings_by_player ON public.standings USING btree (user_id);
CREATE INDEX standings_by_rating ON public.standings USING btree (guild_id, mu, user_id);
CREATE INDEX tournaments_by_guild ON public.tournaments USING btree (guild_id);
CREATE INDEX tournaments_by_organiser ON public.tournaments USING btree (organiser_id);
CREATE INDEX tournaments_by_wake ON public.tournaments USING btree (wake_at) WHERE (wake_at IS NOT NULL);
CREATE INDEX tournaments_undrawn ON public.tournaments USING btree (id) WHERE (drawn < version);
ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_match_id_fkey FOREIGN KEY (match_id) REFERENCES public.matches(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.entrants
    ADD CONSTRAINT entrants_tournament_id_fkey FOREIGN KEY (tournament_id) REFERENCES public.tournaments(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.moves
    ADD CONSTRAINT moves_match_id_fkey FOREIGN KEY (match_id) REFERENCES public.matches(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.pairings
    ADD CONSTRAINT pairings_tournament_id_fkey FOREIGN KEY (tournament_id) REFERENCES public.tournaments(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.posts
    ADD CONSTRAINT posts_match_id_fkey FOREIGN KEY (match_id) REFERENCES public.matches(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.reratings
    ADD CONSTRAINT reratings_match_id_fkey FOREIGN KEY (match_id) REFERENCES public.matches(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.results
    ADD CONSTRAINT results_match_id_fkey FOREIGN KEY (match_id) REFERENCES public.matches(id) ON DELETE CASCADE;

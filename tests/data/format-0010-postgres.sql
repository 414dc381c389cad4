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
    place integer,
    opened bigint,
    removed_in integer DEFAULT 0 NOT NULL,
    checked_in boolean DEFAULT false NOT NULL,
    free_since double precision
);
CREATE TABLE public.heartbeats (
    shard_count integer NOT NULL,
    shard_id integer NOT NULL,
    alive_at double precision NOT NULL
);
CREATE TABLE public.launches (
    instance text NOT NULL,
    user_id bigint NOT NULL,
    match_id bigint NOT NULL,
    beside_board boolean NOT NULL,
    launched_at double precision NOT NULL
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
    tournament_round integer,
    round_facts text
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
    match_id bigint,
    overruled text,
    overruled_winner integer DEFAULT 0 NOT NULL
);
CREATE TABLE public.penalties (
    user_id bigint NOT NULL,
    guild_id bigint NOT NULL,
    kind text NOT NULL,
    about bigint NOT NULL,
    until double precision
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
    lesson_step integer DEFAULT 0 NOT NULL,
    lesson_at double precision,
    rules text,
    pace text,
    zone text,
    listed_as_solver boolean DEFAULT true NOT NULL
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
CREATE TABLE public.series (
    id bigint NOT NULL,
    guild_id bigint NOT NULL,
    latest bigint NOT NULL,
    repeat text NOT NULL,
    zone text NOT NULL,
    rules text NOT NULL,
    pace text NOT NULL,
    status text NOT NULL,
    anchor double precision NOT NULL,
    last_at double precision NOT NULL,
    next_at double precision NOT NULL,
    retry_at double precision NOT NULL,
    empty integer NOT NULL,
    rounds integer,
    wake_at double precision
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
CREATE TABLE public.solvers (
    guild_id bigint NOT NULL,
    user_id bigint NOT NULL,
    day integer NOT NULL,
    tries integer NOT NULL,
    streak integer NOT NULL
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
CREATE TABLE public.table_secrets (
    user_id bigint NOT NULL,
    secret text NOT NULL
);
CREATE TABLE public.tournament_news (
    tournament_id bigint NOT NULL,
    version integer NOT NULL,
    "position" integer NOT NULL,
    kind text NOT NULL,
    round integer NOT NULL,
    player bigint,
    opponent bigint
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
    wake_at double precision,
    cancelled_for text,
    podium_id bigint,
    name_blocked boolean DEFAULT false NOT NULL,
    minutes integer,
    ends_at double precision,
    listed_for double precision,
    listing_id bigint,
    series_id bigint,
    reminded boolean DEFAULT false NOT NULL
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
INSERT INTO public.alembic_version VALUES ('0010');
INSERT INTO public.attempts VALUES (1456074443980800035, 'day20454', '', true, 1767225630, NULL);
INSERT INTO public.entrants VALUES (1, 1, 1456074443980800036, 'playing', 1, 0, 1, 3, 0, false, NULL);
INSERT INTO public.entrants VALUES (1, 2, 1456074443980800035, 'playing', 1, 0, 2, 3, 0, false, NULL);
INSERT INTO public.entrants VALUES (2, 1, 1456074443980800035, 'playing', 0, 0, NULL, NULL, 0, false, NULL);
INSERT INTO public.entrants VALUES (2, 2, 1456074443980800036, 'playing', 0, 0, NULL, NULL, 0, false, NULL);
INSERT INTO public.entrants VALUES (2, 3, 1456074443980800037, 'playing', 0, 0, NULL, NULL, 0, false, NULL);
INSERT INTO public.entrants VALUES (3, 1, 1456074443980800037, 'playing', 0, 0, NULL, NULL, 0, false, NULL);
INSERT INTO public.entrants VALUES (3, 2, 1456074443980800039, 'playing', 0, 0, NULL, NULL, 0, false, NULL);
INSERT INTO public.entrants VALUES (3, -1, -1648463201766646446, 'removed', 0, 0, NULL, NULL, 0, false, NULL);
INSERT INTO public.heartbeats VALUES (1, 0, 1767225630);
INSERT INTO public.launches VALUES ('i-1', 1456074443980800035, 5, true, 1798767321.349802);
INSERT INTO public.matches VALUES (1, 1456074443980800031, 1456074443980800035, 1456074443980800034, 1456074443980800036, NULL, 'finished', 'veiled', 'relaxed', 'dggfefgdggfdaecbbafce gcfgefeedcbdfgafgdbga', NULL, NULL, 'geishas', 0, 24, 26, 26, 0, false, false, 1767225600, 1767225600, NULL, NULL, 'challenge', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, NULL, NULL, NULL);
INSERT INTO public.matches VALUES (2, 1456074443980800031, 1456074443980800036, 1456074443980800034, 1456074443980800035, NULL, 'finished', 'veiled', 'relaxed', 'egfbfccdffaeagdgedggb', NULL, NULL, 'resignation', 0, 2, 5, 5, 0, false, false, 1767225600, 1767225600, NULL, NULL, 'challenge', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, NULL, NULL, NULL);
INSERT INTO public.matches VALUES (3, 1456074443980800031, 1456074443980800036, 1456074443980800218, 1456074443980800035, NULL, 'finished', 'veiled', 'live', 'fdefbfaafgggdcgbgcdee', NULL, NULL, 'resignation', 1, 2, 7, 7, 0, false, false, 1767225600, 1767225600, NULL, NULL, 'tournament', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, 1, 'knockout 1');
INSERT INTO public.matches VALUES (4, 1456074443980800031, 1456074443980800037, 1456074443980800286, 1456074443980800039, NULL, 'running', 'veiled', 'live', 'ggdcabgdgffdecegebaff', NULL, 'ping', NULL, 0, 0, 3, 3, NULL, true, false, 1767225600, 1767225600, 1767225900, 1767225840, 'tournament', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 3, 1, 'arena 0');
INSERT INTO public.matches VALUES (5, 1456074443980800031, 1456074443980800035, 1456074443980800034, 1456074443980800036, NULL, 'running', 'veiled', 'relaxed', 'edbeafggfdaebfdccfggg', NULL, NULL, NULL, 0, 2, 4, 0, NULL, false, false, 1767225630, 1767225630, 1767398430, 1767225690, 'challenge', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, NULL, NULL, NULL);
INSERT INTO public.matches VALUES (6, 1456074443980800031, 1456074443980800037, 1456074443980800034, 1456074443980800035, NULL, 'waiting', 'veiled', 'relaxed', '', NULL, NULL, NULL, 0, 0, 1, 0, NULL, false, false, 1767225630, 1767225630, 1767312030, 1767312030, 'challenge', true, false, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, NULL, NULL, NULL);
INSERT INTO public.moves VALUES (1, 0, 'trade-off eg', 1767225600);
INSERT INTO public.moves VALUES (1, 1, 'secret d', 1767225600);
INSERT INTO public.moves VALUES (1, 2, 'gift efg', 1767225600);
INSERT INTO public.moves VALUES (1, 3, 'take f', 1767225600);
INSERT INTO public.moves VALUES (1, 4, 'trade-off dg', 1767225600);
INSERT INTO public.moves VALUES (1, 5, 'secret g', 1767225600);
INSERT INTO public.moves VALUES (1, 6, 'gift acf', 1767225600);
INSERT INTO public.moves VALUES (1, 7, 'take a', 1767225600);
INSERT INTO public.moves VALUES (1, 8, 'competition ab/fc', 1767225600);
INSERT INTO public.moves VALUES (1, 9, 'pile 1', 1767225600);
INSERT INTO public.moves VALUES (1, 10, 'competition be/gf', 1767225600);
INSERT INTO public.moves VALUES (1, 11, 'pile 1', 1767225600);
INSERT INTO public.moves VALUES (1, 12, 'competition ec/fg', 1767225600);
INSERT INTO public.moves VALUES (1, 13, 'pile 2', 1767225600);
INSERT INTO public.moves VALUES (1, 14, 'secret e', 1767225600);
INSERT INTO public.moves VALUES (1, 15, 'gift efg', 1767225600);
INSERT INTO public.moves VALUES (1, 16, 'take f', 1767225600);
INSERT INTO public.moves VALUES (1, 17, 'competition dd/ga', 1767225600);
INSERT INTO public.moves VALUES (1, 18, 'pile 1', 1767225600);
INSERT INTO public.moves VALUES (1, 19, 'trade-off df', 1767225600);
INSERT INTO public.moves VALUES (1, 20, 'gift bbf', 1767225600);
INSERT INTO public.moves VALUES (1, 21, 'take f', 1767225600);
INSERT INTO public.moves VALUES (1, 22, 'secret g', 1767225600);
INSERT INTO public.moves VALUES (1, 23, 'trade-off ac', 1767225600);
INSERT INTO public.moves VALUES (2, 0, 'secret b', 1767225600);
INSERT INTO public.moves VALUES (2, 1, 'secret a', 1767225600);
INSERT INTO public.moves VALUES (3, 0, 'secret a', 1767225600);
INSERT INTO public.moves VALUES (3, 1, 'secret a', 1767225600);
INSERT INTO public.moves VALUES (5, 0, 'secret f', 1767225630);
INSERT INTO public.moves VALUES (5, 1, 'secret g', 1767225630);
INSERT INTO public.pairings VALUES (1, 1, 0, 1, 2, 1, 0, 1, false, 'awarded', 3, 'played', 2);
INSERT INTO public.pairings VALUES (3, 1, 0, 1, 2, 0, 0, 0, true, NULL, 4, NULL, 0);
INSERT INTO public.penalties VALUES (1456074443980800267, 1456074443980800031, 'removed', 3, NULL);
INSERT INTO public.posts VALUES (1, 1456074443980800034, 1456074443980800041, NULL, NULL, NULL, 'end', NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (2, 1456074443980800034, 1456074443980800186, NULL, NULL, NULL, 'end', NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (3, 1456074443980800218, 1456074443980800221, NULL, NULL, NULL, 'end', NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (4, 1456074443980800286, 1456074443980800288, 1456074443980800286, 1456074443980800290, 'ping 0 1767225900.0', 'start en 1', 1456074443980800286, 1456074443980800291, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (5, 1456074443980800034, 1456074569809920001, NULL, NULL, NULL, 'start', NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.posts VALUES (6, 1456074443980800034, 1456074569809920025, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '', NULL, 0, NULL, NULL);
INSERT INTO public.preferences VALUES (1456074443980800035, false, true, NULL, NULL, 'en-US', false, 0, NULL, NULL, NULL, NULL, true);
INSERT INTO public.preferences VALUES (1456074443980800036, false, true, NULL, NULL, 'en-US', false, 0, NULL, NULL, NULL, NULL, true);
INSERT INTO public.preferences VALUES (1456074443980800039, false, true, NULL, NULL, 'en-US', false, 0, NULL, NULL, NULL, 'Europe/Berlin', true);
INSERT INTO public.preferences VALUES (1456074443980800037, false, true, NULL, NULL, 'en-US', false, 0, NULL, NULL, NULL, NULL, true);
INSERT INTO public.results VALUES (1, 1, 1456074443980800031, 1456074443980800035, 1456074443980800036, true, 'geishas', NULL, 4, 13, 3, 8, 1767225600, NULL, NULL, 27.635389493140497, 8.06590141354368, 'full', 1);
INSERT INTO public.results VALUES (2, 1, 1456074443980800031, 1456074443980800036, 1456074443980800035, false, 'geishas', NULL, 3, 8, 4, 13, 1767225600, NULL, NULL, 22.364610506859503, 8.06590141354368, 'full', 1);
INSERT INTO public.results VALUES (3, 2, 1456074443980800031, 1456074443980800036, 1456074443980800035, true, 'resignation', NULL, 0, 0, 0, 0, 1767225600, 22.364610506859503, 8.06590141354368, 25.411309192632373, 7.82288719288111, 'early', 1);
INSERT INTO public.results VALUES (4, 2, 1456074443980800031, 1456074443980800035, 1456074443980800036, false, 'resignation', NULL, 0, 0, 0, 0, 1767225600, 27.635389493140497, 8.06590141354368, 24.588690807367627, 7.82288719288111, 'early', 1);
INSERT INTO public.results VALUES (5, 3, 1456074443980800031, 1456074443980800035, 1456074443980800036, true, 'resignation', NULL, 0, 0, 0, 0, 1767225600, 24.588690807367627, 7.82288719288111, 27.110072632802574, 7.582139379049059, 'early', 1);
INSERT INTO public.results VALUES (6, 3, 1456074443980800031, 1456074443980800036, 1456074443980800035, false, 'resignation', NULL, 0, 0, 0, 0, 1767225600, 25.411309192632373, 7.82288719288111, 22.889927367197426, 7.582139379049059, 'early', 1);
INSERT INTO public.rivalries VALUES (1456074443980800031, 1456074443980800035, 1456074443980800036, 3, 2);
INSERT INTO public.rivalries VALUES (1456074443980800031, 1456074443980800036, 1456074443980800035, 3, 1);
INSERT INTO public.series VALUES (2, 1456074443980800031, 2, 'weekly', 'Europe/Berlin', 'veiled', 'live', 'running', 1767398400, 1767398400, 1768003200, 0, 0, NULL, 1767744000);
INSERT INTO public.servers VALUES (1456074443980800031, 'veiled', 'relaxed', '', false, NULL, NULL, 'en-US', NULL, NULL, true, NULL, false, NULL, 0);
INSERT INTO public.solvers VALUES (1456074443980800031, 1456074443980800035, 20454, 1, 1);
INSERT INTO public.standings VALUES (1456074443980800031, 1456074443980800035, 27.110072632802574, 7.582139379049059, 2, 1, 1, 1, 1, 0, 1, 0, 0, 0, 0, 1767225600, 1, 0);
INSERT INTO public.standings VALUES (1456074443980800031, 1456074443980800036, 22.889927367197426, 7.582139379049059, 1, 2, -1, 1, 0, 0, 1, 0, 0, 0, 0, 1767225600, 1, 0);
INSERT INTO public.table_secrets VALUES (1456074443980800036, 'MonreG7ArgkFLd_YB-epETTXv3fb89rnGKpH9v-eLNk');
INSERT INTO public.table_secrets VALUES (1456074443980800035, 'NZo4RGSB4v7E9ojURUjU80cTynMWfWcDqP6iIEGue9w');
INSERT INTO public.table_secrets VALUES (0, 'n2cYoRjaPlmiiugBQK7ehRJ4KcOXVakhLwmo8WOiL44');
INSERT INTO public.tournaments VALUES (1, 1456074443980800031, 1456074443980800039, 1456074443980800034, 1456074443980800211, 'Winter Cup', 'knockout', 'veiled', 'live', 'finished', '1456074443980800218', 1, 1, 10, 10, 1, 1767225600, NULL, NULL, NULL, 1456074443980800256, false, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO public.tournaments VALUES (2, 1456074443980800031, 1456074443980800039, 1456074443980800034, 1456074443980800260, 'Friday Club', 'swiss', 'veiled', 'live', 'sign-up', '', 1, 0, 4, 4, NULL, 1767225600, 1767398400, 1767397500, NULL, NULL, false, NULL, NULL, 1767398400, NULL, 2, false);
INSERT INTO public.tournaments VALUES (3, 1456074443980800031, 1456074443980800039, 1456074443980800034, 1456074443980800270, 'Long Arena', 'arena', 'veiled', 'live', 'running', '1456074443980800286', 1, 1, 10, 8, NULL, 1767225600, NULL, 1767247200, NULL, NULL, false, 360, 1767247200, NULL, NULL, NULL, false);
SELECT pg_catalog.setval('public.matches_id_seq', 6, true);
SELECT pg_catalog.setval('public.results_id_seq', 6, true);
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
ALTER TABLE ONLY public.launches
    ADD CONSTRAINT launches_pkey PRIMARY KEY (instance, user_id);
ALTER TABLE ONLY public.matches
    ADD CONSTRAINT matches_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.moves
    ADD CONSTRAINT moves_pkey PRIMARY KEY (match_id, ply);
ALTER TABLE ONLY public.pairings
    ADD CONSTRAINT pairings_pkey PRIMARY KEY (tournament_id, round, board);
ALTER TABLE ONLY public.penalties
    ADD CONSTRAINT penalties_pkey PRIMARY KEY (user_id, guild_id, kind, about);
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
ALTER TABLE ONLY public.series
    ADD CONSTRAINT series_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.servers
    ADD CONSTRAINT servers_pkey PRIMARY KEY (guild_id);
ALTER TABLE ONLY public.solvers
    ADD CONSTRAINT solvers_pkey PRIMARY KEY (guild_id, user_id);
ALTER TABLE ONLY public.standings
    ADD CONSTRAINT standings_pkey PRIMARY KEY (guild_id, user_id);
ALTER TABLE ONLY public.table_secrets
    ADD CONSTRAINT table_secrets_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY public.tournament_news
    ADD CONSTRAINT tournament_news_pkey PRIMARY KEY (tournament_id, version, "position");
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
CREATE INDEX series_by_guild ON public.series USING btree (guild_id);
CREATE INDEX series_by_wake ON public.series USING btree (wake_at) WHERE (wake_at IS NOT NULL);
CREATE INDEX servers_by_puzzle ON public.servers USING btree (puzzle_day) WHERE (puzzle_channel_id IS NOT NULL);
CREATE INDEX servers_removed ON public.servers USING btree (removed_at) WHERE (removed_at IS NOT NULL);
CREATE INDEX solvers_by_player ON public.solvers USING btree (user_id);
CREATE INDEX standings_by_player ON public.standings USING btree (user_id);
CREATE INDEX standings_by_rating ON public.standings USING btree (guild_id, mu, user_id);
CREATE INDEX tournaments_by_guild ON public.tournaments USING btree (guild_id);
CREATE INDEX tournaments_by_organiser ON public.tournaments USING btree (organiser_id);
CREATE INDEX tournaments_by_series ON public.tournaments USING btree (series_id) WHERE (series_id IS NOT NULL);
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
ALTER TABLE ONLY public.tournament_news
    ADD CONSTRAINT tournament_news_tournament_id_fkey FOREIGN KEY (tournament_id) REFERENCES public.tournaments(id) ON DELETE CASCADE;

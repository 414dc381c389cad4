"""What the bot counts for Prometheus. No label names a person, a server or a card."""

from prometheus_client import Counter, Gauge, Histogram

MOVES = Counter("hanamikoji_moves", "Moves saved")
MATCHES = Counter("hanamikoji_matches", "Matches that reached each status", ["status"])
ACKNOWLEDGED = Histogram(
    "hanamikoji_acknowledge_seconds",
    "From Discord's stamp on an interaction to its acknowledgement",
    buckets=(0.1, 0.25, 0.5, 1, 2, 3),
)
DISCORD_FAULTS = Counter("hanamikoji_discord_faults", "Failed calls to Discord", ["fault"])
REDRAWS = Gauge("hanamikoji_redraws_waiting", "Messages that are behind their match", ["kind"])
REDRAWS_DROPPED = Counter("hanamikoji_redraws_dropped", "Redraws overtaken by a newer one")
THINKING = Gauge("hanamikoji_computer_queue", "Moves, hints and reviews waiting for the computer")

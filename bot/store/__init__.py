"""Tables, queries, migrations, backups and process locks, on SQLite or PostgreSQL."""

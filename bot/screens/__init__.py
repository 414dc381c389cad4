"""Build the bot's messages as plain values, with no calls to Discord or the database.

Most of the text that players read is here. The cogs and `delivery` have some of their own.
"""

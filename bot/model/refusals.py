"""Every way in which the core turns a request down."""


class Refusal(Exception):
    """A request that changes nothing. The message tells the person why, and what to do."""

"""Events that come back: their dates, their points, and the timer that posts each sign-up."""

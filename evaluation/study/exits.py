"""The ways out of a study. Each can have its own completion code, and its own address to go on to."""

from typing import NamedTuple


class Exit(NamedTuple):
    label: str  # for the researcher
    heading: str
    message: str


_THANKS = ("Thank you!", "You have finished, and all your answers are saved.")

EXITS = {
    "complete": Exit("Finished", *_THANKS),
    "failed_checks": Exit("Finished, but failed the attention checks", *_THANKS),
    "screened_out": Exit(
        "Screened out",
        "Thank you for your interest",
        "This study needs people with a different background, so there is nothing more for you to do.",
    ),
    "declined": Exit("Did not consent", "That is fine", "We have stored nothing about you. Thank you for looking."),
    "withdrawn": Exit("Withdrew", "Your answers are erased", "You have left the study. Thank you for your time."),
    "full": Exit(
        "The study was full",
        "This study is full",
        "Thank you for offering to help. Places sometimes come free, so you are welcome to try again later.",
    ),
    "paused": Exit(
        "The study was paused",
        "This study is paused",
        "It is not taking new people just now. Thank you for your interest: please try again later.",
    ),
    "closed": Exit("The study was closed", "This study has ended", "It takes no more answers. Thank you all the same."),
}
# Passing states, with no code of their own.
WAITS = {
    "draft": Exit("", "This study has not started yet", "Keep the link, and try again later."),
    "busy": Exit("", "A lot of people are arriving", "Thank you for your patience. Please try again in an hour."),
    "cookies": Exit(
        "",
        "Please allow a cookie",
        "This study needs one cookie to remember where you are. It tracks nothing else. Allow cookies for this site, "
        "or open the link in another browser, and try again.",
    ),
}

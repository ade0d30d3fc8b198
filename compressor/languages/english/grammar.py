"""The words that the careful rules of grammar look for. An underscore joins the words of a phrase."""

import json
from functools import cache
from pathlib import Path

BONDS_FILE = Path(__file__).parents[2] / "data" / "english.bonds.json"


@cache
def _counted(table: str) -> dict[str, frozenset[str]]:
    return {second: word_set(firsts) for second, firsts in json.loads(BONDS_FILE.read_text())[table].items()}


def bonds() -> dict[str, frozenset[str]]:
    """For each preposition or particle, the words that it follows in much of their use: "based on", "the tip of"."""
    return _counted("bonds")


def terms() -> dict[str, frozenset[str]]:
    """For each word, those that come before it in much of its use: "multiple sclerosis"."""
    return _counted("terms")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = word_set("""
    barely cannot hardly n't neither never no no-one nobody none nor not nothing nowhere rarely scarcely seldom without
""")
CONNECTIVES = word_set("hence however nevertheless nonetheless so then therefore thus")
ANAPHORS = word_set("he she it they his her its their")
# Their clause can stand without them.
REPORTING_VERBS = word_set("""
    acknowledge add admit announce argue believe claim conclude confirm declare disclose estimate explain feel find
    guess indicate insist know learn mean note recall remember report reveal say show state stress suggest suppose tell
    think understand warn write
""")
TITLES = word_set("""
    ambassador attorney bishop capt captain ceo chairman chancellor chief coach col commissioner constable det detective
    director dr gen general gov governor inspector judge justice king lady leader lord lt manager mayor minister miss mp
    mr mrs ms officer pope premier president prince prof professor queen rep representative rev secretary sen senator
    sgt sheriff sir speaker spokesman
""")
NAME_OPENINGS = word_set("east west north south new northern southern great united")
NAME_PARTICLES = word_set("al bin da de del della den der di du el ibn la le van von")
NAME_ENDINGS = word_set("inc corp co ltd plc llc jr sr")
UNITS = word_set("""
    a.m. am cents cm crore degrees feet foot ft inches kg km lakh lb lbs meters metres miles mm mph o'clock p.m. paise
    pence pm times
""")
DOSES = word_set("g grams liters litres mcg mg ml tablespoons teaspoons")
# "A number of banks" can bear become "banks".
PARTITIVES = word_set("""
    all amount both couple form group kind lot many much number range series several some sort type variety
""")
CORRELATIVES = {"such": "as", "as": "as", "both": "and", "either": "or", "neither": "nor", "between": "and"}
SELECTED_PREPOSITIONS = word_set("with to of into about as from upon like")
# A verb's lemma, and the preposition that completes it even after an object: "accuse them of".
COMPLETED_VERBS = word_set("""
    accuse_of acquit_of add_to apply_to appoint_as associate_with attach_to attribute_to ban_from bar_from base_on
    blame_for blame_on bring_into bring_to call_on charge_with choose_as clear_of combine_with compare_to compare_with
    confine_to connect_to convert_into convert_to convict_of credit_with cut_from dedicate_to define_as deprive_of
    derive_from describe_as devote_to dismiss_as distinguish_from divide_into draw_to elect_as entitle_to exchange_for
    exclude_from expose_to fill_with focus_on force_into give_to hand_to identify_as impose_on inform_of introduce_to
    invest_in involve_in keep_from keep_in know_as lay_on lead_to leave_in leave_to leave_with lend_to limit_to link_to
    link_with make_into make_of merge_with mistake_for name_as owe_to place_at place_in place_on place_under portray_as
    present_with prevent_from prohibit_from protect_from provide_with put_at put_in put_into put_on put_to put_under
    rank_as reduce_to refer_to regard_as relate_to remind_of remove_from replace_with restrict_to rid_of rob_of
    save_from see_as send_into send_to sentence_to separate_from serve_as share_with spend_in spend_on stop_from
    strip_of subject_to substitute_for suspect_of take_from take_into take_to throw_at throw_behind throw_into
    transfer_to transform_into translate_into treat_as turn_into turn_to use_as view_as
""")
# Without an object, these say next to nothing until a phrase completes them.
EMPTY_VERBS = word_set("""
    act appear base become belong bring carry come consider depend do fall feel find get give go head hold keep lay lead
    lie live locate look make move occur place point put range reach remain run see seem send set sit situate stand stay
    take throw turn use work
""")
EMPTY_NOUNS = word_set("""
    amount area chance effort extent fact idea kind level many matter name need number one part people period place
    point reason result some somebody someone something sort thing those time type way
""")
# These tell their noun from another of its kind.
CONTRASTS = word_set("""
    additional chief eighth else fifth first fourth further last main more next ninth normal opposite other own prime
    remaining same second seventh sixth such tenth third usual
""")
TIME_UNITS = word_set("second minute hour day week month year decade century")
DAYS = word_set("today tonight tomorrow yesterday monday tuesday wednesday thursday friday saturday sunday")
MONTHS = word_set("january february march april may june july august september october november december")
PARTS = word_set("% much cent percent half third quarter many most some several all both each none which")
DIRECTIONS = word_set("ahead apart aside astray away back down forward home off out over together up")
FIXED_PHRASES = word_set("""
    a_few a_little according_to ahead_of along_with apart_from as_far_as as_if as_long_as as_soon_as as_though as_well
    as_well_as aside_from at_all at_least at_most because_of but_also due_to each_other even_if even_though for_example
    for_instance in_addition_to in_favor_of in_favour_of in_front_of in_spite_of in_terms_of instead_of just_because
    lieutenant_colonel lieutenant_general lieutenant_governor let_alone no_longer no_one of_course on_behalf_of
    on_top_of one_another other_than out_of owing_to per_cent prior_to rather_than regardless_of so_far such_as
    together_with
""")

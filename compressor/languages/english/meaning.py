"""The classes of words that a claim can hang on. An underscore joins the words of a phrase.

Verbs and nouns are listed by their lemmas, and all else as it is spelt, in lower case.
"""

from compressor.languages.english.grammar import word_set

# Adverbs of doubt, of hearsay and of error, and those that say that a thing did not quite happen, or no longer holds.
HEDGES = word_set("""
    accidentally allegedly anecdotally apparently arguably briefly conceivably conditionally doubtless erroneously
    evidently falsely figuratively formerly fraudulently fruitlessly historically hopefully hypothetically ideally
    implicitly inaccurately inadvertently incorrectly indirectly informally initially inversely jokingly justifiably
    likely maybe metaphorically misleadingly mistakenly momentarily nominally notionally officially once optionally
    originally ostensibly outwardly perhaps plausibly possibly potentially preliminarily presumably presumptively
    previously probably provisionally purportedly putatively reportedly reputedly sarcastically seemingly speculatively
    superficially supposedly surely symbolically technically temporarily tentatively theoretically traditionally
    unintentionally unknowingly unofficially unsuccessfully unwittingly vainly wrongfully wrongly as_a_last_resort
    as_far_as as_yet at_a_guess at_a_pinch at_first at_first_glance at_first_sight at_its_best at_one_time by_accident
    by_chance by_mistake by_the_look by_the_looks by_the_sound for_now for_the_moment for_the_time_being give_or_take
    in_all_likelihood in_all_probability in_effect in_error in_principle in_the_last_resort in_the_past in_theory
    in_vain kind_of more_or_less on_paper on_the_face_of_it short_of so_far so_far_as sort_of thus_far to_date
""")
# "In the court's view", "by some estimates".
OPINIONS = word_set("""
    account belief calculation estimate estimation eye judgement judgment knowledge memory mind opinion reckoning
    recollection telling understanding version view word
""")
# "As a rough guide", "as a ballpark figure".
GUESSES = word_set("approximation ballpark estimate guess guesstimate guide")
SOURCES = word_set("according_to")
CERTAIN_MODALS = word_set("will 'll wo shall")

# What follows one of these is told as fact, so "police said" may go.
PLAIN_REPORTS = word_set("""
    acknowledge add admit announce conclude confirm declare disclose discover emphasise emphasize explain find hear know
    learn note notice observe point realise realize recall recognise recognize remember report reveal rule say see show
    state stress tell write
""")
# These distance even a clause that stands before them, which a parser cannot tell from one that merely stands beside.
DISTANCING_REPORTS = word_set("""
    allege anticipate appear argue ask assert assume believe bet boast calculate charge claim complain contend deny
    doubt dream estimate expect fear feel figure forecast guess hint hope hypothesise hypothesize imagine imply indicate
    insinuate insist joke maintain pledge predict presume pretend profess project promise propose protest reckon
    recommend rumor rumour seem speculate suggest suppose suspect swear testify theorise theorize think threaten
    understand vow warn wish wonder worry
""")
# Even "say" distances when one of these says it.
PARTISANS = word_set("""
    accuser argument campaigner critic defendant detractor folklore gossip hoax lawsuit legend myth opponent plaintiff
    propaganda proponent prosecution prosecutor rumor rumour sceptic skeptic some story supporter suspect theory
    thinking tradition
""")
# To "manage to" or "begin to" do a thing is to do it.
IMPLICATIVES = word_set("""
    begin come continue delighted end get glad go happen happy help keep manage pleased proceed proud sorry start
""")
# "It is possible that" distances, and "it is clear that" or "the point is that" does not.
UNCERTAIN = word_set("""
    allegation assumption belief claim conceivable concern doubtful false fear guess hope hypothesis idea impossible
    likely myth plan plausible possibility possible probable risk rumor rumour suspicion theory uncertain unclear
    unlikely untrue view worry
""")

CONDITIONS = word_set("""
    absent assuming barring conditional contingent depending if otherwise pending provided providing supposing till
    unless until whenever wherever as_long_as by_default dependent_on failing_that failing_which in_an_emergency in_case
    in_exchange_for in_return_for in_the_absence_of in_the_case in_the_event in_the_unlikely_event insofar_as
    on_condition on_receipt on_request on_the_assumption on_the_condition on_the_proviso on_the_understanding only_after
    only_once only_when or_else so_long_as subject_to to_the_extent weather_permitting with_the_proviso
""")
# These set a condition in a rule or a forecast, and only give a time in a story.
TIMES = word_set("when once where after before as_soon_as")
# So do these at the front of one: "With more rain, the crop will recover".
CIRCUMSTANCES = word_set("failing given under upon with")
# "In his dream", "in Norse legend": what follows is so only there.
FICTIONS = word_set("""
    daydream dream fable fantasy fiction film folklore imagination legend movie myth mythology nightmare novel scenario
    simulation tale
""")
# At the front of a general claim these say where it holds, as in "On Windows", unless it is only linked or dated.
SETTINGS = word_set("at for in on within")
LINKS = word_set("""
    addition afternoon case conclusion contrary contrast course development end evening event example experiment fact
    general hand heart instance interview issue meantime moment morning news night now other part particular point
    present rate reality reason report response result return sense short side speech stake statement story summary time
    top truth turn way word
""")
# In an instruction these say when to follow it.
TRIGGERS = word_set("after before during till until when while within")
DUTIES = word_set("must shall should")
SUBORDINATORS = word_set("when whenever where wherever once if unless")
EXCEPTIONS = word_set("""
    aside bar besides discounting disregarding except excepted excepting excluding ignoring minus omitting reserving
    sans save sparing apart_from aside_from but_for exclusive_of leaving_aside not_counting not_including other_than
    outside_of save_for save_that with_the_exception
""")

# Before a number or an amount of any kind.
BOUNDS = word_set("""
    almost approximately circa estimated nearly practically roughly virtually a_maximum_of a_minimum_of all_but
    an_average_of as_early_as as_few_as as_high_as as_late_as as_little_as as_long_as as_low_as as_many_as as_much_as
    at_best at_least at_most at_worst close_to fewer_than greater_than in_excess_of in_the_region_of just_about
    just_over just_short_of just_under less_than more_than next_to no_earlier_than no_fewer_than no_later_than
    no_less_than no_more_than not_less_than not_more_than not_quite on_average on_the_order_of short_of shy_of
    something_like somewhere_around the_best_part_of up_to upward_of upwards_of well_above well_below well_over
    well_under
""")
# Before a number only.
NUMBER_BOUNDS = word_set("about around over under above below some just near nearing within like beyond maybe perhaps")
RANGES = word_set("between")
# Those that cap a count, so that the count cannot go either.
CAPS = word_set("only just barely fewer_than less_than at_most no_more_than not_more_than as_few_as under")
AMOUNTS = word_set("half third quarter fifth tenth dozen twice double all every everyone everything everybody none")
EXCLUSIVES = word_set("only solely exclusively merely purely alone")
# Adverbs of degree and of frequency that say "not wholly" or "not always".
PARTLY = word_set("""
    almost basically broadly chiefly commonly comparatively effectively essentially fairly frequently generally half
    halfway infrequently intermittently largely least less mainly marginally mildly moderately mostly nearly normally
    occasionally often ordinarily partially partly per periodically practically predominantly primarily principally
    relatively slightly sometimes somewhat sporadically typically usually virtually as_a_rule at_least at_times
    by_and_large for_every for_the_most_part from_time_to_time in_certain in_general in_many in_most in_part
    in_parts in_places in_rare in_real_terms in_some now_and_then on_average on_occasion on_the_whole to_a_degree
    to_an_extent to_some_degree to_some_extent up_to_a_point
""")
QUANTIFIERS = word_set("some most many several certain half few fewer")
# "Most of the banks", "a third of its staff".
SHARES = word_set("""
    % bulk cent either few fifth fraction half handful majority many minority most much neither none one one-fifth
    one-quarter one-third part percent portion proportion quarter remainder rest section several share some tenth third
    three-quarters two-thirds
""")
PROPORTIONS = word_set("% cent percent half third quarter fifth tenth majority minority two-thirds three-quarters")
# Each holds only as far as its phrase says: "safe for adults", "valid in Spain".
BOUNDED = word_set("""
    approved compulsory contraindicated dangerous effective eligible fit free harmful ineffective legal licensed
    mandatory permitted poisonous safe suitable toxic valid
""")
BOUNDED_PASSIVES = word_set("approved_for contraindicated_in licensed_for permitted_for recommended_for")
RANKS = word_set("second third fourth fifth sixth seventh eighth ninth tenth next joint")
SUPERLATIVES = word_set("first second third fourth fifth sixth seventh eighth ninth tenth last only same sole")
# "The first half of May" only gives a time.
PERIODS = word_set("day week month year decade century half quarter night")

# Words after which what follows did not happen, or is not so.
NEGATIVE_VERBS = word_set("""
    abandon avert avoid ban bar block cancel cease contest debunk decline deny deter disallow discourage dismiss
    disprove dispute dissuade doubt escape exempt fail foil forbid forget halt hesitate lack neglect omit oppose outlaw
    postpone preclude prevent prohibit quit rebut refrain refuse refute reject resist retract scrap spare stop struggle
    thwart veto withhold
""")
NEGATIVE_WORDS = word_set("""
    absence ban denial doubtful failure illegal impossible inability incapable ineligible insufficient lack powerless
    refusal reluctant shortage unable unfit unlawful unlikely unsafe unsuitable untrue unwilling anything_but devoid_of
    far_from free_from free_of instead_of rather_than rule_out ruled_out rules_out ruling_out yet_to
""")
SCARCE = word_set("few little negligible scant")
UNIVERSALS = word_set("""
    all any anybody anyone anything anywhere each entire every everybody everyone everything everywhere most those
    whatever whichever whoever whole
""")
ALWAYS = word_set("always invariably")

# Modifiers after which a thing is not, or not yet, or perhaps not, what its noun says.
STANDING = word_set("""
    aborted abortive accused acting adoptive alleged alternate apparent apprentice approximate artificial aspiring
    assistant associate assumed attempted average averted backup bogus botched budding canceled cancelled caretaker
    claimed cloned conditional counterfeit decoy defunct deposed deputy designate disputed draft dummy erstwhile
    estimated estranged eventual ex expected expired fabricated failed fake faked false falsified fantasy faux feared
    feigned fictional fictitious foiled forecast forged former foster fraudulent future hoax honorary hoped-for
    hypothetical imaginary imagined imitation impending incoming intended interim invented junior late likely
    lookalike make-believe makeshift maximum minimum mock model mythical near nominal notional one-time onetime
    ostensible ousted outgoing partial pending perceived phoney phony planned possible potential practice predicted
    preliminary presumed presumptive pretend pretended previous probable projected promised proposed prospective
    provisional purported putative quasi replica reported reputed reserve retired rough rumored rumoured seeming shadow
    sham simulated so-called spurious staged stand-in substitute supposed surrogate suspected suspended synthetic
    temporary tentative theoretical threatened thwarted toy trainee unconfirmed unofficial unproved unproven
    unsubstantiated unsuccessful unverified vice virtual wannabe would-be wrong wrongful
""")
# Those that say that a thing was undone, or came to nothing.
STANDING |= word_set("""
    abandoned annulled debunked disallowed discredited doomed fruitless futile lapsed overturned quashed rejected
    repealed rescinded retracted revoked scrapped shelved vain voided withdrawn
""")
STANDING_PREFIXES = ("anti-", "ex-", "half-", "mock-", "near-", "non-", "part-", "pseudo-", "quasi-", "self-", "semi-")
STANDING_SUFFIXES = ("-elect", "-free", "-like", "-style", "-to-be", "-designate")

# Words that narrow nothing, even under a negation.
IDLE = word_set("""
    a actually also altogether an any anyway basically certainly clearly even ever frankly however indeed instead just
    meanwhile moreover nevertheless nonetheless obviously really simply so still such that the then therefore though
    thus unfortunately well whatsoever which who whom at_all in_fact of_course
""")
# A clause that opens with one of these stands outside a negation.
CONCESSIONS = word_set("although though whereas while whilst as since so despite")

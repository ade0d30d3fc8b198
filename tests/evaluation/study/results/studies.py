from evaluation.study.design.drafts import ConditionSpec, create_study
from evaluation.study.design.lifecycle import open_study
from evaluation.study.results.simulated import simulate_raters
from tests.factories import make_corpus, make_gold, make_run

SHORT = "<b>short</b> & 50%"


def make_rated_study(project, raters=6, *, corpora=("news",), sentences=6, seed=1, **fields):
    """An open, simulated study of three conditions. `long` equals gold on the first sentence of each corpus."""
    rows = []
    for name in corpora:
        texts = [f"The {name} report number {n} was read aloud on Monday ." for n in range(sentences)]
        corpus = make_corpus(project, texts, name=name)
        make_gold(corpus, lambda sentence: [0, 2, 3, 4, 5, 6, 10])
        make_run(corpus, lambda sentence: [0, 2, 3, 4, 5, 6 if " 0 " in sentence.text else 7, 10], "long")
        make_run(corpus, lambda sentence: [2, 10], "short")
        rows += corpus.sentences.all()
    conditions = [("gold", "gold", "gold"), ("long", "run", "long"), (SHORT, "run", "short")]
    study = create_study(
        project, "Pilot", rows, [ConditionSpec(*spec) for spec in conditions], simulated=True, seed=seed, **fields
    )
    open_study(study)
    study.refresh_from_db()
    simulate_raters(study, raters)
    return study

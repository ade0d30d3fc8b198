from django.urls import URLPattern, URLResolver, include, path

from .views import jobs, review, team, work, workbench

app_name = "annotation"

for_researchers = [
    path("", jobs.dashboard, name="job"),
    path("myself/", jobs.myself, name="myself"),
    path("settings/", jobs.job_settings, name="settings"),
    path("guidelines/", jobs.edit_guidelines, name="guidelines"),
    path("notes/", jobs.notes, name="notes"),
    path("invite/", team.invite, name="invite"),
    path("even-out/", team.even_out, name="even_out"),
    path("annotators/", team.add, name="add"),
    path("annotators/<int:annotator_id>/", team.annotator, name="annotator"),
    path("annotators/<int:annotator_id>/move/", team.move, name="move"),
    path("annotators/<int:annotator_id>/remove/", team.remove, name="remove"),
    path("adjudicate/", review.disputes, name="disputes"),
    path("adjudicate/accept/", review.accept, name="accept"),
    path("adjudicate/<int:sentence_id>/", review.adjudicate, name="adjudicate"),
]

for_annotators = [
    path("", workbench.workbench, name="workbench"),
    path("join/", work.join, name="join"),
    path("answers/", work.answers, name="answers"),
    path("calibration/", work.calibration, name="calibration"),
    path("guidelines/", workbench.guidelines, name="current_guidelines"),
    path("sentences/<int:sentence_id>/", workbench.sentences, name="sentences"),
    path("sentences/<int:sentence_id>/save/", workbench.save, name="save"),
    path("sentences/<int:sentence_id>/revisions/", workbench.revisions, name="revisions"),
]

in_project: list[URLPattern | URLResolver] = [
    path("annotation/", jobs.listing, name="list"),
    path("annotation/new/", jobs.create, name="create"),
    path("annotation/<int:corpus_id>/", include(for_researchers)),
    path("corpora/<int:corpus_id>/agreement/", review.agreement, name="agreement"),
    path("work/", work.mine, name="mine"),
    path("work/<int:corpus_id>/", include(for_annotators)),
]

urlpatterns = [path("p/<slug:project>/", include(in_project))]

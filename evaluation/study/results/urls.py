from django.urls import path

from . import views

urlpatterns = [
    path("planner/", views.planner, name="planner"),
    path("<int:study_id>/results/", views.results, name="results"),
    path("<int:study_id>/results/refit/", views.refit, name="refit"),
    path("<int:study_id>/results/sentences/<int:item_id>/", views.sentence, name="result_sentence"),
    path("<int:study_id>/results/plots/<slug:name>.<slug:format>", views.plot, name="result_plot"),
    path("<int:study_id>/results/paper.zip", views.paper, name="paper"),
]

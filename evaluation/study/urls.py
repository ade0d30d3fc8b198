from django.urls import include, path

app_name = "study"
urlpatterns = [
    path("s/<slug:token>/", include("evaluation.study.volunteers.urls")),
    path("", include("evaluation.study.leaderboard.urls")),
]

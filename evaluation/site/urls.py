from django.urls import include, path

from evaluation.site import views

urlpatterns = [
    path("", views.home, name="home"),
    path("health", views.health, name="health"),
    path("p/<slug:project>/", views.overview, name="overview"),
    path("", include("evaluation.projects.urls")),
    path("", include("evaluation.corpora.urls")),
    path("", include("evaluation.annotation.urls")),
    path("", include("evaluation.study.urls")),
]

handler400 = "evaluation.site.errors.bad_request"
handler403 = "evaluation.site.errors.forbidden"
handler404 = "evaluation.site.errors.not_found"
handler500 = "evaluation.site.errors.server_error"

from django.urls import path

from . import views

urlpatterns = [
    path("", views.take, name="take"),
    path("reveal/", views.reveal, name="reveal"),
    path("score/", views.score, name="score"),
    path("begin/", views.begin, name="begin"),
    path("comment/", views.comment, name="comment"),
    path("withdraw/", views.withdraw, name="withdraw"),
    path("declined/", views.declined, name="declined"),
]

from django.urls import path

from .views import editing, exporting, importing

CORPORA = "p/<slug:project>/corpora"
CORPUS = f"{CORPORA}/<int:corpus_id>"

urlpatterns = [
    path(f"{CORPORA}/import/", importing.upload_corpus, name="import"),
    path(f"{CORPORA}/import/<int:upload_id>/", importing.preview, name="preview"),
    path(f"{CORPORA}/import/<int:upload_id>/discard/", importing.discard, name="discard_upload"),
    path(f"{CORPUS}/import-notes/", importing.corpus_notes, name="import_notes"),
    path(f"{CORPUS}/import-outputs/", importing.upload_outputs, name="import_outputs"),
    path(f"{CORPUS}/runs/<int:run_id>/import-notes/", importing.run_notes, name="run_notes"),
    path(f"{CORPUS}/export/", exporting.export, name="export"),
    path(f"{CORPUS}/splits/", exporting.splits, name="splits"),
    path(f"{CORPUS}/sentences/<int:sentence_id>/edit/", editing.edit_sentence, name="edit_sentence"),
]

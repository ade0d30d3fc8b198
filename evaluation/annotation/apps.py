from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "evaluation.annotation"

    def ready(self) -> None:
        from . import receivers  # noqa: F401 (importing it connects them)

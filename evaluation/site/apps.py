from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "evaluation.site"

    def ready(self) -> None:
        from evaluation.projects.database import before_upgrade

        from .backups.writing import back_up_before_upgrade

        before_upgrade.connect(back_up_before_upgrade)

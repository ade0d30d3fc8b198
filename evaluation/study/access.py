from django.shortcuts import get_object_or_404

from evaluation.projects.models import Project

from .models import Study


def find_study(project: Project, study_id: int) -> Study:
    return get_object_or_404(project.studies, pk=study_id)

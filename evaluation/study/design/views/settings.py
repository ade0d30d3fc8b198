from django.contrib import messages
from django.db import transaction
from django.http import HttpResponseBase
from django.shortcuts import render

from evaluation.projects.access import SignedInRequest
from evaluation.projects.pages import absolute_url

from ...access import study_page, to_page
from ...models import Study
from ...platforms import check_caution, screening_caution
from ..drafts import change_design
from ..forms.recruitment import RecruitmentForm
from ..forms.wording import PresetForm, ProtocolForms
from ..stimuli import gather


@study_page
def wording(request: SignedInRequest, study: Study) -> HttpResponseBase:
    if (chosen := PresetForm(request.POST)).is_valid():
        change_design(study, protocol_data=study.protocol.restarted(chosen.cleaned_data["preset"]).as_json())
        messages.success(request, "The wording has started again from that preset.")
        return to_page(study, "wording")
    forms = ProtocolForms(study.protocol, request.POST or None, [each.name for each in study.conditions.all()])
    if protocol := forms.read():
        change_design(study, protocol_data=protocol.as_json())
        messages.success(request, "The wording is saved. Preview it, or open the study.")
        return to_page(study, "detail")
    context = {"study": study, "form": forms.main, "rows": forms.rows, "presets": PresetForm(initial={"preset": ""})}
    return render(request, "study/wording.html", context)


@study_page
def recruitment(request: SignedInRequest, study: Study) -> HttpResponseBase:
    form = RecruitmentForm(study, request.POST or None)
    if form.is_valid():
        with transaction.atomic():
            Study.objects.filter(pk=study.pk).update(**form.settings)
        messages.success(request, "The recruitment settings are saved.")
        target = form.settings["target_raters"]
        if target and study.list_count and target % study.list_count:
            messages.warning(request, f"Only a multiple of {study.list_count} raters fills the lists evenly.")
        return to_page(study, "recruitment")
    link, protocol = absolute_url(request, study.volunteer_path), study.protocol
    minutes = gather(study).minutes if study.is_draft and protocol.checks else study.minutes
    context = {
        "study": study,
        "form": form,
        "platform_link": f"{link}?{study.id_parameter}=" + "{{%PROLIFIC_PID%}}",
        "sona_link": f"{link}?participant=%SURVEY_CODE%",
        "cautions": [*check_caution(protocol, minutes), *screening_caution(protocol)],
    }
    return render(request, "study/recruitment.html", context)

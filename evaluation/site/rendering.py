from django.forms.renderers import TemplatesSetting


class FormRenderer(TemplatesSetting):
    """Every form and field is drawn by one template, with its label, help and errors tied to it."""

    form_template_name = "site/form.html"
    field_template_name = "site/field.html"

from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms

from . import members, throttle
from .models import Membership, Project, Role, User

# Exports name each annotator's gold after them, and the final version this.
RESERVED_USERNAME = "adjudicated"
SIGN_IN_TRIES = 10
SIGN_IN_MINUTES = 15
PASSWORD_HELP = "At least 10 characters. A few unrelated words work well."
EMAIL_HELP = "Optional. Used only to send you a sign-in link if you forget your password."


def sign_in_key(username: str) -> str:
    return f"sign in {username.casefold()}"


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {"invalid_login": "That username and password do not match.", "inactive": "That account is off."}

    def clean(self) -> dict[str, Any]:
        # Counted by name, since the site stores no addresses. A sign-in link gets a locked-out person in.
        key = sign_in_key(self.cleaned_data.get("username", ""))
        if not throttle.allow(key, SIGN_IN_TRIES, SIGN_IN_MINUTES * 60):
            raise forms.ValidationError(f"Too many tries. Wait {SIGN_IN_MINUTES} minutes.", code="throttled")
        cleaned = super().clean()
        if self.get_user():
            throttle.forget(key)
        return cleaned


class ForgottenForm(forms.Form):
    email = forms.EmailField(label="Your email address")


class AccountForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["email"]
        help_texts = {"email": EMAIL_HELP}


class JoinForm(auth_forms.UserCreationForm):
    class Meta(auth_forms.UserCreationForm.Meta):  # type: ignore[name-defined]
        model = User
        fields = ["username", "email"]
        help_texts = {"username": "Letters, digits and . - _ @ +. It labels your work in exports.", "email": EMAIL_HELP}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].help_text = ""

    def clean_username(self) -> str:
        if self.cleaned_data["username"].casefold() == RESERVED_USERNAME:
            raise forms.ValidationError("Exports use that name for a corpus's final version. Choose another.")
        return super().clean_username()


def password_form(user: User, data: Any, *, ask_for_old: bool) -> auth_forms.SetPasswordForm:
    form = (auth_forms.PasswordChangeForm if ask_for_old else auth_forms.SetPasswordForm)(user, data)
    form.fields["new_password1"].help_text = PASSWORD_HELP
    form.fields["new_password2"].help_text = ""
    return form


class ProjectForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["name"]

    def free_slug(self) -> str:
        return members.free_slug(self.cleaned_data["name"])


class InviteForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role, coerce=lambda value: Role(int(value)))
    places = forms.IntegerField(label="How many people may use the link", min_value=1, max_value=100, initial=1)

    def __init__(self, inviter: Membership, *args: Any) -> None:
        super().__init__(*args)
        if not inviter.is_owner:
            self.fields["role"].choices = [(Role.ANNOTATOR.value, Role.ANNOTATOR.label)]  # type: ignore[attr-defined]


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role, coerce=lambda value: Role(int(value)), widget=forms.RadioSelect)

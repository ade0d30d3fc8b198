"""Django's settings. docs/deployment.md lists the environment variables that they come from."""

import os
from pathlib import Path

from evaluation.site import environment

TERSELY_HOME = environment.site_home()
MEDIA_ROOT = TERSELY_HOME / "files"
SECRET_KEY = environment.secret_key(TERSELY_HOME / "secret_key")
DEBUG = os.environ.get("TERSELY_DEBUG") == "1"
DATABASES = {"default": environment.database(TERSELY_HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
SITE_ORIGIN = ""
STATIC_URL = "/static/"
if _url := os.environ.get("TERSELY_URL"):
    _site = environment.parse_site_url(_url)
    SITE_ORIGIN = _site.origin
    ALLOWED_HOSTS.append(_site.host)
    CSRF_TRUSTED_ORIGINS = [_site.origin]
    FORCE_SCRIPT_NAME = _site.prefix or None
    STATIC_URL = _site.prefix + STATIC_URL
    SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = _site.prefix or "/"
    if _site.is_secure:
        SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
        SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
        SECURE_REDIRECT_EXEMPT = [r"(^|/)health$"]
        SECURE_HSTS_SECONDS = 365 * 24 * 3600

INSTALLED_APPS = [
    "evaluation.site",
    "evaluation.study",
    "evaluation.annotation",
    "evaluation.corpora",
    "evaluation.projects",
    "compressor",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_tasks",
    "django_tasks_db",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "evaluation.site.middleware.protective_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "evaluation.site.middleware.refuse_bad_requests",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "evaluation.site.middleware.show_file_warnings",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "evaluation.site.middleware.StorageFailure",
]
ROOT_URLCONF = "evaluation.site.urls"
CSRF_FAILURE_VIEW = "evaluation.site.errors.csrf_failure"

# An editable install bundles a stale copy of the templates and static files, so the checkout's come first.
_package = Path(__file__).resolve().parent.parent
_assets = _package.parent if (_package.parent / "templates/site/base.html").exists() else _package / "bundled"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "evaluation.projects.access.membership_context",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "evaluation.projects.templatetags.ui",
            ],
        },
    }
]
FORM_RENDERER = "evaluation.site.rendering.FormRenderer"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0 if DEBUG else 300

AUTH_USER_MODEL = "projects.User"
LOGIN_URL = "projects:sign_in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "projects:sign_in"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 24 * 3600
SESSION_COOKIE_NAME = "tersely_session"
SESSION_COOKIE_AGE = 30 * 24 * 3600
CSRF_COOKIE_NAME = "tersely_csrf"

MAX_UPLOAD_BYTES = 200 * 2**20
DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
DATA_UPLOAD_MAX_NUMBER_FILES = 100

EMAIL_HOST = os.environ.get("TERSELY_SMTP_HOST", "")
EMAIL_PORT = int(os.environ.get("TERSELY_SMTP_PORT", "587"))
EMAIL_HOST_USER = os.environ.get("TERSELY_SMTP_USER", "")
EMAIL_HOST_PASSWORD = os.environ.get("TERSELY_SMTP_PASSWORD", "")
EMAIL_USE_SSL = EMAIL_PORT == 465
EMAIL_USE_TLS = not EMAIL_USE_SSL and EMAIL_HOST not in ("localhost", "127.0.0.1")
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = os.environ.get("TERSELY_MAIL_FROM") or environment.mail_sender(ALLOWED_HOSTS[-1], EMAIL_HOST_USER)

# Where a worker finds the steps of jobs. The views import all but those that are slow to import.
STEP_MODULES = [ROOT_URLCONF, "evaluation.study.results.fits"]
# Each job has a queue of its own, so any name is allowed.
TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend", "QUEUES": []}}

LANGUAGE_CODE = "en-gb"
USE_I18N = True
TIME_ZONE = os.environ.get("TERSELY_TIME_ZONE", "UTC")
FORMAT_MODULE_PATH = "evaluation.site.locales"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"private": {"()": "evaluation.site.logs.PrivateFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "private"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "django_tasks": {"level": "CRITICAL"}},
}

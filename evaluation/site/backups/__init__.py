"""A backup is a zip of a manifest, a SQLite database, the secret key and the site's files.

The database keeps its own migration history, so any later release can bring it up to date.
"""

FORMAT = "tersely-backup"
FORMAT_VERSION = 1
MANIFEST = "manifest.json"
DATABASE = "database.sqlite3"
SECRET_KEY = "secret_key"
FILES = "files"

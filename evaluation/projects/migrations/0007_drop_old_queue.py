from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("projects", "0006_queue_steps")]
    operations = [
        migrations.DeleteModel("Step"),
        migrations.RunSQL(
            [
                "DROP TABLE IF EXISTS django_q_ormq",
                "DROP TABLE IF EXISTS django_q_schedule",
                "DROP TABLE IF EXISTS django_q_task",
                "DELETE FROM django_migrations WHERE app = 'django_q'",
            ]
        ),
    ]

import django.db.models.deletion
import evaluation.projects.credentials
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpora', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Verbs',
            fields=[
                ('sentence', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='verbs', serialize=False, to='corpora.sentence')),
                ('positions', models.JSONField()),
            ],
            options={
                'verbose_name_plural': 'parses',
            },
        ),
        migrations.CreateModel(
            name='AnnotationJob',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('per_sentence', models.PositiveSmallIntegerField(default=1)),
                ('overlap', models.FloatField(default=0, help_text='The share of sentences that get one more annotator.')),
                ('calibration_end', models.PositiveIntegerField(default=0, help_text='Everyone does the documents before this one.')),
                ('guidelines_version', models.PositiveIntegerField(default=0)),
                ('join_key', models.CharField(default=evaluation.projects.credentials.new_token, max_length=64)),
                ('deals_begun', models.PositiveIntegerField(default=0)),
                ('deals_ended', models.PositiveIntegerField(default=0)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('corpus', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='annotation', to='corpora.corpus')),
                ('suggestion', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='corpora.run')),
            ],
        ),
        migrations.CreateModel(
            name='Annotator',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('active', models.BooleanField(default=True)),
                ('size', models.PositiveIntegerField(default=0)),
                ('answered', models.PositiveIntegerField(default=0)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='annotators', to='annotation.annotationjob')),
                ('last_sentence', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='corpora.sentence')),
                ('source', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='annotator', to='corpora.goldsource')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField(help_text="The document's, so that one index gives the order of work.")),
                ('size', models.PositiveIntegerField(help_text="The document's sentences that are in use.")),
                ('answered', models.PositiveIntegerField(default=0, help_text="Those that are done, skipped or can't be shortened.")),
                ('started', models.BooleanField(default=False)),
                ('withdrawn', models.BooleanField(default=False)),
                ('pinned', models.BooleanField(default=False, help_text="A researcher's own choice, which dealing leaves alone.")),
                ('annotator', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='annotation.annotator')),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='corpora.document')),
            ],
        ),
        migrations.CreateModel(
            name='Guidelines',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('text', models.TextField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='guidelines', to='annotation.annotationjob')),
            ],
            options={
                'verbose_name_plural': 'versions of the guidelines',
            },
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('tab', models.CharField(blank=True, help_text='The page that sent it.', max_length=64)),
                ('edit', models.PositiveIntegerField(default=0, help_text="That page's own count, by which a repeat is known.")),
                ('status', models.CharField(choices=[('draft', 'Draft'), ('done', 'Done'), ('cannot_be_shortened', 'Unshortenable'), ('skipped', 'Skipped')], max_length=20)),
                ('kept', models.JSONField(null=True)),
                ('text', models.TextField(blank=True, help_text='An imported compression as it was given.')),
                ('flagged', models.BooleanField(default=False)),
                ('comment', models.TextField(blank=True)),
                ('guidelines_version', models.PositiveIntegerField(null=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('gold', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='revisions', to='corpora.gold')),
            ],
            options={
                'verbose_name_plural': 'revisions of gold',
            },
        ),
        migrations.AddConstraint(
            model_name='annotationjob',
            constraint=models.CheckConstraint(condition=models.Q(('per_sentence__gte', 1)), name='every_sentence_is_annotated'),
        ),
        migrations.AddConstraint(
            model_name='annotationjob',
            constraint=models.CheckConstraint(condition=models.Q(('overlap__gte', 0), ('overlap__lte', 1)), name='overlap_is_a_share'),
        ),
        migrations.AddConstraint(
            model_name='annotator',
            constraint=models.UniqueConstraint(fields=('job', 'user'), name='one_part_in_a_job'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(condition=models.Q(('withdrawn', False)), fields=['annotator', 'position'], name='work_in_order'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(condition=models.Q(('answered__lt', models.F('size')), ('withdrawn', False)), fields=['annotator', 'position'], name='work_left'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(fields=('annotator', 'document'), name='nobody_gets_a_document_twice'),
        ),
        migrations.AddConstraint(
            model_name='guidelines',
            constraint=models.UniqueConstraint(fields=('job', 'version'), name='guidelines_version_is_unique'),
        ),
        migrations.AddConstraint(
            model_name='revision',
            constraint=models.UniqueConstraint(fields=('gold', 'number'), name='revision_number_is_unique'),
        ),
        migrations.AddConstraint(
            model_name='revision',
            constraint=models.UniqueConstraint(condition=models.Q(('tab', ''), _negated=True), fields=('gold', 'tab', 'edit'), name='a_save_counts_once'),
        ),
    ]

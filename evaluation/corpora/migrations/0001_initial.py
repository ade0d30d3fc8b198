import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('projects', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Corpus',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('language', models.CharField(default='en', max_length=20)),
                ('pretokenized', models.BooleanField(default=False)),
                ('fingerprint', models.CharField(blank=True, help_text='Tells when the same file comes again.', max_length=64)),
                ('read_as', models.TextField(blank=True, help_text='How its file was read, in words.')),
                ('split_settings', models.JSONField(help_text='The shares and the seed, if Tersely drew the split.', null=True)),
                ('published', models.BooleanField(default=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='corpora', to='projects.project')),
            ],
            options={
                'verbose_name_plural': 'corpora',
            },
        ),
        migrations.CreateModel(
            name='Document',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('position', models.PositiveIntegerField()),
                ('split', models.CharField(blank=True, choices=[('train', 'Train'), ('dev', 'Dev'), ('test', 'Test')], max_length=5)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='corpora.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='GoldSource',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('kind', models.CharField(choices=[('imported', 'Imported'), ('annotator', 'Annotator'), ('adjudicated', 'Adjudicated')], max_length=12)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='gold_sources', to='corpora.corpus')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('system', models.CharField(blank=True, help_text='Blank for an outside system.', max_length=100)),
                ('settings', models.JSONField(default=dict, help_text='For people to read: how the outputs were made.')),
                ('order', models.JSONField(help_text='For the engine to read: what a run of ours was asked to do.', null=True)),
                ('published', models.BooleanField(default=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='corpora.corpus')),
            ],
            options={
                'verbose_name': 'system run',
            },
        ),
        migrations.CreateModel(
            name='ImportNote',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('kept', 'No deletion: kept as free text'), ('skipped', 'No deletion: skipped'), ('unreadable', 'Unreadable: skipped'), ('missing', 'No output for this sentence'), ('unknown', 'No sentence has this id')], max_length=10)),
                ('file', models.TextField(blank=True)),
                ('line', models.PositiveIntegerField(null=True)),
                ('key', models.TextField(blank=True)),
                ('word', models.TextField(blank=True, help_text='The first word that the sentence does not have at that point.')),
                ('reason', models.TextField(blank=True)),
                ('text', models.TextField(blank=True)),
                ('compression', models.TextField(blank=True)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='import_notes', to='corpora.corpus')),
                ('run', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='import_notes', to='corpora.run')),
            ],
            options={
                'verbose_name': 'note on an imported row',
                'verbose_name_plural': 'notes on imported rows',
            },
        ),
        migrations.CreateModel(
            name='Scoring',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('choice', models.CharField(help_text='A digest of the split, the gold and the systems.', max_length=64)),
                ('state', models.CharField(blank=True, help_text='A digest of the data that `result` came from.', max_length=64)),
                ('result', models.JSONField(null=True)),
                ('computed', models.DateTimeField(null=True)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='scorings', to='corpora.corpus')),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='projects.job')),
            ],
            options={
                'verbose_name': 'leaderboard',
            },
        ),
        migrations.CreateModel(
            name='Sentence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(help_text='The id that files know it by.', max_length=200)),
                ('position', models.BigIntegerField(help_text='Order in the corpus, with gaps so that a split renumbers nothing.')),
                ('text', models.TextField()),
                ('token_data', models.JSONField(help_text='[text, following space] for each token.')),
                ('length', models.PositiveIntegerField(help_text='In tokens.')),
                ('heads', models.JSONField(help_text="Each token's head in the parse, once the workbench needs it.", null=True)),
                ('metadata', models.JSONField(default=dict)),
                ('excluded', models.BooleanField(default=False)),
                ('replaced', models.BooleanField(default=False)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sentences', to='corpora.corpus')),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sentences', to='corpora.document')),
            ],
        ),
        migrations.CreateModel(
            name='Output',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kept', models.JSONField(help_text='Token indices; null if the text is no deletion of the sentence.', null=True)),
                ('text', models.TextField(blank=True, help_text='An imported output as it was given.')),
                ('length', models.PositiveIntegerField(help_text='In tokens.')),
                ('score', models.FloatField(null=True)),
                ('optimal', models.BooleanField(null=True)),
                ('relaxed', models.JSONField(default=list)),
                ('error', models.TextField(blank=True, help_text='Why the system gave nothing for this sentence.')),
                ('seen_in_training', models.BooleanField(default=False)),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='outputs', to='corpora.run')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='outputs', to='corpora.sentence')),
            ],
            options={
                'verbose_name': 'system output',
            },
        ),
        migrations.CreateModel(
            name='Gold',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('draft', 'Draft'), ('done', 'Done'), ('cannot_be_shortened', 'Unshortenable'), ('skipped', 'Skipped')], default='done', max_length=20)),
                ('kept', models.JSONField(help_text='Token indices; null if the text is no deletion of the sentence.', null=True)),
                ('text', models.TextField(blank=True, help_text='An imported compression as it was given.')),
                ('length', models.PositiveIntegerField(help_text='In tokens.')),
                ('flagged', models.BooleanField(default=False)),
                ('comment', models.TextField(blank=True)),
                ('guidelines_version', models.PositiveIntegerField(null=True)),
                ('suggested_by', models.CharField(blank=True, help_text='The system whose output was the start.', max_length=100)),
                ('calibration', models.BooleanField(default=False, help_text='Written in a calibration round.')),
                ('revision', models.PositiveIntegerField(default=0)),
                ('seconds', models.FloatField(null=True)),
                ('updated', models.DateTimeField(auto_now=True)),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='golds', to='corpora.goldsource')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='golds', to='corpora.sentence')),
            ],
            options={
                'verbose_name': 'gold compression',
            },
        ),
        migrations.CreateModel(
            name='TrainedSystem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('file', models.CharField(help_text='Under MEDIA_ROOT.', max_length=200)),
                ('trained_on', models.TextField(help_text='The corpora, in words.')),
                ('summary', models.TextField(help_text='What the training reported.')),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='trained_systems', to='projects.project')),
            ],
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('files', models.JSONField(help_text='[own name, stored name] of the file, then of those that run parallel to it.')),
                ('fingerprint', models.CharField(max_length=64)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('corpus', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='corpora.corpus')),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='projects.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='projects.project')),
            ],
        ),
        migrations.AddConstraint(
            model_name='corpus',
            constraint=models.UniqueConstraint(condition=models.Q(('published', True)), fields=('project', 'name'), name='corpus_name_is_unique'),
        ),
        migrations.AddConstraint(
            model_name='document',
            constraint=models.UniqueConstraint(fields=('corpus', 'position'), name='document_position_is_unique'),
        ),
        migrations.AddConstraint(
            model_name='goldsource',
            constraint=models.UniqueConstraint(fields=('corpus', 'name'), name='gold_source_name_is_unique'),
        ),
        migrations.AddConstraint(
            model_name='goldsource',
            constraint=models.UniqueConstraint(fields=('corpus', 'user'), name='one_gold_source_for_an_annotator'),
        ),
        migrations.AddConstraint(
            model_name='goldsource',
            constraint=models.UniqueConstraint(condition=models.Q(('kind', 'adjudicated')), fields=('corpus',), name='one_adjudicated_version'),
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(condition=models.Q(('published', True)), fields=('corpus', 'name'), name='run_name_is_unique'),
        ),
        migrations.AddConstraint(
            model_name='scoring',
            constraint=models.UniqueConstraint(fields=('corpus', 'choice'), name='one_scoring_for_a_choice'),
        ),
        migrations.AddIndex(
            model_name='sentence',
            index=models.Index(fields=['corpus', 'position'], name='corpora_sen_corpus__d52da8_idx'),
        ),
        migrations.AddConstraint(
            model_name='sentence',
            constraint=models.UniqueConstraint(condition=models.Q(('replaced', False)), fields=('corpus', 'key'), name='sentence_id_is_unique'),
        ),
        migrations.AddConstraint(
            model_name='sentence',
            constraint=models.CheckConstraint(condition=models.Q(('length__gt', 0)), name='sentence_has_tokens'),
        ),
        migrations.AddConstraint(
            model_name='output',
            constraint=models.UniqueConstraint(fields=('run', 'sentence'), name='one_output_from_a_run'),
        ),
        migrations.AddConstraint(
            model_name='gold',
            constraint=models.UniqueConstraint(fields=('source', 'sentence'), name='one_gold_from_a_source'),
        ),
        migrations.AddConstraint(
            model_name='trainedsystem',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='trained_system_name_is_unique'),
        ),
    ]

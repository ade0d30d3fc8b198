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
                ('published', models.BooleanField(default=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='corpora', to='projects.project')),
            ],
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
                ('settings', models.JSONField(default=dict)),
                ('published', models.BooleanField(default=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='corpora.corpus')),
            ],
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
    ]

import django.db.models.deletion
import django.utils.timezone
import evaluation.study.models.design
import evaluation.study.protocol
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpora', '0001_initial'),
        ('projects', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Condition',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('kind', models.CharField(choices=[('run', 'Run'), ('system', 'System'), ('outside', 'Outside'), ('gold', 'Gold'), ('adjudicated', 'Adjudicated'), ('draw', 'Draw')], max_length=12)),
                ('source', models.CharField(blank=True, help_text='The name of the run, system or gold source.', max_length=200)),
                ('careful', models.BooleanField(help_text='For a system; null is its own default.', null=True)),
                ('discourse', models.BooleanField(default=False, help_text='For a system: document mode.')),
                ('lengths_from', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='study.condition')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Item',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.CharField(help_text="Its id in the study's files: unique across corpora.", max_length=310)),
                ('key', models.CharField(max_length=200)),
                ('corpus', models.CharField(max_length=100)),
                ('document', models.TextField()),
                ('text', models.TextField()),
                ('length', models.PositiveIntegerField(help_text='In tokens.')),
                ('sentence', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='study_items', to='corpora.sentence')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('token', models.CharField(default=evaluation.study.models.design.new_token, max_length=32, unique=True)),
                ('status', models.CharField(choices=[('draft', 'Draft'), ('open', 'Open'), ('paused', 'Paused'), ('closed', 'Closed')], default='draft', max_length=6)),
                ('simulated', models.BooleanField(default=False, help_text='Its ratings come from a program, not from people.')),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('opened', models.DateTimeField(null=True)),
                ('closed', models.DateTimeField(null=True)),
                ('seed', models.PositiveIntegerField(default=evaluation.study.models.design.new_seed)),
                ('block_size', models.PositiveIntegerField(default=60, help_text='The most sentences that one rater gets.')),
                ('sampling', models.JSONField(default=dict, help_text='How the sentences were drawn; empty if chosen by hand.')),
                ('protocol_data', models.JSONField(default=evaluation.study.protocol.paper_preset)),
                ('list_count', models.PositiveIntegerField(default=0)),
                ('trial_count', models.PositiveIntegerField(default=0, help_text='In the longest list, with practice and checks.')),
                ('minutes', models.PositiveIntegerField(default=0, help_text="An estimate of one rater's time.")),
                ('target_raters', models.PositiveIntegerField(blank=True, null=True)),
                ('timeout_minutes', models.PositiveIntegerField(default=30)),
                ('id_parameter', models.CharField(default='PROLIFIC_PID', max_length=50)),
                ('id_required', models.BooleanField(default=False)),
                ('exits', models.JSONField(default=dict, help_text='For each way out, a completion code and an address.')),
                ('forward_at_once', models.BooleanField(default=False)),
                ('job', models.ForeignKey(help_text='The last run of its systems.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='projects.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='studies', to='projects.project')),
            ],
        ),
        migrations.CreateModel(
            name='Stimulus',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('rated', 'Rated'), ('practice', 'Practice'), ('check', 'Check')], default='rated', max_length=8)),
                ('list_number', models.PositiveIntegerField(default=0, help_text='From 1; 0 for practice and checks.')),
                ('original', models.TextField(help_text='As shown.')),
                ('compression', models.TextField(help_text='As shown.')),
                ('language', models.CharField(blank=True, max_length=20)),
                ('kept', models.JSONField(help_text='Token indices; null if the text is no deletion of the sentence.', null=True)),
                ('length', models.PositiveIntegerField(default=0, help_text='In tokens.')),
                ('source', models.CharField(blank=True, help_text='The run, system, file or gold source.', max_length=200)),
                ('seen_in_training', models.BooleanField(default=False)),
                ('accepted', models.JSONField(default=list, help_text='The scores that pass a check.')),
                ('condition', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='stimuli', to='study.condition')),
                ('item', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='stimuli', to='study.item')),
                ('run', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='stimuli', to='corpora.run')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='stimuli', to='study.study')),
            ],
        ),
        migrations.CreateModel(
            name='Rater',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField(help_text='In order of arrival, from 1.')),
                ('secret', models.CharField(help_text='The value of their cookie.', max_length=64)),
                ('participant', models.CharField(blank=True, help_text='Their id on a recruiting platform.', max_length=100)),
                ('participant_digest', models.CharField(blank=True, help_text='Outlives a withdrawal.', max_length=64)),
                ('status', models.CharField(choices=[('active', 'Active'), ('complete', 'Complete'), ('screened_out', 'Screened Out'), ('withdrawn', 'Withdrawn')], default='active', max_length=12)),
                ('answers', models.JSONField(default=dict)),
                ('comment', models.TextField(blank=True)),
                ('excluded', models.BooleanField(default=False)),
                ('exclusion_reason', models.CharField(blank=True, max_length=200)),
                ('list_number', models.PositiveIntegerField(null=True)),
                ('seed', models.PositiveIntegerField(null=True)),
                ('plan', models.JSONField(default=list, help_text='The ids of their stimuli, in order.')),
                ('done', models.PositiveIntegerField(default=0, help_text='Trials scored, with practice and checks.')),
                ('shown', models.DateTimeField(help_text='When the current trial began; null before the first.', null=True)),
                ('revealed', models.DateTimeField(help_text='When its compression was revealed.', null=True)),
                ('browser_reading_ms', models.PositiveIntegerField(help_text='For the current trial.', null=True)),
                ('rated', models.PositiveIntegerField(default=0, help_text='Trials scored, without practice and checks.')),
                ('fast_trials', models.PositiveIntegerField(default=0)),
                ('lowest_score', models.PositiveSmallIntegerField(null=True)),
                ('highest_score', models.PositiveSmallIntegerField(null=True)),
                ('checks_failed', models.PositiveIntegerField(default=0)),
                ('consented', models.DateTimeField(default=django.utils.timezone.now)),
                ('last_seen', models.DateTimeField(default=django.utils.timezone.now)),
                ('finished', models.DateTimeField(null=True)),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='raters', to='study.study')),
            ],
        ),
        migrations.AddField(
            model_name='item',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='items', to='study.study'),
        ),
        migrations.CreateModel(
            name='Fit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(help_text='A digest of the version and the settings.', max_length=64)),
                ('analyses', models.TextField(blank=True, help_text='JSON: an analysis for each criterion.')),
                ('stamp', models.CharField(blank=True, help_text='The state of the ratings that were analysed.', max_length=64)),
                ('job_stamp', models.CharField(blank=True, help_text='The state of the ratings when it started.', max_length=64)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='projects.job')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='fits', to='study.study')),
            ],
            options={
                'verbose_name_plural': 'cached analyses',
            },
        ),
        migrations.AddField(
            model_name='condition',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='conditions', to='study.study'),
        ),
        migrations.CreateModel(
            name='Rating',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField(help_text="In the rater's order, from 1.")),
                ('criterion', models.CharField(max_length=10)),
                ('score', models.PositiveSmallIntegerField()),
                ('comment', models.TextField(blank=True)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('reading_ms', models.PositiveBigIntegerField(default=0)),
                ('rating_ms', models.PositiveBigIntegerField(default=0)),
                ('browser_reading_ms', models.PositiveIntegerField(null=True)),
                ('browser_rating_ms', models.PositiveIntegerField(null=True)),
                ('rater', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='ratings', to='study.rater')),
                ('stimulus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='ratings', to='study.stimulus')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('rater', 'position', 'criterion'), name='one_score_for_a_trial'), models.CheckConstraint(condition=models.Q(('score__range', (1, 9))), name='score_is_on_a_scale')],
            },
        ),
        migrations.AddConstraint(
            model_name='study',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='study_name_is_unique'),
        ),
        migrations.AddConstraint(
            model_name='study',
            constraint=models.CheckConstraint(condition=models.Q(('status', 'draft'), ('list_count__gte', 2), _connector='OR'), name='opened_study_has_lists'),
        ),
        migrations.AddIndex(
            model_name='stimulus',
            index=models.Index(fields=['study', 'list_number'], name='study_stimu_study_i_500fbc_idx'),
        ),
        migrations.AddConstraint(
            model_name='stimulus',
            constraint=models.UniqueConstraint(fields=('item', 'condition'), name='one_stimulus_in_a_cell'),
        ),
        migrations.AddConstraint(
            model_name='stimulus',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('kind', 'rated'), _negated=True), models.Q(('condition__isnull', False), ('item__isnull', False)), _connector='OR'), name='rated_stimulus_is_a_cell'),
        ),
        migrations.AddIndex(
            model_name='rater',
            index=models.Index(fields=['study', 'status', 'excluded', 'list_number'], name='study_rater_study_i_90366f_idx'),
        ),
        migrations.AddConstraint(
            model_name='rater',
            constraint=models.UniqueConstraint(fields=('study', 'number'), name='rater_number_is_unique'),
        ),
        migrations.AddConstraint(
            model_name='rater',
            constraint=models.UniqueConstraint(fields=('secret', 'study'), name='one_rater_for_a_cookie'),
        ),
        migrations.AddConstraint(
            model_name='rater',
            constraint=models.UniqueConstraint(condition=models.Q(('participant_digest__gt', '')), fields=('participant_digest', 'study'), name='participant_takes_part_once'),
        ),
        migrations.AddConstraint(
            model_name='rater',
            constraint=models.CheckConstraint(condition=models.Q(('excluded', False), models.Q(('exclusion_reason', ''), _negated=True), _connector='OR'), name='exclusion_has_a_reason'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.UniqueConstraint(fields=('study', 'sentence'), name='sentence_is_in_a_study_once'),
        ),
        migrations.AddConstraint(
            model_name='fit',
            constraint=models.UniqueConstraint(fields=('study', 'key'), name='one_fit_for_a_choice_of_settings'),
        ),
        migrations.AddConstraint(
            model_name='condition',
            constraint=models.UniqueConstraint(fields=('study', 'name'), name='condition_name_is_unique'),
        ),
    ]

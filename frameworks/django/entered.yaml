# The classes that Django makes, and the methods that it calls on them.
name: django
language: python
types:
  command: {is: base, declared: django.core.management.*Command, with: {as: command, runs: handle* add_arguments execute create_parser}}
  migration: {is: base, declared: django.db.migrations.Migration django.db.migrations.migration.Migration, with: {as: migration, runs: apply unapply}}
  application: {is: base, declared: django.apps.AppConfig django.apps.config.AppConfig, with: {as: application, runs: ready}}
  model:
    is: base
    declared: django.db.models.Model django.db.models.base.Model
    with: {runs: save* asave delete adelete clean* full_clean validate_* get_absolute_url natural_key from_db refresh_from_db check}
  manager: {is: base, declared: django.db.models.Manager django.db.models.QuerySet, with: {runs: get_queryset get_by_natural_key contribute_to_class create update delete}}
  choices: {is: base, declared: django.db.models.*Choices}
  form: {is: base, declared: django.forms.Form django.forms.ModelForm, with: {runs: clean* full_clean is_valid save has_changed get_context get_initial_for_field add_prefix}}
  case: {is: base, declared: django.test.*TestCase, with: {as: test, runs: test* setUp* tearDown*}}
entered:
  conventions:
    - {as: request_hook, methods: true, names: process_view process_exception process_template_response process_request process_response, reason: Django calls this method of a middleware}
    - {as: backend, methods: true, names: authenticate get_user, maybe: true, reason: Django calls this method of an authentication backend}

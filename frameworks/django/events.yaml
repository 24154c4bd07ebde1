# Signals. A model's save and delete send those of django.db.models.signals, with the model as the sender.
name: django
language: python
imports: django
types:
  signal: {is: bus, declared: dispatch.Signal dispatch.dispatcher.Signal *signals.* contrib.auth.user_log*, inert: '*'}
  model:
    is: bus
    declared: db.models.Model db.models.base.Model contrib.auth.models.Abstract*User contrib.gis.db.models.Model
    inert: '*'
  manager: {is: bus, declared: db.models.Manager db.models.QuerySet db.models.query.QuerySet, inert: '*'}
  user: {is: bus, declared: contrib.auth.models.User, inert: '*'}
  users: {is: bus, declared: contrib.auth.models.User.objects contrib.auth.get_user_model().objects, inert: '*'}
rules:
  - {on: signal, call: send send_robust asend asend_robust, do: publish, with: {channel: django-signals, about: 0|.sender}}
  - on: signal
    call: connect
    do: subscribe
    with: {channel: django-signals, target: 0|.receiver, about: 1|.sender, reason: &receives receives this Django signal}
  - annotation: dispatch.receiver dispatch.dispatcher.receiver
    do: subscribe
    with: {channel: django-signals, key: 0|.signal, about: .sender, reason: *receives}
  - {on: model, call: save asave, do: publish, with: {channel: django-signals, keys: pre_save post_save, about: self}}
  - {on: manager, call: create acreate get_or_create aget_or_create update_or_create aupdate_or_create, do: publish, with: {channel: django-signals, keys: pre_save post_save, about: self, sure: true}}
  - {on: model manager, call: delete adelete, do: publish, with: {channel: django-signals, keys: pre_delete post_delete, about: self}}
  - on: user users
    call: save asave create create_user create_superuser get_or_create update_or_create
    do: publish
    with: {channel: django-signals, keys: pre_save post_save, about: =User, sure: true}
  - {on: user, call: delete adelete, do: publish, with: {channel: django-signals, keys: pre_delete post_delete, about: =User, sure: true}}
---
# A management command has the name of its file.
name: django
language: python
imports: django.core.management
types:
  command:
    is: subscriber
    with:
      channel: django-commands
      under: '*/management/commands/*'
      by_file: true
      each: &command handle add_arguments handle_label handle_app_config
      reason: &called the management command of this name
rules:
  - {call: call_command, do: publish, with: {channel: django-commands, key: 0|.command_name, each: *command, reason: *called}}

# What is bound under a name, and not a class, is found by the code in the folder container.
name: laravel
language: php
types:
  container:
    declared: >-
      Illuminate\Container\Container Illuminate\Contracts\Container\Container Illuminate\Foundation\Application
      Illuminate\Contracts\Foundation\Application Illuminate\Support\Facades\App
    made_by: "*Container::getInstance"
    with: {named: app App container laravel getContainer}
rules:
  - {call: app resolve, do: instance, with: {class: 0|.abstract|.name}}
  - {on: container, call: make makeWith get, do: instance, with: {class: 0|.abstract|.id}}

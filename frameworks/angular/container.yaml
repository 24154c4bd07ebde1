name: angular
language: typescript
imports: "@angular/core @angular/core/testing"
types:
  container: {declared: Injector EnvironmentInjector TestBed, made_by: Injector.create createEnvironmentInjector getTestBed, with: {named: injector}}
rules:
  - {call: inject, do: instance, with: {class: 0}}
  - {on: container, call: get inject, do: instance, with: {class: 0}}

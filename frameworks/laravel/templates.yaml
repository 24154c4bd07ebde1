# Blade's views, and the composers and directives that run with them.
name: laravel
language: php
types:
  views: {is: bus, declared: View Illuminate\Support\Facades\View Illuminate\View\Factory Illuminate\Contracts\View\Factory, inert: '*'}
  compiler: {is: bus, declared: Blade Illuminate\Support\Facades\Blade Illuminate\View\Compilers\BladeCompiler, inert: '*'}
rules:
  - {call: view, do: render, with: {template: 0|.view, values: 1|.data, callee: 'view *\view *esponse* *Mail*'}}
  - {call: make first renderEach markdown text loadView links layout, do: render, with: {template: 0, values: 1, callee: '*View::* *View\Factory::* view()* *Mail*::markdown'}}
  - {call: view, args: 2.., do: render, with: {template: 1, values: 2, callee: '*Route::view'}}
  - {call: Content, do: render, with: {template: .view|.markdown|.text|.html, callee: '*Mailables*'}}
  - {on: views, call: composer creator, do: subscribe, with: {channel: templates-php, key: 0, target: 1, runs: compose create, reason: a composer of the view that is rendered}}
  - {on: compiler, call: directive, args: 2, do: subscribe, with: {channel: functions-php, key: 0, target: 1, reason: the template uses this directive}}

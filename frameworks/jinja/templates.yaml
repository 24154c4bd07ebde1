# Jinja, by itself and in Flask and Starlette.
name: jinja
language: python
imports: jinja2 flask starlette fastapi
rules:
  - {call: render_template stream_template, do: render, with: {template: 0, callee: flask.*}}
  - {call: get_template select_template get_or_select_template, do: render, with: {template: 0, callee: jinja2.* django.template.*}}
  - {call: TemplateResponse, do: render, with: {template: .name|0, values: .context|1}}
  - {annotation: template_filter template_global template_test app_template_filter app_template_global app_template_test, do: offer, with: {name: 0|.name}}
  - call: add_template_filter add_template_global add_template_test add_app_template_filter add_app_template_global add_app_template_test
    do: offer
    with: {target: 0, name: 1|.name}
  - {annotation: route, do: offer, with: {name: .endpoint, route: true}}
  - {call: add_url_rule, do: offer, with: {name: 1|.endpoint, target: 2|.view_func, route: true}}

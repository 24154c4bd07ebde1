name: django
language: python
imports: django
rules:
  - {call: render TemplateResponse, do: render, with: {template: 1|.template_name|.template, values: 2|.context, callee: django.shortcuts.* django.template.response.*}}
  - {call: render_to_string SimpleTemplateResponse, do: render, with: {template: 0|.template_name, values: 1|.context, callee: django.*}}
  - {annotation: filter tag, do: offer, with: {name: 0|.name}}
  - {annotation: simple_tag simple_block_tag inclusion_tag, do: offer, with: {name: .name}}
  - {call: path re_path url, do: offer, with: {name: .name, target: 1|.view, route: true}}

name: ent
sync:
  numbers: true
  declares: [ent.Schema]
  switches:
    - {what: ent's Schema.Create with drops, files: '\.go$', text: .Schema.Create(, pattern: 'WithDropColumn\(true', does: drops}
    - {what: ent's Schema.Create, files: '\.go$', text: .Schema.Create(, pattern: '(?m)^[^/\n]*\.Schema\.Create\(', does: alters}

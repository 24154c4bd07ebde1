name: tern
migrations:
  down: create above / drop below
  history:
    reads: '(?:^|/)(\d+)_[^/]+\.sql$'
    naming: NUMBER_name.sql
    unique: true
    late: skips
  script:
    sends: statements
    wraps: postgres
    opt_out: '(?m)^---- tern: disable-tx ----$'
    remedy: 'add the line ---- tern: disable-tx ----'
    template: '\{\{'

name: tern
migrations:
  down: create above / drop below

name: play
migrations:
  up: '!Ups'
  down: '!Downs'

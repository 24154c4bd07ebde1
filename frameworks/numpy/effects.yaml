name: numpy
language: python
effects:
  - row: rand
    call: numpy.random.*

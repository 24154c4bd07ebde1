name: logrus
language: go
effects:
  - row: none
    call: github.com/sirupsen/logrus.*

name: symfony
language: php
routes:
  checks:
    - {name: denyAccessUnlessGranted, ability: 1}
    - {name: isGranted, asks: true, ability: 1}
    - {name: getUser, on: 'Symfony\', asks: true}
  autoload: composer.json
  plain_bases: Controller AbstractController

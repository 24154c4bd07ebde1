name: symfony
language: php
routes:
  checks:
    - {name: denyAccessUnlessGranted, ability: 1, everyone: [PUBLIC_ACCESS, IS_AUTHENTICATED_ANONYMOUSLY]}
    - {name: isGranted, asks: true, ability: 1, everyone: [PUBLIC_ACCESS, IS_AUTHENTICATED_ANONYMOUSLY]}
    - {name: getUser, on: 'Symfony\', asks: true}
  autoload: composer.json
  plain_bases: Controller AbstractController

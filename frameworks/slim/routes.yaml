name: slim
language: php
routes:
  harmless: >-
    *Slim\* *Cors* *Selective\BasePath* *Middlewares\TrailingSlash* *RKA\Middleware* *Odan\Session* *Whoops*
  autoload: composer.json

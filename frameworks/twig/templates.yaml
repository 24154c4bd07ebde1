# Twig, by itself and in Symfony.
name: twig
language: php
imports: Twig Symfony Sensio
rules:
  - call: render renderView renderForm renderBlock display stream load htmlTemplate textTemplate
    do: render
    with: {template: 0, values: 1, callee: 'Twig\Environment::* Symfony\*Controller::* Symfony\*TemplatedEmail::*'}
  - {call: TwigFilter TwigFunction TwigTest, do: offer, with: {name: 0|.name, target: 1|.callable}}
  - {annotation: AsTwigFilter AsTwigFunction AsTwigTest, do: offer, with: {name: 0|.name}}
  - {annotation: Route, do: offer, with: {name: .name, route: true}}
